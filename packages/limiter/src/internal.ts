export { createLimiter, partsOf } from './limiter';
export { createHttpLimiter, type HttpOptions } from './mount';
