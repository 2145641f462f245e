import type { AlgorithmName, Quota, Traits } from './algorithms/algorithm';
import type { Documents } from './documents';
import type { MaybePromise } from './maybe-promise';
import type { Timeout } from './timeout';
import type { BlockedKey, LimiterEvents, Stats, Store } from './types';

// What passes between the kernel and a store is plain data.

export const ON_STORE_ERROR = ['fallback', 'allow', 'refuse', 'reconcile'] as const;

export type OnStoreError = (typeof ON_STORE_ERROR)[number];

/** The part of a rule that is the same for every request. Name and algorithm identify its state. */
export interface StoreRule {
  readonly name: string;
  readonly algorithm: AlgorithmName;
  readonly traits: Traits;
  /** In words, to compare with other processes. A marker has none. */
  readonly definition?: { readonly window: string; readonly limit: string };
  /** What it counts. It is only a label, so no store keeps it. There is none on a marker. */
  readonly unit?: string;
  /** The request has no valid cost, so its limit is 0, and no override lifts that. */
  readonly unpriced?: boolean;
  readonly shadow: boolean;
  readonly maxWaitMs: number;
  /** How many may wait in a leaky bucket, if that is not its limit. */
  readonly queue?: number | undefined;
  readonly overdraft: Quota | undefined;
  /** 0 for a rule that starts no block. */
  readonly blockMs: number;
  /** Charges are confirmed once they are known to count. A block starts from those, and the others may be refunded soon. */
  readonly confirms: boolean;
  /** The length of each lockout in a row. A lockout is a block after which the key starts from zero. */
  readonly lockoutsMs?: readonly number[] | undefined;
  /** A successful response clears the confirmed charges. */
  readonly resetsOnSuccess?: boolean;
  /** Fractions of the limit, ascending. */
  readonly notifyAt?: readonly number[] | undefined;
  /** The rule's own setting, or else the limiter's. There is none if neither was given. */
  readonly onStoreError?: OnStoreError | undefined;
  /** The shortest window at which `reconciles` is true. A function may give each request another window. */
  readonly reconcilesFromMs: number;
  /** The charge is for work that is already done, so a block does not refuse it. */
  readonly ignoresBlocks?: boolean;
  /** Whether the end of the response changes the charge. */
  readonly followsResponse: boolean;
  /** Whether a slot stays taken after its client has left, until the handler is done. */
  readonly outlastsClient?: boolean;
}

/** What one request asks of one rule. */
export interface Charge extends Quota {
  readonly rule: StoreRule;
  readonly key: string;
  readonly cost: number;
  readonly overridden?: true;
  /** The charge that an override has replaced with this one. */
  readonly configured?: Charge;
  /** Makes this a refund of `cost`, from the charge that was stored at this time. */
  readonly refundOf?: number;
  /** Makes this the note that an estimate is in flight. It is refunded when that estimate is settled. */
  readonly reservation?: Reservation;
  /** Usage that the store missed. It follows its marker, and is sent until it gets an answer. */
  readonly writeBack?: { readonly refundOf: ChargeRef | undefined };
}

export interface Reservation {
  /** The charge that is an estimate. */
  readonly estimate: Charge;
  /** Hears that the work is over and still unsettled. It calls `end` once no settlement is to be expected. */
  linger(end: () => Promise<unknown>): void;
}

/** Whether usage that the store misses is written back. If so, it must be able to tell later whether a call ran. */
export function reconciles(charge: Charge | Target): boolean {
  return 'windowMs' in charge && charge.windowMs >= charge.rule.reconcilesFromMs;
}

/** One rule's answer. Counts include the charge if the whole request was admitted. */
export interface ChargeResult {
  allowed: boolean;
  soft: boolean;
  /** Units in use. A debt takes them above the limit. */
  used: number;
  remaining: number;
  retryAfterMs: number;
  resetAfterMs: number;
  /** For a charge that was taken: the time until some quota comes back. Otherwise `resetAfterMs`. */
  refillAfterMs: number;
  delayMs: number;
  blockedMs: number;
  /** The store's clock at the decision. */
  decidedAt: number;
  /** The time under which the charge is stored. A refund quotes it to find the window. */
  chargedAt: number;
}

/**
 * A result for each charge of a request, or none where the store gave no answer. `contended` says that the store is
 * well, and changed nothing, because others kept a key locked for too long.
 */
export type Answers = (ChargeResult | undefined)[] & { readonly contended?: true };

/** An `attempt` charges like `consume`, but its refusal starts no block. */
export type Mode = 'consume' | 'attempt' | 'peek';

