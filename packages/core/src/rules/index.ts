export { CompiledRule, countsOf, withNewHolder } from './compiled-rule';
export { attrNamedBy, attrsOfLimit } from './field-reader';
export { Matcher } from './matcher';
export { type Costs, isRecord, ruleNamed, RuleSet } from './rule-set';
export { type ParsedRule, ruleListSchema, ruleShape } from './schema';
export { dormantFields } from './unlimited';
