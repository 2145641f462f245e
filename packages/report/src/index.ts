export { Counted, HeavyHitters } from './heavy-hitters';
export { inlineSource } from './inline-source';
export { describeRule, inUnit, rowLabel, type RuleWords, sentenceOf } from './rule-words';
