import type { Attrs, Decision, LimiterOptions } from 'rate-limiter-core';
import type { HttpOptions } from 'rate-limiter-limiter';

/** Express's or Fastify's own object, with whatever the app's guards have put on it. */
// eslint-disable-next-line @typescript-eslint/no-explicit-any -- the module cannot know the platform
export type PlatformObject = any;

export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  PlatformObject,
  (request: PlatformObject, response: PlatformObject, decision: Decision<A & Attrs>) => unknown,
  A,
  R,
  N
> & {
  /** With `false`, nothing is limited until the app places `RateLimitGuard` itself. Default `true`. */
  global?: boolean;
};

/** The list's own type is not public, and an entry point can name only those that are. */
type Rules<A, N extends string> = NonNullable<LimiterOptions<PlatformObject, A, unknown, N>['fallbackRules']>;

/** The rules of a controller or handler. */
export type RouteOptions<A = Attrs, R = unknown, N extends string = never> =
  | Rules<A, N>
  | ((Rules<A, N>[number] | { rules: Rules<A, N> }) &
      Pick<RateLimitOptions<A, R, N>, 'attrs' | 'skip' | 'headers' | 'message' | 'onLimited'>);

// Registered symbols, so that the ESM and CommonJS builds work together.
export const OPTIONS = Symbol.for('rate-limiter-kit.nest.options');
export const LIMITER = Symbol.for('rate-limiter-kit.nest.limiter');
export const HANDLER_LIMITERS = Symbol.for('rate-limiter-kit.nest.handler-limiters');
/** Unlike the others it cannot fail, so it tells a missing module from one whose options are wrong. */
export const IMPORTED = Symbol.for('rate-limiter-kit.nest.imported');
