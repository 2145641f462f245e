import { type Limiter, RateLimiterError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/options';
import { limiterSchema, type Parts, partsOf } from 'rate-limiter-limiter';
import type { OverloadStats } from 'rate-limiter-overload';

export type RuleInForce = Limiter<unknown>['rules'][number];

export function checkLimiter(limiter: unknown): Limiter<unknown> {
  const { data, error } = limiterSchema.safeParse(limiter);
  if (error === undefined) return data;
  const message = `The limiter ${error.issues[0]!.message}; got ${show(limiter)}.`;
  throw new RateLimiterError('INVALID_ARGUMENT', message);
}

/** Whether the counts are kept outside this process, so that the store can be slow or down. */
export function hasRemoteStore(limiter: Limiter<unknown>): boolean {
  return partsOf(limiter)!.kernel.store.remote;
}

/** One entry for each middleware with the `overload` option. More can be made at any time, so do not keep the list. */
export function overloadStats({ overloadControllers }: Parts): OverloadStats[] {
  return overloadControllers.map((controller) => controller.stats());
}
