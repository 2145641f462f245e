export { Counted, HeavyHitters } from './heavy-hitters';
export { inlineSource } from './inline-source';
export { describeRule, type RuleWords, sentenceOf } from './rule-words';
