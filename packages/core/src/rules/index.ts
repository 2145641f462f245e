export { CompiledRule, countsOf, withNewHolder } from './compiled-rule';
export { attrNamedBy, attrsOfLimit, isAbsent } from './field-reader';
export { Matcher, matchesClient } from './matcher';
export { checkCostTable, type Costs, fitsNoRule, isRecord, readCost, ruleNamed, RuleSet } from './rule-set';
export { type ParsedRule, ruleListSchema, ruleShape } from './schema';
export { attrsOfTable, rowsOf, tablesOf, unlistedAmountOf } from './table';
export { REQUESTS, unitOf } from './unit';
export { dormantFields } from './unlimited';
