import { createLimiter, type Decision, type Limiter } from 'rate-limiter-kit';
import type { Outcome } from '../../packages/core/src/kernel/outcome';
import type { StoreUnderTest } from '../support/store-kinds';

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const DAY = 24 * 60 * MINUTE;

/** Midnight UTC, so that windows which divide a day start here. */
export const START_MS = Date.UTC(2025, 0, 29);

type Options = Parameters<typeof createLimiter>[0];

const open: Limiter[] = [];

export async function closeLimiters() {
  for (const limiter of open.splice(0)) await limiter.close();
}

/** A fresh store whose clock the test sets through `clock.nowMs`. */
export function freshStore(subject: StoreUnderTest, startMs = START_MS) {
  const clock = { nowMs: startMs };
  const store = subject.create(() => clock.nowMs);
  const limiterFor = (options: object) => {
    const limiter = createLimiter({ storeTimeout: '10s', ...options, store } as Options);
    open.push(limiter);
    return limiter;
  };
  return { clock, store, limiterFor };
}

export function timeline(subject: StoreUnderTest, options: object, startMs = START_MS) {
  const { clock, limiterFor } = freshStore(subject, startMs);
  return { clock, limiter: limiterFor(options) };
}

export function consumeAtOnce(limiter: Limiter, count: number) {
  return Promise.all(Array.from({ length: count }, () => limiter.consume('client')));
}

/** Ends a decision's request as an adapter does. No status means that the client hung up. */
export function respond(decision: Decision, status: number | undefined) {
  return (decision as Outcome).settlement.conclude(status, (error) => {
    throw error;
  });
}

export function countAdmitted(decisions: Decision[]) {
  return decisions.filter((decision) => decision.allowed).length;
}

export function answerOf({ allowed, limit, remaining, retryAfterMs, resetAfterMs, delayMs }: Decision) {
  return { allowed, limit, remaining, retryAfterMs, resetAfterMs, delayMs };
}