/** A `forgive` is a refund that also clears the key's confirmed charges and its lockouts so far. */
export type ChargeAction = 'force' | 'refund' | 'forgive' | 'confirm' | 'renew';

/** A change to a charge that was admitted. `amount` is units. */
export interface ChargeAmendment {
  action: ChargeAction;
  charge: Charge;
  amount: number;
  ref: ChargeRef;
  /** If it fails, it comes again: as a write-back if it charges. */
  keptOnFailure?: boolean;
}

/** A change that no rule can refuse. A block's `amount` is milliseconds. */
export type Amendment =
  | ChargeAmendment
  | {
      action: 'block' | 'reset';
      charge: Target;
      amount: number;
      /** This block leaves one that ends later as it is. */
      keepsLonger?: true;
    };

/** What an amendment left. Only `force` and `refund` tell more than `blockedMs`. It is the reference of a `force`. */
export interface AmendResult extends ChargeRef {
  /** How long the key is now blocked. */
  blockedMs: number;
  used: number;
  /** By how much the usage fell. That is less than a refund's amount if the window that was charged has ended. */
  refunded: number;
}

export function amendResult(blockedMs: number, used = 0, refunded = 0, chargedAt = 0): AmendResult {
  return { blockedMs, used, refunded, chargedAt, soft: false };
}

/** One key under one rule. */
export type Target = Pick<Charge, 'rule' | 'key'>;

/** Names one key's count under one rule. Rule names hold no line break, so the parts cannot run together. */
export function counterId(rule: string, key: string): string {
  return `${rule}\n${key}`;
}

export function counterOf({ rule, key }: Target): string {
  return counterId(rule.name, key);
}

/** As `counterId`, where a rule may have changed its algorithm. */
export function targetId({ rule, key }: Target): string {
  return `${rule.algorithm}\n${rule.name}\n${key}`;
}

export interface ChargeRef extends Pick<ChargeResult, 'chargedAt' | 'soft'> {
  readonly resetAfterMs?: number;
  /** For a charge that the store never took: who holds it in this process. */
  readonly keptHere?: {
    readonly inFallback: boolean;
    readonly isReconciled: boolean;
    readonly isStandIn?: boolean;
  };
}

/** Answers a reference if the store made a change whose reply was lost. Rejects while that cannot be known. */
export type LostReply = () => Promise<ChargeRef | undefined>;

export type Notify = <E extends Exclude<keyof LimiterEvents, 'decision'>>(
  event: E,
  detail: LimiterEvents[E],
) => void;

export const MOST_RECENT_BLOCKS = 10_000;

export interface StoreContract extends Store {
  /** Whether it answers later, and can fail. A store that is not remote answers every call at once. */
  readonly remote: boolean;
  /** The rule names that open limiters hold on this store. */
  readonly names: Set<string>;
  /** The injected clock, if any, which a fallback follows too. */
  readonly clock: (() => number) | undefined;
  readonly documents: Documents;
  /** The documents of the other regions, which are not replicated. */
  readonly otherRegions?: readonly Documents[];
  /** Throws if the store cannot honour the rule. */
  accept?(rule: StoreRule): void;
  /** Throws if it cannot decide all of these in one step. */
  acceptTogether?(rules: readonly StoreRule[]): void;
  /** Joins a limiter to the store; the result takes it off again. */
  open(notify: Notify): () => MaybePromise<void>;
  /**
   * Evaluates every charge, then commits every one or none. Never rejects and never outlasts `timeout`:
   * a charge that could not be judged has no result.
   */
  decide(charges: readonly Charge[], mode: Mode, timeout: Timeout): MaybePromise<Answers>;
  /** Rejects if the store cannot be reached. */
  amend(amendments: readonly Amendment[], timeout: Timeout): MaybePromise<AmendResult[]>;
  /** For a charge or an amendment that has just failed under a rule that reconciles. Nothing if it cannot have run. */
  takeLostReply?(change: Charge | Amendment): LostReply | undefined;
  blocked(rules: readonly StoreRule[], timeout: Timeout): MaybePromise<BlockedKey[]>;
  /**
   * Only where `blocked` is too slow to repeat. It gives the longest `MOST_RECENT_BLOCKS`, and may miss a few for up to a
   * day, unless it is given what `blocked` has `found`.
   */
  recentBlocks?(
    rules: readonly StoreRule[],
    timeout: Timeout,
    found?: readonly BlockedKey[],
  ): Promise<BlockedKey[]>;
  /** Deletes every count and block of these rules. Rejects if the store cannot be reached. */
  forget(rules: readonly StoreRule[], timeout: Timeout): MaybePromise<void>;
  stats(): Stats;
}
