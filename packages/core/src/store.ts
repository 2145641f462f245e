import type { AlgorithmName, Quota } from './algorithms/algorithm';
import type { MaybePromise } from './maybe-promise';
import type { BlockedKey, LimiterEvents, Stats, Store } from './types';

/** The part of a rule that is the same for every request. Name and algorithm identify its state. */
export interface Counter {
  readonly name: string;
  readonly algorithm: AlgorithmName;
  readonly shadow: boolean;
  readonly maxWaitMs: number;
  readonly overdraft: Quota | undefined;
  /** 0 for a rule that starts no block. */
  readonly blockMs: number;
  /** A block starts from confirmed charges, not from a refusal. */
  readonly confirms: boolean;
}

/** What one request asks of one rule. */
export interface Charge extends Quota {
  readonly counter: Counter;
  readonly key: string;
  readonly cost: number;
}

/** One rule's answer. Counts include the charge if the whole request was admitted. */
export interface Verdict {
  allowed: boolean;
  soft: boolean;
  remaining: number;
  retryAfterMs: number;
  resetAfterMs: number;
  delayMs: number;
  blockedMs: number;
  /** The store's time of the charge; a give-back quotes it to find the window. */
  chargedAt: number;
}

/** An `attempt` charges like `consume`, but its refusal starts no block. */
export type Mode = 'consume' | 'attempt' | 'peek';

/** A change that no rule can refuse. `amount` is units, or milliseconds for a block. */
export type Amendment =
  | { action: 'force' | 'giveBack' | 'confirm' | 'renew'; charge: Charge; amount: number; verdict: Receipt }
  | { action: 'block' | 'reset'; charge: Target; amount: number };

export type Target = Pick<Charge, 'counter' | 'key'>;

export type Receipt = Pick<Verdict, 'chargedAt' | 'soft'>;

export type Notify = <E extends Exclude<keyof LimiterEvents, 'decision'>>(
  event: E,
  detail: LimiterEvents[E],
) => void;

export interface StoreContract extends Store {
  /** The rule names that open limiters hold on this store. */
  readonly names: Set<string>;
  /** The injected clock, if any, which a fallback follows too. */
  readonly clock: (() => number) | undefined;
  /** Throws if the store cannot honour the rule. */
  accept?(counter: Counter): void;
  /** Joins a limiter to the store; the result takes it off again. */
  open(notify: Notify): () => MaybePromise<void>;
  /**
   * Evaluates every charge, then commits every one or none. Never rejects and never outlasts `timeoutMs`:
   * a charge that could not be judged has no verdict.
   */
  decide(charges: readonly Charge[], mode: Mode, timeoutMs: number): MaybePromise<(Verdict | undefined)[]>;
  /** Answers, for each amendment, how long its key is now blocked. Rejects if the store cannot be reached. */
  amend(amendments: readonly Amendment[], timeoutMs: number): MaybePromise<number[]>;
  blocked(counters: readonly Counter[], timeoutMs: number): MaybePromise<BlockedKey[]>;
  stats(): Stats;
}
