import { nodePlatform } from './node';
import type { Clock, Platform } from './types';

/** Read its members at each use, because a simulation replaces them. */
export const platform: Platform = { ...nodePlatform };

export function sleep(delayMs: number, clock: Clock = platform.clock): Promise<void> {
  return new Promise((resolve) => clock.after(delayMs, resolve));
}

export function nextTurn(): Promise<void> {
  return new Promise((resolve) => platform.clock.nextTurn(resolve));
}

/** Waits for `work`, but no longer than `waitMs`. */
export function atMost(waitMs: number, work: Promise<unknown>, clock: Clock = platform.clock): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = clock.after(Math.max(0, waitMs), resolve);
    work.then(() => resolve(), reject).finally(cancel);
  });
}
