// What the other workspace packages use. Users cannot import this.
export type { Framework } from './http/framework';
export { createGate, type Gate } from './http/gate';
export type { HttpOptions } from './http/options';
export { RouteGates, type RouteOptions } from './http/routes';
export { callback, fields, oneOf } from './rules/values';
export { RateLimiterError, toError } from './errors';
export type { MaybePromise } from './maybe-promise';
export { validate } from './rules/validate';
export type { Amendment, Charge, Counter, Mode, Notify, StoreContract, Target, Verdict } from './store';
export type { BlockedKey, RulesSource, Stats } from './types';
export type { Policy, RulesFeed } from './limiter/options';
export { ruleListSchema } from './rules/schema';
export { faultOf, show } from './rules/validate';
export { addressList } from './rules/values';
export { limiterSchema } from './limiter/limiter';
