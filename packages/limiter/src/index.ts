export { RateLimiterError } from 'rate-limiter-core';
export type { HttpOptions } from './mount';
export { createLimiter } from './limiter';
export { memoryStore } from 'rate-limiter-core/memory';
export type {
  AttrName,
  Attrs,
  Decision,
  Limiter,
  LimiterOptions,
  Rule,
  RuleResult,
  RulesSource,
  Store,
  Subject,
} from 'rate-limiter-core';
