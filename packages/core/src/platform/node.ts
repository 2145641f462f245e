import { AsyncResource } from 'node:async_hooks';
import crypto from 'node:crypto';
import { performance } from 'node:perf_hooks';
import timers from 'node:timers';
import type { Clock, Platform, RunInContext } from './types';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** On Node 20 this is much cheaper than `AsyncLocalStorage.snapshot()`. */
function captureContext(): RunInContext {
  const resource = new AsyncResource('RateLimiter');
  return (work) => resource.runInAsyncScope(work);
}

/** The context in which the package was loaded. */
const outsideRequest = captureContext();

type Timers = Pick<typeof timers, `${'set' | 'clear'}${'Timeout' | 'Interval'}` | 'setImmediate'>;

function clockOver(source: Timers, nowMs: () => number): Clock {
  const start = (delayMs: number, callback: () => void): NodeJS.Timeout =>
    outsideRequest(() => source.setTimeout(callback, Math.min(delayMs, LONGEST_TIMER_MS)));
  return {
    nowMs,
    after: (delayMs, callback) => source.clearTimeout.bind(undefined, start(delayMs, callback)),
    inBackground: (delayMs, callback) =>
      source.clearTimeout.bind(undefined, start(delayMs, callback).unref()),
    every(periodMs, callback, options) {
      const timer = outsideRequest(() => source.setInterval(callback, periodMs));
      return source.clearInterval.bind(undefined, options?.keepsAlive ? timer : timer.unref());
    },
    nextTurn: (callback) => void outsideRequest(() => source.setImmediate(callback)),
  };
}

export const nodePlatform: Platform = {
  // Fake timers replace the globals, and leave the modules as they are.
  clock: clockOver({ ...timers }, () => performance.now()),
  appClock: clockOver(globalThis, () => globalThis.performance.now()),
  epochMs: () => Date.now(),
  idleMs() {
    const { idle = 0, active = 0 } = performance.eventLoopUtilization?.() ?? {};
    return active > 0 ? idle : NaN;
  },
  captureContext,
  outsideRequest,
  randomInt: (end) => crypto.randomInt(end),
  randomText: (bytes, encoding) => crypto.randomBytes(bytes).toString(encoding),
  // `hash` takes half the time, and came with Node 20.12.
  hash: (algorithm, data, encoding) =>
    crypto.hash?.(algorithm, data, encoding) ?? crypto.createHash(algorithm).update(data).digest(encoding),
  warn: (code, message) => process.emitWarning(message, { type: 'RateLimiterWarning', code }),
};
