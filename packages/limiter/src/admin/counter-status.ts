import type { Charge, ChargeResult } from 'rate-limiter-core';
import { type Kernel, resultOf } from 'rate-limiter-core/kernel';
import type { CompiledRule } from 'rate-limiter-core/rules';
import { chargeToRead, type KnownTerms, type LimitSource } from './terms';

/** An unblock leaves a block of this length. */
export const LEAST_BLOCK_MS = 1;

/** A counter as the store has it now. */
export interface CounterStatus {
  /** Whether the store holds a count or a block under the key. */
  readonly isStored: boolean;
  readonly used: number;
  /** A bucket refills at the pace of its limit, and a count lasts as long as its window. Either may be unknown. */
  readonly usedKnown: boolean;
  readonly resetAfterMs: number;
  readonly blockedMs: number;
  /** Absent if it depends on something that is not known of the client. */
  readonly limit?: LimitStatus | undefined;
}

/** A counter beside its limit, as if it had no block. */
export interface LimitStatus {
  readonly source: LimitSource;
  /** `Infinity` if it is unlimited, as `remaining` then is. */
  readonly amount: number;
  readonly remaining: number;
  /** Of the next request. It is a guess if a function sets it, and no request was seen. */
  readonly cost: number;
  readonly costKnown: boolean;
  /** What the next request would meet. */
  readonly retryAfterMs: number;
  readonly delayMs: number;
  readonly soft: boolean;
}

/** Charges nothing, and gives nothing if the store does not answer. */
export async function peek({ store, settings }: Kernel, charge: Charge): Promise<ChargeResult | undefined> {
  // Without `blockMs`, a peek tells only of a block that is in force.
  const asked = { ...charge, rule: { ...charge.rule, blockMs: 0 } };
  const [result] = await store.decide([asked], 'peek', settings.storeTimeout);
  return result;
}

export async function readStatus(
  kernel: Kernel,
  rule: CompiledRule,
  key: string,
  known: KnownTerms,
): Promise<CounterStatus | undefined> {
  const { definition, stored } = rule;
  const [charge, source] = await chargeToRead(rule, key, known);
  const count = await peek(kernel, { ...charge, cost: 0 });
  if (count === undefined) return undefined;
  const { used, resetAfterMs, blockedMs } = count;
  const status: CounterStatus = {
    isStored: used > 0 || blockedMs > 0,
    used,
    usedKnown: source !== undefined || (typeof definition.window !== 'function' && !stored.traits.refills),
    resetAfterMs,
    blockedMs: blockedMs > LEAST_BLOCK_MS ? blockedMs : 0,
  };
  if (source === undefined) return status;

  const cost = known.last?.cost ?? charge.cost;
  const next = await peek(kernel, { ...charge, cost, rule: { ...stored, ignoresBlocks: true } });
  if (next === undefined) return undefined;
  const { limit: amount, retryAfterMs, delayMs, soft } = resultOf(charge, next);
  const remaining = amount === Infinity ? amount : Math.min(amount, Math.max(0, charge.capacity - used));
  const costKnown = known.last !== undefined || typeof (definition.cost ?? 1) === 'number';
  return { ...status, limit: { source, amount, remaining, cost, costKnown, retryAfterMs, delayMs, soft } };
}
