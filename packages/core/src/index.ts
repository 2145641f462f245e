export { RateLimiterError } from './errors';
export { createLimiter } from './limiter/limiter';
export { memoryStore } from './memory/store';
export type { Decision, Limiter, LimiterOptions, Rule, RuleResult, Store, Subject } from './types';
