export { RateLimiterError } from './errors';
export type { HttpOptions } from './http/options';
export { createLimiter } from './limiter/limiter';
export { memoryStore } from './memory/store';
export type {
  Attrs,
  Decision,
  Limiter,
  LimiterOptions,
  Rule,
  RuleResult,
  RulesSource,
  Store,
  Subject,
} from './types';
