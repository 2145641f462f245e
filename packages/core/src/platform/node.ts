import { AsyncLocalStorage, AsyncResource } from 'node:async_hooks';
import crypto from 'node:crypto';
import { isIPv4, isIPv6 } from 'node:net';
import { performance } from 'node:perf_hooks';
import { unescape } from 'node:querystring';
import timers from 'node:timers';
import { inspect } from 'node:util';
import type { Cancel, Clock, Platform, RunInContext } from './types';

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
  function start(delayMs: number, callback: () => void, keepsAlive: boolean): Cancel {
    const restMs = delayMs - LONGEST_TIMER_MS;
    let cancelRest: Cancel | undefined;
    const onTime = restMs > 0 ? (): unknown => (cancelRest = start(restMs, callback, keepsAlive)) : callback;
    const timer = outsideRequest(() => source.setTimeout(onTime, Math.min(delayMs, LONGEST_TIMER_MS)));
    if (!keepsAlive) timer.unref();
    return () => (cancelRest === undefined ? source.clearTimeout(timer) : cancelRest());
  }
  return {
    nowMs,
    after: (delayMs, callback) => start(delayMs, callback, true),
    inBackground: (delayMs, callback) => start(delayMs, callback, false),
    every(periodMs, callback, options): Cancel {
      const timer = outsideRequest(() => source.setInterval(callback, periodMs));
      return source.clearInterval.bind(undefined, options?.keepsAlive ? timer : timer.unref());
    },
    nextTurn: (callback) => void outsideRequest(() => source.setImmediate(callback)),
  };
}

const nodePlatform: Platform = {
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
  AbortController,
  AsyncLocalStorage,
  randomInt: (end) => crypto.randomInt(end),
  randomText: (bytes, encoding) => crypto.randomBytes(bytes).toString(encoding),
  // `hash` takes half the time, and came with Node 20.12.
  hash: (algorithm, data, encoding) =>
    crypto.hash?.(algorithm, data, encoding) ?? crypto.createHash(algorithm).update(data).digest(encoding),
  warn: (code, message) => process.emitWarning(message, { type: 'RateLimiterWarning', code }),
  isIPv4,
  isIPv6,
  unescape,
  inspect: (value) =>
    inspect(value, { depth: 0, maxStringLength: 60, maxArrayLength: 5, breakLength: Infinity }),
  utf16Of: (text) => Buffer.from(text, 'utf16le'),
  toBase64url: (text) => Buffer.from(text).toString('base64url'),
  fromBase64url: (text) => Buffer.from(text, 'base64url').toString(),
};

export default nodePlatform;
