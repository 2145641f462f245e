export type { Parts } from './assemble';
export { createLimiter, limiterSchema, partsOf } from './limiter';
export { createHttpLimiter, type HttpOptions } from './mount';
