import type { AttrsSource, CheckedNaming, Naming } from './attr-names';
import type { Computed, Duration, OnStoreError, Rule, RuleList, Whole } from './rule';
import type { Attrs, Subject } from './subject';

/**
 * Where `A` could not be inferred, `attrs` may still return an interface, or hold a `Date`. Where it returns plain
 * objects of several shapes, `A` is only one of them.
 */
type AttrsResult<A> = A | (A extends Attrs ? object : never) | null | undefined;

/** Made by one of this package's functions, such as `memoryStore`, `redisStore` or `defineStore`. */
export interface Store {
  readonly kind: string;
}

/** Made by `rulesFile` or `storedRules`. */
export interface RulesSource {
  /** The file's path, or the name of the stored rules. */
  readonly path: string;
}

export type RuleOptions<Req, A, Names extends Naming> =
  | (Rule<Req, A, Names> & { rules?: undefined })
  | { rules: RuleList<Req, A, Names> | RulesSource; limit?: undefined; window?: undefined };

export type RequestOptions<Req, A> = {
  /**
   * Called once for each request; gives values such as `{ user, plan }` for `key`, `match` and `limit`.
   * Write it above the functions that read them, so that TypeScript knows their types there.
   */
  attrs?: (request: Req) => AttrsResult<A> | PromiseLike<AttrsResult<A>>;
  /** A request for which this is true is not limited. */
  skip?: Computed<Req, A, boolean>;
};

export type Priority = 'high' | 'normal' | 'low';

export type OverloadOptions<Req, A, Names extends Naming> = {
  /** Between whom the capacity is shared. Default `'ip'`. */
  key?: Rule<Req, A, Names>['key'];
  /** Lower ones are refused first. Default `'normal'`. */
  priority?:
    | Priority
    | { by: Names['name']; values: Readonly<Record<string, Priority>>; default?: Priority }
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

/** Leave `R` and `N` out: a call infers them, to check the attributes' names. */
export type LimiterOptions<Req = Subject, A = Attrs, R = unknown, N extends string = never> = RuleOptions<
  Req,
  A & Attrs,
  CheckedNaming<N>
> &
  LimiterSettings<Req, A, R, N>;

export type LimiterSettings<Req, A, R, N extends string> = RequestOptions<Req, A> &
  AttrsSource<Req, R, N> & {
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
    fallbackRules?: RuleList<Req, A & Attrs, CheckedNaming<N>>;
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
