import type { Call } from '../history';

/** What an admission has cost under the quota, after each of the changes that were sent by `atMs`. */
export function totalsOf({ cost, changes, degraded }: Call, atMs = Infinity): number[] {
  const totals = [cost];
  for (const { verb, total, sentMs } of changes) {
    if (sentMs > atMs) break;
    if (verb === 'refund' && totals.length === 1) return [cost, 0];
    if (verb === 'receipt') return [cost, degraded ? Math.max(cost, total) : total];
    if (verb === 'settle') totals.push(total);
    if (verb === 'partial') totals.push(Math.max(total, totals.at(-1)!));
  }
  return totals;
}

/** When all of it was given back, under every rule. A wait that fails gives back what it had taken. */
export function refundMsOf({ changes: [first], error, answeredMs }: Call): number {
  if (error !== undefined) return answeredMs;
  return first?.verb === 'refund' ? first.sentMs : Infinity;
}
