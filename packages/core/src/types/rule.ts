import type { AlgorithmName } from '../algorithms/algorithm';
import type { Naming } from './attr-names';
import type { Attrs, Subject } from './subject';

/** Milliseconds, or text such as `'500ms'`, `'15 minutes'` or `'30d'`. */
export type Duration = number | string;

export type Computed<Req, A, T> = (request: Req, attrs: A & Attrs) => T | PromiseLike<T>;
type OneOrMore<T> = T | readonly T[];

/** A whole number, or its digits. */
export type Whole = number | string;

/** One level for each name in `by`. A user's declaration file could not spell a recursive type. */
type Table = Readonly<Record<string, Whole | Readonly<Record<string, Whole | object>>>>;

/** A whole number, `'unlimited'`, `'attr:NAME'`, a table by attributes or a function. */
type Amount<Req, A, Names extends Naming> =
  | number
  | Names['text']
  | { by: Names['name']; values: Readonly<Record<string, Whole>>; default?: Whole }
  | { by: readonly Names['name'][]; values: Table; default?: Whole }
  | Computed<Req, A, Whole>;

/** A `Date`, ISO text or epoch milliseconds. */
type Moment = Date | string | number;

export type OnStoreError = 'fallback' | 'allow' | 'refuse' | 'reconcile';

type KeyPart<Req, A, Names extends Naming> =
  | 'ip'
  | 'global'
  | `header:${string}`
  | Names['reference']
  | Computed<Req, A, string | string[] | number | false | null | undefined>;

/**
 * Plain data, the same in code and in a rules file. Its functions receive a `Req`, and the `A` that `attrs` returned.
 * Leave `Names` out: a call sets it, to check the attributes' names.
 */
export interface Rule<Req = Subject, A = Attrs, Names extends Naming = Naming> {
  /** Names the counter in the store, in headers and in metrics. Required when there are several rules. */
  name?: string;
  /** Default `'sliding-window'`. */
  algorithm?: AlgorithmName;
  /** 0 to 10^12, `'unlimited'`, or `'attr:NAME'` for that attribute's value. 0 refuses everything. */
  limit: Amount<Req, A, Names>;
  /** 1 ms to 400 days; `'day'`, `'week'` or `'month'` for `calendar-window`. */
  window: Duration | Computed<Req, A, Duration>;
  /** Whom to count. Default `'ip'`. */
  key?: OneOrMore<KeyPart<Req, A, Names>>;
  /** What one request takes from the limit: a whole number, or `'attr:NAME'`. Default 1. */
  cost?: number | Names['text'] | Computed<Req, A, Whole>;
  /** What the rule counts, such as `'tokens'`. Default `'requests'`, or `'units'` for a rule with `cost`. */
  unit?: string;
  /** Which requests the rule applies to. Default: all. */
  match?:
    | {
        method?: OneOrMore<string>;
        path?: OneOrMore<string>;
        attrs?: Readonly<Record<string, OneOrMore<string | number | boolean | null>>>;
      }
    | Computed<Req, A, boolean>;
  /** A `'shadow'` rule counts and reports, but refuses nobody. */
  mode?: 'enforce' | 'shadow';
  /** An overdraft that takes the cost when the rule cannot. */
  soft?: { limit: Whole; window: Duration };
  /** Which responses stay charged. Default `'all'`. */
  count?: 'all' | 'failed' | 'successful' | ((status: number) => boolean | PromiseLike<boolean>);
  /** Refuses the key for this long once it is over the limit. */
  blockFor?: Duration;
  /** With `count`: once the limit is reached, refuses the key for exactly this long. A list grows with each lockout. */
  lockout?: OneOrMore<Duration>;
  /** With `count: 'failed'`: a success clears the key's failures. The key must name the account. */
  resetOnSuccess?: boolean;
  /** `calendar-window` and `fixed-window`: fractions of the limit at which the `'threshold'` event fires. */
  notifyAt?: OneOrMore<number>;
  /** Overrides the limiter's setting for this rule. */
  onStoreError?: OnStoreError;
  /** `token-bucket`: the bucket's size. Default `limit`. */
  burst?: Amount<Req, A, Names>;
  /** `leaky-bucket`: how many may wait. Default `limit`. */
  queue?: Whole;
  /** `leaky-bucket`: the longest hold. `concurrency`: the longest wait for a free slot. */
  maxWait?: Duration;
  /** `concurrency`: once its client has left, a handler keeps its slot for up to 30 s. `'handler'`: up to one `window`. `'response'`: not at all. */
  release?: 'response' | 'handler';
  /** `fixed-window`: open windows on the epoch's grid, not at a key's first hit. */
  align?: 'clock';
  /** `calendar-window`: an IANA time zone, or `'attr:NAME'`. Default UTC. */
  timeZone?: Names['text'];
  /** `calendar-window`: periods start on this day and time of day, such as a billing date. May be `'attr:NAME'`. */
  anchor?: Date | number | Names['text'] | Computed<Req, A, Moment | null | undefined>;
}

/** The tuple keeps the rules of a written list apart. In an array, a looser rule hides the names in a similar one. */
export type RuleList<Req, A, Names extends Naming> =
  readonly Rule<Req, A, Names>[] | readonly [Rule<Req, A, Names>, ...Rule<Req, A, Names>[]];
