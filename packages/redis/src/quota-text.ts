import type { Charge, StoreRule } from 'rate-limiter-core';
import { boundariesAround, longestPeriodMs, OVERDRAFT_ALGORITHM } from 'rate-limiter-core/algorithms';
import { platform } from 'rate-limiter-core/platform';

// Writes a charge's quota as the JSON that lua/batch.lua reads.

/** A rule's quota seldom changes, and writing it anew was the largest cost of a small batch. */
const lastByRule = new WeakMap<StoreRule, { readonly charge: Charge; readonly text: string }>();

export function sameQuota(a: Charge, b: Charge): boolean {
  return (
    a.limit === b.limit &&
    a.capacity === b.capacity &&
    a.windowMs === b.windowMs &&
    a.holder === b.holder &&
    a.calendar === b.calendar &&
    a.refundOf === b.refundOf
  );
}

/** What few rules have. JSON leaves out what is undefined. */
function rareTermsOf(
  { rule, aligned, calendar, holder, refundOf, windowMs }: Charge,
  overdraft: number | undefined,
  atMs: number | undefined,
): object | undefined {
  const terms = {
    overdraft,
    blockMs: rule.blockMs || undefined,
    shadow: rule.shadow || undefined,
    confirms: rule.confirms || undefined,
    lockoutsMs: rule.lockoutsMs,
    resetsOnSuccess: rule.resetsOnSuccess || undefined,
    ignoresBlocks: rule.ignoresBlocks || undefined,
    refundOf,
    maxWaitMs: rule.maxWaitMs === Infinity ? undefined : rule.maxWaitMs,
    aligned: aligned || undefined,
    holder: holder || undefined,
    boundaries: calendar && boundariesAround(calendar, atMs ?? platform.epochMs()),
    assumed: calendar?.assumed || undefined,
    longestMs: calendar?.unknown && longestPeriodMs(windowMs),
  };
  return Object.values(terms).some((term) => term !== undefined) ? terms : undefined;
}

/** `overdraft` is the index of the overdraft's quota in the batch. `atMs` is the injected clock, if there is one. */
export function quotaText(charge: Charge, overdraft: number | undefined, atMs: number | undefined): string {
  const { rule, limit, capacity, windowMs } = charge;
  // A calendar's boundaries move with the time, and an overdraft's index with the batch.
  const reusable = charge.calendar === undefined && overdraft === undefined;
  const last = reusable ? lastByRule.get(rule) : undefined;
  if (last !== undefined && sameQuota(last.charge, charge) && last.charge.aligned === charge.aligned)
    return last.text;
  const rare = rareTermsOf(charge, overdraft, atMs);
  const text = JSON.stringify([rule.algorithm, limit, capacity, windowMs, ...(rare ? [rare] : [])]);
  if (reusable) lastByRule.set(rule, { charge, text });
  return text;
}

export function overdraftText({ limit, capacity, windowMs }: NonNullable<StoreRule['overdraft']>): string {
  return JSON.stringify([OVERDRAFT_ALGORITHM, limit, capacity, windowMs]);
}
