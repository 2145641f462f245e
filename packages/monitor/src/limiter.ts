import { type Limiter, RateLimiterError } from 'rate-limiter-core';
import { limiterSchema, show } from 'rate-limiter-core/internal';

export type RuleInForce = Limiter<unknown>['rules'][number];

export function checkLimiter(limiter: unknown): Limiter<unknown> {
  const { data, error } = limiterSchema.safeParse(limiter);
  if (error === undefined) return data;
  const message = `The limiter ${error.issues[0]!.message}; got ${show(limiter)}.`;
  throw new RateLimiterError('INVALID_ARGUMENT', message);
}
