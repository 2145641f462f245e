import { RateLimiterError, type Usage } from 'rate-limiter-core';
import { readAttrs, resultOf } from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import type { Parts } from './assemble';
import { countersOf } from './usage-counters';

/** `skip`, `exempt` and `deny` do not apply, so that a usage endpoint can itself be left unlimited. */
export async function usageOf({ kernel, overrides }: Parts, context: RequestContext): Promise<Usage[]> {
  const { settings, store } = kernel;
  await readAttrs(context, settings);
  if (overrides?.ready === false && (await overrides.freshness.wait(settings.storeTimeout)) !== 'loaded')
    throw new RateLimiterError(
      'STORE_UNAVAILABLE',
      `The usage cannot be read, because the overrides in the ${store.kind} store are not loaded yet.`,
    );
  const typical = await countersOf(kernel, context);
  if (typical.length === 0) return [];

  // Without `blockMs`, a peek tells only of a block that is in force.
  const charges = typical.map(({ charge }) => ({ ...charge, rule: { ...charge.rule, blockMs: 0 } }));
  const [counts, waits] = await Promise.all([
    store.decide(
      charges.map((charge) => ({ ...charge, cost: 0 })),
      'peek',
      settings.storeTimeout,
    ),
    store.decide(charges, 'peek', settings.storeTimeout),
  ]);
  return typical.map(({ charge, limitKnown, attrs }, i) => {
    const [count, wait] = [counts[i], waits[i]];
    if (count === undefined || wait === undefined)
      throw new RateLimiterError(
        'STORE_UNAVAILABLE',
        `The usage cannot be read, because the ${store.kind} store gave no answer.`,
      );
    const { rule, key, unit, limit, used, remaining, resetAfterMs, blocked } = resultOf(charge, count);
    const known = (amount: number): number | null => (limitKnown ? amount : null);
    return {
      rule,
      key,
      unit,
      ...(attrs && { attrs }),
      limit: known(limit),
      used,
      remaining: known(remaining),
      resetAfterMs,
      retryAfterMs: wait.retryAfterMs,
      blocked,
    };
  });
}
