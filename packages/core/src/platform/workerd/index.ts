// Cloudflare Workers. It needs no `nodejs_compat`, and does nothing at the top level that is forbidden there.
import { sha1 } from '@noble/hashes/legacy.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex } from '@noble/hashes/utils.js';
import type { Cancel, Clock, Platform } from '../types';
import { SharedAbortController } from './abort-controller';
import { base64urlOf, builtins } from './builtins';
import { IsolateLoop } from './event-loop';

const HASHES = { sha1, sha256 };
const ENCODINGS = { base64url: base64urlOf, hex: bytesToHex };
const RANDOM_RANGE = 2 ** 48;

const loop = new IsolateLoop();

const clock: Clock = {
  nowMs: () => loop.nowMs(),
  after: (delayMs, callback) => loop.after(delayMs, callback, true),
  inBackground: (delayMs, callback) => loop.after(delayMs, callback, false),
  every(periodMs, callback, { keepsAlive = false, endsWithRequest = false } = {}): Cancel {
    if (endsWithRequest) {
      let isOn = true;
      // Another request may cancel it, but cannot clear it.
      const interval = setInterval(() => (isOn ? callback() : clearInterval(interval)), periodMs);
      return () => void (isOn = false);
    }
    const tick = (): void => {
      cancel = loop.after(periodMs, tick, keepsAlive);
      callback();
    };
    let cancel = loop.after(periodMs, tick, keepsAlive);
    return () => cancel();
  },
  nextTurn: (callback) => void loop.after(0, callback, true),
};

function holdFor<T>(work: T, onLost?: () => void): T {
  loop.catchUp();
  return work instanceof Promise ? (work.finally(loop.hold(onLost)) as T) : work;
}

function randomBytes(length: number): Uint8Array {
  return crypto.getRandomValues(new Uint8Array(length));
}

function randomInt(end: number): number {
  const value = randomBytes(6).reduce((sum, byte) => sum * 256 + byte);
  // The last, partial run of `end` values would favour the low ones.
  return value < RANDOM_RANGE - (RANDOM_RANGE % end) ? value % end : randomInt(end);
}

const workerdPlatform: Platform = {
  ...builtins,
  clock,
  appClock: clock,
  epochMs: (): number => Date.now(),
  idleMs: (): number => NaN,
  // workerd lets no request enter the context of another.
  captureContext: () => (work) => work(),
  outsideRequest: (work, onLost) => holdFor(work(), onLost),
  AbortController: SharedAbortController as unknown as typeof AbortController,
  randomInt,
  randomText: (bytes, encoding): string => ENCODINGS[encoding](randomBytes(bytes)),
  hash: (algorithm, data, encoding): string =>
    ENCODINGS[encoding](HASHES[algorithm](typeof data === 'string' ? new TextEncoder().encode(data) : data)),
  warn: (code, message): void => console.warn(`[${code}] RateLimiterWarning: ${message}`),
  worker: {
    hold: (onLost): Cancel => loop.hold(onLost),
    holdFor,
    holdCalls(methods): void {
      for (const [name, method] of Object.entries(methods) as [string, (...args: unknown[]) => unknown][])
        Object.assign(methods, { [name]: (...args: unknown[]) => holdFor(method(...args)) });
    },
    addressOf(request): string | undefined {
      const text = request.headers.get('cf-connecting-ip') ?? '';
      return builtins.isIPv4(text) || builtins.isIPv6(text) ? text : undefined;
    },
    refusals: {
      overload:
        '"overload" cannot work on Cloudflare Workers, which hides the load of a process. Use a rule with algorithm: \'concurrency\'.',
      storedRules:
        'storedRules() cannot work on Cloudflare Workers, where nothing runs between requests to follow the store. Write the rules in code.',
      watch: '"watch" cannot work on Cloudflare Workers, where a file changes only with a deployment.',
      store:
        "This store cannot work on Cloudflare Workers, where requests cannot share a connection. Use durableObjectStore() from 'rate-limiter-kit/cloudflare', or defineStore() over a binding such as D1.",
    },
  },
};

export default workerdPlatform;
