export { listOverrides, LONGEST_NOTE, removeOverride, setOverride } from './calls';
export { Overrides } from './overrides';
export { readRuleDirectory, type RuleDescription } from './rule-directory';
export { OverrideStage } from './stage';
export type { OverrideChange } from './writer';
