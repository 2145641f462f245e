import { CEILING } from '../algorithms/algorithm';
import { equivalentCharges, type Usage } from '../algorithms/equivalent-charge';
import type { MemoryStore } from '../memory/store';
import type { Charge, Target, Verdict } from '../store';

// Reads and writes one key's usage in a memory store, through decisions and amendments alone.

/** A restored charge: the verdict that a refund must quote, and the units that are not refunded yet. */
export interface Restored {
  readonly verdict: Verdict;
  amount: number;
}

/** The usage, debt included. A blocked key counts as used without bound. */
export function measure(store: MemoryStore, charge: Charge, now: number): Usage {
  const { remaining, resetAfterMs } = store.decideAt({ ...charge, cost: 0, capacity: CEILING }, 'peek', now);
  return { used: CEILING - remaining, seenAtMs: now, endsAtMs: now + resetAfterMs };
}

export function clear(store: MemoryStore, charge: Target, now: number): void {
  store.amendAt({ action: 'reset', charge, amount: 0 }, now);
}

/** Gives an unused key this usage. */
export function restore(store: MemoryStore, charge: Charge, usage: Usage, now: number): Restored[] {
  if (usage.used === 0 || usage.endsAtMs <= now) return [];
  return equivalentCharges(charge.counter.algorithm, usage, charge).map(({ amount, atMs }) => ({
    amount,
    verdict: store.decideAt({ ...charge, cost: amount, capacity: CEILING }, 'attempt', Math.min(atMs, now)),
  }));
}

/** Takes `units` off the restored charges, the latest first. */
export function refund(
  store: MemoryStore,
  charge: Charge,
  restored: readonly Restored[],
  units: number,
  now: number,
): void {
  for (let i = restored.length - 1; i >= 0 && units > 0; i--) {
    const part = restored[i]!;
    const amount = i === 0 ? units : Math.min(units, part.amount);
    store.amendAt({ action: 'giveBack', charge, amount, verdict: part.verdict }, now);
    part.amount -= amount;
    units -= amount;
  }
}

/** Only a request that does not fit the limit draws on the overdraft, so this fills a limit of 1 for a moment. */
export function restoreOverdraft(
  store: MemoryStore,
  charge: Charge,
  used: number,
  endsAtMs: number,
  now: number,
): void {
  const { overdraft } = charge.counter;
  if (overdraft === undefined) return;
  const atMs = Math.min(now, endsAtMs - overdraft.windowMs);
  const filler = { ...charge, cost: 1, capacity: 1 };
  const verdict = store.decideAt(filler, 'attempt', atMs);
  store.decideAt({ ...filler, cost: Math.min(used, overdraft.capacity) }, 'attempt', atMs);
  store.amendAt({ action: 'giveBack', charge: filler, amount: 1, verdict }, atMs);
}
