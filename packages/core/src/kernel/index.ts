export { closedError } from './active-rules';
export type { Amender } from './amender';
export { badArgument, checked, durationOf, flagOf } from './arguments';
export { Events } from './events';
export { Kernel } from './kernel';
export { LocalStage } from './local-stage';
export { isMarkerRule, markerCharge, markerRule, markerUntil } from './marker';
export { isTighter, Outcome, resultOf } from './outcome';
export { readReceipt, type Receipt, type ReceiptLine, refuseReceipt } from './receipt';
export { DecisionRequest, DENIED, UNCHECKED } from './request';
export { RuleWarnings } from './rule-warnings';
export {
  anyRulesShape,
  hooksShape,
  limiterShape,
  type Policy,
  readRuleList,
  readRules,
  type RequestHooks,
  type RulesFeed,
  type StoredVersion,
  storeSchema,
  type Settings,
} from './settings';
export { isExceeded, Settlement, takesSlot, takesTurn } from './settlement';
export { Stage, type StoreStage } from './stage';
export { readAttrs } from './subjects';
