import { createLimiter, memoryStore, type Limiter } from 'rate-limiter-kit';

type Options = Parameters<typeof createLimiter>[0];

export const START_MS = Date.UTC(2025, 0, 29);

const open: Limiter[] = [];

/** Takes any object, so that tests can pass what a JavaScript caller might. */
export function openLimiter(options: object) {
  const limiter = createLimiter(options as Options);
  open.push(limiter);
  return limiter;
}

/** A limiter on a clock that stands still until the test sets `clock.nowMs`. */
export function clockedLimiter(options: object, storeOptions: { maxKeys?: number } = {}) {
  const clock = { nowMs: START_MS };
  const store = memoryStore({ ...storeOptions, clock: () => clock.nowMs });
  return { clock, limiter: openLimiter({ ...options, store }) };
}

export async function closeLimiters() {
  for (const limiter of open.splice(0)) await limiter.close();
}

export function thrownBy(action: () => unknown) {
  try {
    action();
  } catch (error) {
    return error as Error & { code?: string; option?: string };
  }
  throw new Error('Expected an error, but none was thrown');
}
