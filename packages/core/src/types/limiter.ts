import type { AlgorithmName } from '../algorithms/algorithm';
import type { Cost, Decision } from './decision';
import type { Duration, Rule, Whole } from './rule';
import type { AnySubject, Attrs, Subject } from './subject';
import type { Usage } from './usage';

export type BlockedKey = {
  readonly rule: string;
  readonly key: string;
  readonly retryAfterMs: number;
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
  /** Other rules are now in force. `source` is a file's path, the name of stored rules, or `'update'`. Only stored rules have a `version`. */
  rules: { readonly source: string; readonly version: number | undefined };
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

type ConsumeOptions = {
  cost?: Cost;
  /** Says that a `settle` will follow, so that no notice fires for the estimate. */
  estimate?: boolean;
};

type WaitOptions = ConsumeOptions & {
  maxWait?: Duration;
  signal?: AbortSignal;
  /** Orders the waiters of one process. Default: `'normal'`. */
  priority?: 'high' | 'normal' | 'low';
};

export interface Limiter<Req = Subject, A = Attrs> {
  /** The rules in force, with durations in milliseconds. */
  readonly rules: readonly (Rule<Req> & { name: string; algorithm: AlgorithmName })[];
  /** Decides and charges. A refusal is a value, never an exception. */
  consume(subject: AnySubject, options?: ConsumeOptions): Promise<Decision<A & Attrs>>;
  /** `consume` without a promise, for the memory store. */
  consumeSync(subject: AnySubject, options?: ConsumeOptions): Decision<A & Attrs>;
  /** Resolves once admitted, by priority and then in order; rejects if it never can be, or not within `maxWait`. */
  wait(subject: AnySubject, options?: WaitOptions): Promise<Decision<A & Attrs>>;
  /** Waits as `wait` does, calls the job, frees its slots however it ends, and gives its result. */
  run<T>(
    subject: AnySubject,
    job: (decision: Decision<A & Attrs>) => T,
    options?: WaitOptions,
  ): Promise<Awaited<T>>;
  /** Settles a decision's receipt, from any process on the store. Only the first call counts. It rejects in an outage. */
  settle(receipt: string, total: Cost): Promise<{ exceeded: boolean }>;
  /** What `consume` would answer. Stores nothing. */
  peek(subject: AnySubject, options?: ConsumeOptions): Promise<Decision<A & Attrs>>;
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
