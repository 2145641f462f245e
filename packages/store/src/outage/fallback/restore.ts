import type { Charge, ChargeRef, Target } from 'rate-limiter-core';
import { CEILING, equivalentCharges, type Usage } from 'rate-limiter-core/algorithms';
import type { MemoryStore } from 'rate-limiter-core/memory';

// Reads and writes one key's usage in a memory store, through decisions and amendments alone.

/** A restored charge: the result that a refund must quote, and the units that are not refunded yet. */
export interface Restored {
  readonly ref: ChargeRef;
  amount: number;
}

/** The usage, debt included. A blocked key counts as used without bound. */
export function measure(store: MemoryStore, charge: Charge, now: number): Usage {
  const { used, blockedMs, resetAfterMs } = store.decideAt({ ...charge, cost: 0 }, 'peek', now);
  return { used: blockedMs > 0 ? CEILING : used, seenAtMs: now, endsAtMs: now + resetAfterMs };
}

export function clear(store: MemoryStore, charge: Target, now: number): void {
  store.amendAt({ action: 'reset', charge, amount: 0 }, now);
}

/** Gives an unused key this usage. */
export function restore(store: MemoryStore, charge: Charge, usage: Usage, now: number): Restored[] {
  if (usage.used === 0 || usage.endsAtMs <= now) return [];
  return equivalentCharges(charge.rule.algorithm, usage, charge).map(({ amount, atMs }) => ({
    amount,
    ref: store.decideAt({ ...charge, cost: amount, capacity: CEILING }, 'attempt', Math.min(atMs, now)),
  }));
}

/** Counts the restored charges as confirmed, without starting a block. */
export function confirm(store: MemoryStore, charge: Charge, restored: readonly Restored[]): void {
  const unlimited = { ...charge, capacity: CEILING };
  for (const { amount, ref } of restored)
    store.amendAt({ action: 'confirm', charge: unlimited, amount, ref }, ref.chargedAt);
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
    store.amendAt({ action: 'refund', charge, amount, ref: part.ref }, now);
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
  const { overdraft } = charge.rule;
  if (overdraft === undefined) return;
  const atMs = Math.min(now, endsAtMs - overdraft.windowMs);
  const filler = { ...charge, cost: 1, capacity: 1 };
  const chargeResult = store.decideAt(filler, 'attempt', atMs);
  store.decideAt({ ...filler, cost: Math.min(used, overdraft.capacity) }, 'attempt', atMs);
  store.amendAt({ action: 'refund', charge: filler, amount: 1, ref: chargeResult }, atMs);
}
