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

/** The capacity of an unlimited rule. Usage is counted against it, and stops growing there. */
export const UNLIMITED = CEILING;

export interface Calendar {
  readonly period: 'day' | 'week' | 'month';
  readonly timeZone: string;
  /** The date and time of day on which a period starts, written as if in UTC. By default they start with the calendar's. */
  readonly localAnchor?: number | undefined;
  /** The starts of the periods are not known, so a count lasts until the end that was stored with it. */
  readonly unknown?: boolean;
  /** These periods only stand in for the client's own. So a count lasts until its stored end, and a new one follows these. */
  readonly assumed?: boolean;
}

/** What the rest of the code may know of an algorithm. It never goes by the algorithm's name. */
export interface Traits {
  /** The rule fields that it takes and most algorithms do not. */
  readonly ownFields: readonly string[];
  /** What it keeps of past hits: an entry for each millisecond, one for each slice of the window, or only counts. */
  readonly history: 'hits' | 'slices' | 'counts';
  /** A charge takes slots, which it holds until their release or the end of its lease. */
  readonly holdsSlots: boolean;
  /** An admitted request waits for its turn, and the turn cannot be refunded. */
  readonly delays: boolean;
  /** Usage drains at the steady rate of `limit` per `window`. */
  readonly refills: boolean;
  /** All usage ends together, one window after the window opened. */
  readonly opensWindow: boolean;
  /** `window` is a period of the calendar, not a duration. */
  readonly followsCalendar: boolean;
}

export const PLAIN_TRAITS: Traits = {
  ownFields: [],
  history: 'counts',
  holdsSlots: false,
  delays: false,
  refills: false,
  opensWindow: false,
  followsCalendar: false,
};

export interface Quota {
  readonly limit: number;
  readonly windowMs: number;
  /** The most that may be in use at once: the limit, a bucket's burst, or a queue's length. */
  readonly capacity: number;
  readonly aligned?: boolean;
  readonly calendar?: Calendar | undefined;
  /** Tells one request's concurrency slot from another's. */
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
  readonly traits: Traits;
  /** If it keeps entries: their form in a database, which is part of the stored format. */
  readonly entries?: { toNumbers(entries: Entries): number[]; fromNumbers(numbers: number[]): Entries };
  /** Units in use, rounded up. */
  used(state: State<Entries>, quota: Quota, now: number): number;
  /** The least wait until at most `target` is in use, given that more is in use now. */
  drainMs(state: State<Entries>, quota: Quota, target: number, now: number): number;
  /** If nothing is in use, the state is that of a new key. */
  charge(state: State<Entries>, quota: Quota, cost: number, now: number): void;
  /** Credits only the window that was charged. */
  refund(state: State<Entries>, quota: Quota, amount: number, chargedAt: number, now: number): void;
  /** Moves the state back to `now` after the clock has stepped back. By default its usage is charged to a new state. */
  rewind?(state: State<Entries>, now: number): void;
}
