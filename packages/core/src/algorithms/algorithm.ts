export const ALGORITHM_NAMES = [
  'sliding-window',
  'sliding-log',
  'sliding-counter',
  'fixed-window',
  'token-bucket',
  'leaky-bucket',
  'calendar-window',
  'concurrency',
] as const;

export type AlgorithmName = (typeof ALGORITHM_NAMES)[number];

/** Where durations and debts stop growing, so that sums of them stay exact. */
export const CEILING = 1e15;

export interface Calendar {
  /** The starts of consecutive periods, ascending, from well before `now` to well after. */
  boundariesAround(now: number): readonly number[];
}

export interface Quota {
  readonly limit: number;
  readonly windowMs: number;
  /** The most that may be in use at once: the limit, a bucket's burst, or a queue's places. */
  readonly capacity: number;
  readonly aligned?: boolean;
  readonly calendar?: Calendar | undefined;
  /** Tells one request's concurrency place from another's. */
  readonly holder?: number;
}

/** One key's state. A new key has zeros and no entries. */
export interface State<Entries = unknown> {
  /** The time of the last charge. `now` is never earlier. */
  stamp: number;
  used: number;
  /** Each algorithm says what it keeps here and in `entries`. */
  extra: number;
  entries: Entries | undefined;
  /** No entry has an earlier stamp. It spares most requests a look at `entries`. */
  oldest: number;
}

/** Arithmetic only. A cost fits when `used + cost <= capacity`. */
export interface Algorithm<Entries = unknown> {
  /** Units in use, rounded up. */
  used(state: State<Entries>, quota: Quota, now: number): number;
  /** The least wait until at most `target` is in use, given that more is in use now. */
  drainMs(state: State<Entries>, quota: Quota, target: number, now: number): number;
  /** If nothing is in use, the state is that of a new key. */
  charge(state: State<Entries>, quota: Quota, cost: number, now: number): void;
  /** Credits only the window that was charged. */
  giveBack(state: State<Entries>, quota: Quota, amount: number, chargedAt: number, now: number): void;
  /** Moves the state back to `now` after the clock has stepped back. By default its usage is charged to a new state. */
  rewind?(state: State<Entries>, now: number): void;
}
