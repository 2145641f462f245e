/** Waits for a store that is connecting or making progress, and gives up early on one that says nothing. */
export interface Patience {
  readonly silenceMs: number;
  readonly totalMs: number;
}

/** How long a call waits for a remote store. A number is a hard bound, in milliseconds. */
export type Timeout = number | Patience;

export const DEFAULT_TIMEOUT: Patience = { silenceMs: 250, totalMs: 3000 };

export function silenceMsOf(timeout: Timeout): number {
  return typeof timeout === 'number' ? timeout : timeout.silenceMs;
}

export function totalMsOf(timeout: Timeout): number {
  return typeof timeout === 'number' ? timeout : timeout.totalMs;
}

/** For a call that is larger than a decision, and that no request waits for. */
export function atLeast(leastMs: number, timeout: Timeout): Timeout {
  return {
    silenceMs: Math.max(leastMs, silenceMsOf(timeout)),
    totalMs: Math.max(leastMs, totalMsOf(timeout)),
  };
}

export function longerOf(a: Timeout, b: Timeout): Timeout {
  return totalMsOf(b) > totalMsOf(a) ? b : a;
}
