export { InjectLimiter, RateLimit, SkipRateLimit } from './decorators';
export { RateLimitGuard } from './guard';
export { RateLimitModule } from './module';
export type { RateLimitOptions } from './options';
