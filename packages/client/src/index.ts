export type { RetryOptions } from './options';
export { withRetry } from './with-retry';
