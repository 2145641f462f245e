import { AsyncResource } from 'node:async_hooks';

/** Calls `work` in one fixed async context, whatever the caller's own is. */
export type RunInContext = <T>(work: () => T) => T;

/** Remembers the present `AsyncLocalStorage` context. On Node 20 this is much cheaper than `snapshot()`. */
export function captureContext(): RunInContext {
  const resource = new AsyncResource('RateLimiter');
  return (work) => resource.runInAsyncScope(work);
}

/**
 * A timer, promise or socket keeps the context in which it was made. Start one that can outlive the present request
 * through this function, which uses the context in which the package was loaded.
 */
export const outsideRequest: RunInContext = captureContext();
