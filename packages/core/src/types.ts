// A type that index.ts does not export is an alias, never an interface: a user's declaration file can spell an
// alias out, but has to import an interface by name.
import type { AlgorithmName } from './algorithms/algorithm';

export type Attrs = Readonly<Record<string, string | number | boolean | null | undefined>>;
export type Headers = Readonly<Record<string, string | string[] | undefined>>;

/**
 * Where `A` could not be inferred, `attrs` may still return an interface, or hold a `Date`. Where it returns plain
 * objects of several shapes, `A` is only one of them.
 */
type AttrsResult<A> = A | (A extends Attrs ? object : never) | null | undefined;

/** Milliseconds, or text such as `'500ms'`, `'15 minutes'` or `'30d'`. */
export type Duration = number | string;

/** A request described without a framework. */
export type RequestFacts = {
  ip?: string | undefined;
  method?: string | undefined;
  path?: string | undefined;
  headers?: Headers | undefined;
  attrs?: Attrs | undefined;
};

/** A key for every rule, a described request, or a result's stored `key`. */
export type Subject = string | RequestFacts | { key: string };

/** Node's requests fit `RequestFacts`. These do not: attributes of any type, a Web `Request` and Hono's context. */
type AnySubject =
  | Subject
  | (Omit<RequestFacts, 'attrs'> & { attrs: object | undefined })
  | { url?: string; headers: { get(name: string): string | null } }
  | { req: object; finalized: boolean };

/** One number for the only rule (or for those that declare `cost`), or a number for each rule by name. */
export type Cost = number | Readonly<Record<string, number>>;

type Computed<Req, A, T> = (request: Req, attrs: A & Attrs) => T | PromiseLike<T>;
type OneOrMore<T> = T | readonly T[];

/** A whole number, or its digits. */
type Whole = number | string;

/** A whole number, `'unlimited'`, `'attr:NAME'`, a table by attribute or a function. */
type Amount<Req, A> =
  Whole | { by: string; values: Readonly<Record<string, Whole>>; default?: Whole } | Computed<Req, A, Whole>;

/** A `Date`, ISO text or epoch milliseconds. */
type Moment = Date | string | number;

type OnStoreError = 'fallback' | 'allow' | 'refuse' | 'reconcile';

type KeyPart<Req, A> =
  | 'ip'
  | 'global'
  | `header:${string}`
  | `attr:${string}`
  | Computed<Req, A, string | string[] | number | false | null | undefined>;

/** Plain data, the same in code and in a rules file. Its functions receive a `Req`, and the `A` that `attrs` returned. */
export interface Rule<Req = Subject, A = Attrs> {
  /** Names the counter in the store, in headers and in metrics. Required when there are several rules. */
  name?: string;
  /** Default `'sliding-window'`. */
  algorithm?: AlgorithmName;
  /** 0 to 10^12, `'unlimited'`, or `'attr:NAME'` for that attribute's value. 0 refuses everything. */
  limit: Amount<Req, A>;
  /** 1 ms to 400 days; `'day'`, `'week'` or `'month'` for `calendar-window`. */
  window: Duration | Computed<Req, A, Duration>;
  /** Whom to count. Default `'ip'`. */
  key?: OneOrMore<KeyPart<Req, A>>;
  cost?: Whole | Computed<Req, A, Whole>;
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
  burst?: Amount<Req, A>;
  /** `leaky-bucket`: how many may wait. Default `limit`. */
  queue?: Whole;
  /** `leaky-bucket`: the longest hold. `concurrency`: the longest wait for a free slot. */
  maxWait?: Duration;
  /** `concurrency`: once its client has left, a handler keeps its slot for up to 30 s. `'handler'`: up to one `window`. `'response'`: not at all. */
  release?: 'response' | 'handler';
  /** `fixed-window`: open windows on the epoch's grid, not at a key's first hit. */
  align?: 'clock';
  /** `calendar-window`: an IANA time zone, or `'attr:NAME'`. Default UTC. */
  timeZone?: string;
  /** `calendar-window`: periods start on this day and time of day, such as a billing date. May be `'attr:NAME'`. */
  anchor?: Moment | Computed<Req, A, Moment | null | undefined>;
}

/** Made by `memoryStore`, `redisStore`, `multiRegionStore`, `postgresStore` or `sqliteStore`. */
export interface Store {
  readonly kind: string;
}

/** Made by `rulesFile`. */
export interface RulesSource {
  readonly path: string;
}

export type RuleOptions<Req, A> =
  | (Rule<Req, A> & { rules?: undefined })
  | { rules: readonly Rule<Req, A>[] | RulesSource; limit?: undefined; window?: undefined };

