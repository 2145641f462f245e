// Virtual time and seeded randomness, for tests with no real I/O, such as those on an SQLite file in this process.
import { createHash } from 'node:crypto';
import { setImmediate } from 'node:timers';
import { platform, sleep } from '../../packages/core/src/platform/platform';
import type { Clock } from '../../packages/core/src/platform/types';

interface Timer {
  dueMs: number;
  readonly callback: () => void;
  readonly keepsAlive: boolean;
  readonly periodMs?: number;
}

/**
 * An event loop that skips its waits: when nothing else is left to do, the time jumps to the next timer. As in Node,
 * background timers alone do not keep it going, so a test lets time pass with the platform's `sleep`.
 */
function virtualClock(): Clock & { stop(): void } {
  const timers = new Set<Timer>();
  const turns: (() => void)[] = [];
  let nowMs = 0;
  let state: 'idle' | 'running' | 'stopped' = 'idle';

  // Each callback gets a real turn, so that promises settle in between.
  function wake() {
    if (state !== 'idle') return;
    state = 'running';
    setImmediate(() => {
      if (state === 'stopped') return;
      state = 'idle';
      const callback = turns.shift() ?? takeNextTimer();
      if (callback === undefined) return;
      wake();
      callback();
    });
  }

  function takeNextTimer() {
    const all = [...timers];
    if (!all.some(({ keepsAlive }) => keepsAlive)) return undefined;
    const timer = all.reduce((first, each) => (each.dueMs < first.dueMs ? each : first));
    nowMs = timer.dueMs;
    if (timer.periodMs === undefined) timers.delete(timer);
    else timer.dueMs += timer.periodMs;
    return timer.callback;
  }

  function start(delayMs: number, settings: Omit<Timer, 'dueMs'>) {
    const timer = { ...settings, dueMs: nowMs + Math.max(1, delayMs) };
    timers.add(timer);
    wake();
    return () => void timers.delete(timer);
  }

  return {
    nowMs: () => nowMs,
    after: (delayMs, callback) => start(delayMs, { callback, keepsAlive: true }),
    inBackground: (delayMs, callback) => start(delayMs, { callback, keepsAlive: false }),
    every: (periodMs, callback, options) =>
      start(periodMs, { callback, periodMs, keepsAlive: options?.keepsAlive ?? false }),
    nextTurn: (callback) => void (turns.push(callback), wake()),
    stop: () => void (state = 'stopped'),
  };
}

/** Replaces the platform until the result is called. Close every limiter before that. */
export function simulatePlatform({ seed = 1, epochMs = Date.UTC(2026, 0, 15, 12) } = {}): () => void {
  const real = { ...platform };
  const clock = virtualClock();
  let draws = 0;
  const randomBytes = (outputLength: number) =>
    createHash('shake256', { outputLength }).update(`${seed} ${draws++}`).digest();
  Object.assign(platform, {
    clock,
    appClock: clock,
    epochMs: () => epochMs + Math.floor(clock.nowMs()),
    idleMs: clock.nowMs,
    randomInt: (end) => randomBytes(6).readUIntBE(0, 6) % end,
    randomText: (bytes, encoding) => randomBytes(bytes).toString(encoding),
  } satisfies Partial<typeof platform>);
  return () => {
    clock.stop();
    Object.assign(platform, real);
  };
}

const POLL_MS = 5;
const PATIENCE_MS = 20_000;

/** Lets the platform's time pass, simulated or real, until `condition` is true. */
export async function passTimeUntil(condition: () => unknown): Promise<void> {
  const endMs = platform.clock.nowMs() + PATIENCE_MS;
  while (!(await condition())) {
    if (platform.clock.nowMs() > endMs) throw new Error(`Never became true: ${condition}`);
    await sleep(POLL_MS);
  }
}
