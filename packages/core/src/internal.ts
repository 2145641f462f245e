// What the other workspace packages use. Users cannot import this.
export { ALGORITHM_NAMES } from './algorithms/algorithm';
export { outsideRequest } from './async-context';
export { toError } from './errors';
export type { Framework } from './http/framework';
export { createGate, type Gate } from './http/gate';
export { RouteGates } from './http/routes';
export { parseAddress } from './keys/address';
export { parseRange } from './keys/address-set';
export { type Visit, visitOf } from './keys/visit';
export type { Outcome } from './limiter/decision';
export type { Engine, Plan } from './limiter/engine';
export { engineOf, limiterSchema } from './limiter/limiter';
export type { Policy, RulesFeed } from './limiter/options';
export type { MaybePromise } from './maybe-promise';
export { fingerprint } from './memory/fingerprint';
export { pathWarnings, type RuleWarning } from './rules/path-warnings';
export { type ParsedRule, ruleListSchema, ruleShape } from './rules/schema';
export { faultOf, show, validate } from './rules/validate';
export {
  addressList,
  callback,
  duration,
  durationAdvice,
  fields,
  MAX_LIMIT,
  oneOf,
  readDuration,
} from './rules/values';
export type { Amendment, Charge, Counter, Mode, Notify, StoreContract, Target, Verdict } from './store';
export type { BlockedKey, Stats } from './types';