export type RequestOptions<Req, A> = {
  /**
   * Called once for each request; gives values such as `{ user, plan }` for `key`, `match` and `limit`.
   * Write it above the functions that read them, so that TypeScript knows their types there.
   */
  attrs?: (request: Req) => AttrsResult<A> | PromiseLike<AttrsResult<A>>;
  /** A request for which this is true is not limited. */
  skip?: Computed<Req, A, boolean>;
};

type Priority = 'high' | 'normal' | 'low';

export type OverloadOptions<Req, A> = {
  /** Between whom the capacity is shared. Default `'ip'`. */
  key?: Rule<Req, A>['key'];
  /** Lower ones are refused first. Default `'normal'`. */
  priority?:
    | Priority
    | { by: string; values: Readonly<Record<string, Priority>>; default?: Priority }
    | Computed<Req, A, Priority | undefined>;
  /** Which requests it covers. Default: all. */
  match?: Rule<Req, A>['match'];
  /** The longest that a request waits for its turn under overload. A burst may wait longer. Default 200 ms. */
  maxWait?: Duration;
  /** The most requests that wait. Default 10,000. */
  maxQueue?: Whole;
  /** A ceiling for the concurrency limit that it finds by itself. */
  maxConcurrency?: Whole;
};

export type LimiterOptions<Req = Subject, A = Attrs> = RuleOptions<Req, A & Attrs> & LimiterSettings<Req, A>;

export type LimiterSettings<Req, A> = RequestOptions<Req, A> & {
  /** Default: a memory store of its own. */
  store?: Store;
  /**
   * The answer when the store gives none. By default it keeps limiting in this process: `'reconcile'` for a rule with
   * `count` or a window of an hour or more, and `'fallback'` for the others.
   */
  onStoreError?: OnStoreError;
  /** A hard bound on the wait for the store. Default: 250 ms of silence, or 3 s while it is connecting or busy. */
  storeTimeout?: Duration;
  /** The rules of the fallback. Default: the same rules. */
  fallbackRules?: readonly Rule<Req, A & Attrs>[];
  /** Reads the limits that `limiter.override()`, the dashboard and the command set. Default false. */
  overrides?: boolean;
  /** Addresses and CIDR ranges that are never limited. */
  exempt?: readonly string[];
  /** Addresses and CIDR ranges that are always refused. */
  deny?: readonly string[];
  /** The length of the IPv6 prefix that counts as one client. Default 56. */
  ipv6Subnet?: Whole;
  /** Which keys are hashed before they are stored or shown. Default `'headers'`. */
  hashKeys?: 'headers' | boolean;
};

/** One rule's part in a decision. */
export interface RuleResult {
  readonly rule: string;
  /** Opaque. `{ key }` names this counter as a subject. */
  readonly key: string;
  readonly allowed: boolean;
  readonly shadow: boolean;
  readonly soft: boolean;
  readonly blocked: boolean;
  readonly cost: number;
  readonly limit: number;
  /** Units counted against the rule. After `settle` it can be above `limit`. */
  readonly used: number;
  readonly remaining: number;
  readonly retryAfterMs: number;
  readonly resetAfterMs: number;
  readonly delayMs: number;
}

export interface Decision<A = Attrs> {
  readonly allowed: boolean;
  /** Why it was refused; `null` if it was allowed. */
  readonly reason: 'limit' | 'blocked' | 'denied' | 'store' | 'overload' | null;
  /** The rule that refused with the longest wait, else the one closest to exhaustion; `null` if none applied. */
  readonly rule: string | null;
  readonly limit: number;
  readonly remaining: number;
  /** The least wait after which the same cost is admitted; `Infinity` if it never can be. */
  readonly retryAfterMs: number;
  /** The time until the rule is full again. */
  readonly resetAfterMs: number;
  /** How long a `leaky-bucket` asks the caller to hold the work. */
  readonly delayMs: number;
  /** Admitted on an overdraft. */
  readonly soft: boolean;
  /** The store gave no answer, so `onStoreError` did. */
  readonly degraded: boolean;
  /** The address is on the `deny` list. */
  readonly denied: boolean;
  readonly results: readonly RuleResult[];
  /** What `attrs` returned. JSON, spreading and `util.inspect` leave it out, because it can hold secrets. */
  readonly attrs: A & Attrs;
  /** The request or subject that was decided. It is left out as `attrs` is. */
  readonly request: unknown;
  /** The true total, once known: gives back the difference, or takes more, even into debt. Works once. */
  settle(cost: Cost): Promise<void>;
  /** Gives everything back. Works once. */
  refund(): Promise<void>;
  /** Frees concurrency slots. The adapters call it. */
  release(): Promise<void>;
}

export type BlockedKey = {
  readonly rule: string;
  readonly key: string;
  readonly retryAfterMs: number;
};

