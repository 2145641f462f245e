import type { Charge, ChargeResult } from 'rate-limiter-core';
import type { Parts } from 'rate-limiter-limiter';

/** A look-up shares the connection with decisions, and must not hold them up. */
const MOST_AT_ONCE = 32;

/** An unblock leaves a block of this length. */
export const LEAST_BLOCK_MS = 1;

/** Charges nothing, and gives nothing if the store does not answer. */
export async function peek(
  { kernel: { store, settings } }: Parts,
  charge: Charge,
): Promise<ChargeResult | undefined> {
  // Without `blockMs`, a peek tells only of a block that is in force.
  const asked = { ...charge, rule: { ...charge.rule, blockMs: 0 } };
  const [result] = await store.decide([asked], 'peek', settings.storeTimeout);
  return result;
}

export async function mapInTurns<T, U>(items: readonly T[], read: (item: T) => Promise<U>): Promise<U[]> {
  const results: U[] = [];
  for (let at = 0; at < items.length; at += MOST_AT_ONCE)
    results.push(...(await Promise.all(items.slice(at, at + MOST_AT_ONCE).map(read))));
  return results;
}
