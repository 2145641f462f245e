// The ledger is what the clients saw. The store must agree with it, whatever happened in between.
import type { SoakRecord } from '../record';
import { chargedOf, type Counter } from './counters';
import type { Fail } from './failure';
import { faultsIn, lossesIn } from './timeline';

const dayOf = (epochMs: number): number => Math.floor(epochMs / 86_400_000);

/** Compares each reading of the stored usage with the ledger. Answers how many had to match it exactly. */
export function checkUsage(record: SoakRecord, counter: Counter, fail: Fail): number {
  const { rule, name, requests } = counter;
  const { client, sentMs: fromMs } = requests[0]!;
  const charged = chargedOf(counter);
  let exact = 0;
  for (const { atMs, used } of record.usage.filter(
    (each) => each.rule === rule.name && each.client === client,
  )) {
    // The usage may have expired.
    if (dayOf(atMs) !== dayOf(fromMs) || atMs - fromMs >= rule.window) continue;
    if (used === null) {
      fail('false-outage', `${name} could not be read at ${atMs}.`);
      continue;
    }
    // The store may lose what it had been told before a loss. What the apps admitted during one, they tell it afterwards.
    const loss = lossesIn(record, fromMs, atMs).at(-1);
    const least = charged.filter(
      ({ sentMs, endedMs, degraded }) =>
        loss === undefined || sentMs > loss.toMs || (degraded && endedMs >= loss.fromMs),
    ).length;
    const detail = `${name}: the store held ${used} at ${atMs}; the ledger has from ${least} to ${charged.length}.`;
    if (used < least) fail('usage-lost', detail);
    if (used > charged.length) fail('overcharged', detail);
    if (least === charged.length) exact++;
  }
  return exact;
}

/**
 * The client has one failure left, so a refusal means that a right password still counts against it. That may last only
 * while a fault holds up the refund. Answers how many sign-ins were under way when a fault began.
 */
export function checkSignIns(record: SoakRecord, { name, requests }: Counter, fail: Fail): number {
  const refusal = requests.find(
    ({ outcome, sentMs, endedMs }) => outcome === 429 && faultsIn(record, sentMs, endedMs).length === 0,
  );
  if (refusal !== undefined)
    fail('locked-out', `${name}: a right password was refused at ${refusal.sentMs}.`);
  return requests.filter(
    ({ outcome, sentMs, endedMs }) =>
      outcome === 200 && faultsIn(record, sentMs, endedMs).some(({ fromMs }) => fromMs > sentMs),
  ).length;
}
