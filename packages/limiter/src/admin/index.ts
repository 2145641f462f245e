export { Admin, adminOf, type FollowingClock } from './admin';
export { candidateKeys, exactKey, isForeignRange, type KeyOptions, KINDS_OF_KEY } from './candidate-keys';
export type { CounterStatus, LimitStatus } from './counter-status';
export { type SeenDecision, shedOf } from './decisions';
export { keyPartsOf, type NamedRule, type RuleInfo } from './rule-info';
export {
  type AppRule,
  LONGEST_OVERRIDE_NOTE,
  type OverrideTerms,
  standInRule,
  StoreAdmin,
  type StoredCounter,
} from './store-admin';
export {
  addressIn,
  FALLBACK_MARK,
  isStoredForm,
  isWideRange,
  type KeyShape,
  partsOfKey,
  rangeOf,
  shapeOf,
} from './stored-key';
export type { SubjectKeys } from './subject-keys';
export { type KnownTerms, type Terms, termsOf } from './terms';
export { ruleFor, tiersOf } from './tiers';
export type { StoredVersion } from 'rate-limiter-core/kernel';
