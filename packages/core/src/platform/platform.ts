// The build turns this into `#platform`, which package.json maps to the platform of each runtime.
import platformOfRuntime from './node';
import type { Clock, Platform } from './types';

/** Read its members at each use, because a simulation replaces them. */
export const platform: Platform = platformOfRuntime;

/** Whatever a request awaits must pass through here, if a timer or another request is to settle it. */
export function held<T>(work: T, onLost?: () => void): T {
  return platform.worker ? platform.worker.holdFor(work, onLost) : work;
}

export function sleep(delayMs: number, clock: Clock = platform.clock): Promise<void> {
  return held(new Promise((resolve) => clock.after(delayMs, resolve)));
}

export function nextTurn(): Promise<void> {
  return held(new Promise((resolve) => platform.clock.nextTurn(resolve)));
}

/** Waits for `work`, but no longer than `waitMs`. */
export function atMost(waitMs: number, work: Promise<unknown>, clock: Clock = platform.clock): Promise<void> {
  return held(
    new Promise((resolve, reject) => {
      const cancel = clock.after(Math.max(0, waitMs), resolve);
      held(work)
        .then(() => resolve(), reject)
        .finally(cancel);
    }),
  );
}
