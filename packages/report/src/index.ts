export { Counted, HeavyHitters } from './heavy-hitters';
export { inlineSource } from './inline-source';
export { describeRule, inUnit, type RuleWords, sentenceOf } from './rule-words';