/** One rule's count for a subject. */
export type Usage = {
  readonly rule: string;
  readonly key: string;
  /** `Infinity` if unlimited, and `null` if it depends on attributes that the subject lacks. So is `remaining`. */
  readonly limit: number | null;
  readonly used: number;
  readonly remaining: number | null;
  readonly resetAfterMs: number;
  /** The least wait until the rule admits a request. */
  readonly retryAfterMs: number;
  readonly blocked: boolean;
};

/** A limit that replaces a rule's own. Times are epoch milliseconds. */
export type Override = {
  readonly rule: string;
  /** As in a result. `null` stands for all clients. */
  readonly key: string | null;
  /** `Infinity` if unlimited. */
  readonly limit: number;
  /** `null` if the rule's own burst is scaled. */
  readonly burst: number | null;
  readonly expiresAt: number | null;
  readonly note: string | null;
  readonly createdAt: number;
};

type OverrideTarget = { rule: string } & (
  { subject: AnySubject; allClients?: false } | { allClients: true; subject?: undefined }
);

type OverrideTerms = {
  /** 0 to 10^12, or `'unlimited'`. */
  limit: Whole;
  /** `token-bucket`: the bucket's size. Default: the rule's own, scaled as the limit is. */
  burst?: Whole | null | undefined;
  /** Default: until it is removed. */
  duration?: Duration | null | undefined;
  /** Up to 500 characters, for other operators. */
  note?: string | null | undefined;
};

export type Stats = {
  readonly store: string;
  /** False while the store, or a part of it, is out. */
  readonly healthy: boolean;
  /** Counters and blocks in this process's memory. */
  readonly keys: number;
  /** Live counts forgotten because the memory was full. */
  readonly evictions: number;
};

export type LimiterEvents<A = Attrs> = {
  decision: Decision<A & Attrs>;
  /** From a `multiRegionStore`, for `remotes[remote]`: the age of what it has yet to confirm, and what was given up since the last event. */
  regionSync: { readonly remote: number; readonly lagMs: number; readonly dropped: number };
  /** One round trip to a remote store. */
  storeCall: { readonly durationMs: number };
  storeError: Error;
  storeRecovered: { readonly outageMs: number };
  /** A key has reached one of its rule's `notifyAt`. */
  threshold: {
    readonly rule: string;
    readonly key: string;
    readonly threshold: number;
    readonly used: number;
    readonly limit: number;
    readonly attrs: A & Attrs;
  };
  warning: { readonly code: string; readonly message: string };
};

export interface Limiter<Req = Subject, A = Attrs> {
  /** The rules in force, with durations in milliseconds. */
  readonly rules: readonly (Rule<Req> & { name: string; algorithm: AlgorithmName })[];
  /** Decides and charges. A refusal is a value, never an exception. */
  consume(subject: AnySubject, options?: { cost?: Cost }): Promise<Decision<A & Attrs>>;
  /** `consume` without a promise, for the memory store. */
  consumeSync(subject: AnySubject, options?: { cost?: Cost }): Decision<A & Attrs>;
  /** Resolves once admitted, first come first served; rejects if it never can be, or not within `maxWait`. */
  wait(
    subject: AnySubject,
    options?: { cost?: Cost; maxWait?: Duration; signal?: AbortSignal },
  ): Promise<Decision<A & Attrs>>;
  /** What `consume` would answer. Stores nothing. */
  peek(subject: AnySubject, options?: { cost?: Cost }): Promise<Decision<A & Attrs>>;
  /** The count of each rule that applies. Charges nothing, and rejects if the store cannot be reached. */
  usage(subject: AnySubject): Promise<Usage[]>;
  /** Forgets every count and block of this limiter's rules. Meant for tests. */
  resetAll(): Promise<void>;
  /** Forgets the subject's counts and lifts its blocks. */
  reset(subject: AnySubject, options?: { rule?: string }): Promise<void>;
  /** Lifts an account's lockouts at every address, and clears its failures under the rules that count it alone. */
  unlock(account: string): Promise<void>;
  block(subject: AnySubject, duration: Duration, options?: { rule?: string }): Promise<void>;
  blocked(): Promise<BlockedKey[]>;
  /** Replaces a rule's limit for one client or for all, on every process. Needs `overrides: true`. */
  override(override: OverrideTarget & OverrideTerms): Promise<Override>;
  /** The overrides in force, the newest first. */
  overrides(): Promise<Override[]>;
  /** Answers whether there was one. */
  removeOverride(target: OverrideTarget): Promise<boolean>;
  /** Replaces the rules, and keeps the counts of those whose name and algorithm stay. */
  update(rules: readonly Rule<Req, A & Attrs>[]): void;
  stats(): Stats;
  /** Returns a function that removes the listener. */
  on<E extends keyof LimiterEvents>(event: E, listener: (detail: LimiterEvents<A>[E]) => void): () => void;
  /** Stops timers and watchers. Leaves the caller's Redis client open. */
  close(): Promise<void>;
}
