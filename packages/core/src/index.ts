export type { Documents, DocumentTexts, DocumentWrite } from './documents';
export { RateLimiterError, reasonOf, toError } from './errors';
export { IndexedHeap } from './indexed-heap';
export { LinkedSet } from './linked-set';
export { adopt, after, attempt, mapAll, type MaybePromise } from './maybe-promise';
export { RecentMap } from './recent-map';
export { shared } from './shared';
export {
  type Amendment,
  type AmendResult,
  amendResult,
  type Answers,
  type Charge,
  type ChargeAmendment,
  type ChargeRef,
  type ChargeResult,
  counterId,
  counterOf,
  type LostReply,
  type Mode,
  MOST_RECENT_BLOCKS,
  type Notify,
  reconciles,
  type StoreContract,
  type StoreRule,
  type Target,
  targetId,
} from './store';
export { atLeast, DEFAULT_TIMEOUT, longerOf, silenceMsOf, type Timeout, totalMsOf } from './timeout';
export type { AttrName, AttrsSource, CheckedNaming } from './types/attr-names';
export type { Cost, Decision, RuleResult } from './types/decision';
export type { BlockedKey, Limiter, Override, Stats } from './types/limiter';
export type {
  LimiterOptions,
  LimiterSettings,
  OverloadOptions,
  RequestOptions,
  RulesSource,
  Store,
} from './types/options';
export type { Rule } from './types/rule';
export type { Attrs, Subject } from './types/subject';
export type { Usage } from './types/usage';
