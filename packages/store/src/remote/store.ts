import {
  type Amendment,
  type AmendResult,
  type Answers,
  type BlockedKey,
  type Charge,
  type Documents,
  type LostReply,
  type MaybePromise,
  type Mode,
  type Notify,
  RateLimiterError,
  reasonOf,
  type Stats,
  type StoreRule,
  type Target,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Health } from '../health/health';
import { failover, type FailsOver } from '../outage/failover';
import { WaitClock } from '../time/wait-clock';
import { decideAcrossHashSlots } from './across-hash-slots';
import { type AmendCall, type CallFailure, DecideCall } from './batch';
import { Dispatcher } from './dispatcher';
import { ContentionError } from './errors';
import type { NodeContext, RemoteNode } from './node';
import { type PendingAmendment, PendingAmendments } from './pending-amendments';
import { RefusalCache } from './refusal-cache';
import { blocksUnder, type Pages, ruleFinder, type StoredBlock, type StoredKey } from './stored-keys';

/** Stores on one client share the names that are taken in a namespace, and queue behind each other's calls to a node. */
const sharedByClient = new WeakMap<
  object,
  { names: Map<string, Set<string>>; waitClocks: Map<string, WaitClock> }
>();

function getOrAdd<Key, Value>(
  map: { get(key: Key): Value | undefined; set(key: Key, value: Value): unknown },
  key: Key,
  create: () => Value,
): Value {
  if (map.get(key) === undefined) map.set(key, create());
  return map.get(key)!;
}

export interface RemoteStoreSettings {
  /** The user's connection, and the store's prefix or table on it. */
  readonly client: object;
  readonly namespace: string;
  readonly clock: (() => number) | undefined;
  /** A batch is sent once it holds this many. */
  readonly mostCharges: number;
  /** Calls back when the batches are to be sent. Default: in the next turn of the event loop. */
  readonly gather?: (flush: () => void) => void;
}

/**
 * What every store outside this process needs: batching, a breaker for each server, a cache of refusals, and a second
 * try for some amendments. A subclass says how to reach its servers.
 */
export abstract class RemoteStore implements FailsOver {
  abstract readonly kind: string;
  abstract readonly documents: Documents;
  readonly remote = true;
  readonly lastStage = failover;
  readonly names: Set<string>;
  readonly clock: (() => number) | undefined;
  readonly health = new Health((cause) => this.unavailable(cause));
  readonly dispatcher: Dispatcher;
  private readonly mostCharges: number;
  private readonly nodes = new Map<string, RemoteNode>();
  private readonly waitClocks: Map<string, WaitClock>;
  private readonly refusals: RefusalCache;
  private readonly pending = new PendingAmendments(() => this.now() ?? platform.clock.nowMs());
  private readonly lostReplies = new WeakMap<Charge | Amendment, LostReply>();
  private readonly amending = new Set<Promise<unknown>>();

  constructor({ client, namespace, clock, mostCharges, gather }: RemoteStoreSettings) {
    const shared = getOrAdd(sharedByClient, client, () => ({ names: new Map(), waitClocks: new Map() }));
    this.names = getOrAdd(shared.names, namespace, () => new Set());
    this.waitClocks = shared.waitClocks;
    this.clock = clock;
    this.mostCharges = mostCharges;
    this.dispatcher = new Dispatcher(mostCharges, (hashSlot) => this.nodeOf(hashSlot), gather);
    this.refusals = new RefusalCache(clock);
  }

  protected abstract keyOf(target: Target): string;
  /** Keys of one hash slot can be changed in one atomic step. A store on one server has one. */
  protected abstract hashSlotOf(key: string): number;
  /** The name of the server that holds the hash slot. */
  protected abstract nodeNameOf(hashSlot: number): string;
  protected abstract createNode(context: NodeContext): RemoteNode;
  protected abstract listBlocks(timeout: Timeout): Pages<StoredBlock>;
  /** `expiredToo` asks also for the state that has expired, and has yet to be deleted. */
  protected abstract listKeys(timeout: Timeout, expiredToo: boolean): Pages<StoredKey>;
  /** What to do about a failure, if its cause is known. */
  protected abstract adviceOn(cause: Error): string | undefined;

  /** Hears that the store has started a block under this key. */
  protected noteBlock?(key: string, blockedMs: number): void;

  open(notify: Notify): () => Promise<void> {
    this.health.users.add(notify);
    return async () => {
      // The caller may close its client next, and refunds should get there first.
      await Promise.allSettled(this.amending);
      this.health.users.delete(notify);
      if (this.health.users.size > 0) return;
      for (const { breaker } of this.nodes.values()) breaker.reset();
      this.health.forget();
      this.pending.clear();
    };
  }

  /** `onAnswers` hears of every call but one that a remembered refusal answers. */
  decide(
    charges: readonly Charge[],
    mode: Mode,
    timeout: Timeout,
    onAnswers?: (answers: Answers) => void,
  ): MaybePromise<Answers> {
    const keys = new Array<string>(charges.length);
    for (let i = 0; i < keys.length; i++) keys[i] = this.keyOf(charges[i]!);
    const known = mode === 'consume' ? this.refusals.recall(charges, keys) : undefined;
    if (known !== undefined) return known;
    const atMs = this.now();
    const askedMs = mode === 'consume' ? platform.clock.nowMs() : undefined;
    return new Promise((resolve) => {
      this.route(charges, keys, mode, timeout, atMs, (answers) => {
        if (mode !== 'peek') this.refusals.note(charges, keys, answers, askedMs, atMs);
        if (mode === 'consume') this.noteNewBlocks(charges, keys, answers);
        onAnswers?.(answers);
        resolve(answers);
      });
    });
  }

  /** `onEnd` hears of each amendment. One that failed has no result. */
  amend(
    amendments: readonly Amendment[],
    timeout: Timeout,
    onEnd?: (amendment: Amendment, result?: AmendResult) => void,
  ): Promise<AmendResult[]> {
    const amendOne = (amendment: Amendment): Promise<AmendResult> =>
      new Promise((resolve, reject) =>
        this.sendAmendment({ amendment, timeout }, (outcome) => {
          onEnd?.(amendment, 'error' in outcome ? undefined : outcome);
          if ('error' in outcome) reject(this.unavailable(outcome.error));
          else resolve(outcome);
        }),
      );
    const amended = Promise.all(amendments.map(amendOne)).finally(() => this.amending.delete(amended));
    this.amending.add(amended);
    return amended;
  }

  takeLostReply(change: Charge | Amendment): LostReply | undefined {
    const lostReply = this.lostReplies.get(change);
    this.lostReplies.delete(change);
    return lostReply;
  }

  blocked(rules: readonly StoreRule[], timeout: Timeout): Promise<BlockedKey[]> {
    return blocksUnder(rules, this.explained(this.listBlocks(timeout)));
  }

  /** Every key that has state, under any rule, markers included. */
  storedKeys(timeout: Timeout): Pages<StoredKey> {
    return this.explained(this.listKeys(timeout, false));
  }

  /** `onEnd` hears of each key's reset. */
  async forget(
    rules: readonly StoreRule[],
    timeout: Timeout,
    onEnd?: (amendment: Amendment) => void,
  ): Promise<void> {
    // A settlement that is on its way may make a key that the listing would miss.
    await Promise.allSettled(this.amending);
    const ruleOf = ruleFinder(rules);
    const resets: Amendment[] = [];
    // Expired keys too, because the next test may set its clock back.
    for await (const page of this.explained(this.listKeys(timeout, true)))
      for (const stored of page.filter(ruleOf))
        resets.push({ action: 'reset', charge: { rule: ruleOf(stored)!, key: stored.key }, amount: 0 });
    for (let at = 0; at < resets.length; at += this.mostCharges)
      await this.amend(resets.slice(at, at + this.mostCharges), timeout, onEnd);
    this.refusals.clear();
  }

  stats(): Stats {
    return { store: this.kind, healthy: this.health.healthy, keys: 0, evictions: 0 };
  }

  /** The injected clock's time, if there is one. */
  now(): number | undefined {
    return this.clock && Math.floor(this.clock());
  }

  /** The error that users see for a failed call. */
  unavailable(cause: Error): RateLimiterError {
    const advice = this.adviceOn(cause);
    const reason = reasonOf(cause);
    const message = advice === undefined ? reason : `${reason.replace(/\.?$/, '.')} ${advice}`;
    return new RateLimiterError('STORE_UNAVAILABLE', message, { cause });
  }

  protected nodeOf(hashSlot: number): RemoteNode {
    const name = this.nodeNameOf(hashSlot);
    return this.nodes.get(name) ?? this.addNode(name);
  }

  private addNode(name: string): RemoteNode {
    const waitClock = getOrAdd(this.waitClocks, name, () => new WaitClock());
    const node = this.createNode({ name, health: this.health, waitClock, onReachable: () => this.resend() });
    this.nodes.set(name, node);
    return node;
  }

  private async *explained<T>(pages: Pages<T>): Pages<T> {
    try {
      yield* pages;
    } catch (error) {
      throw this.unavailable(toError(error));
    }
  }

  private route(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    timeout: Timeout,
    atMs: number | undefined,
    done: (answers: Answers) => void,
  ): void {
    const hashSlot = this.hashSlotOf(keys[0]!);
    if (keys.length > 1 && keys.some((key) => this.hashSlotOf(key) !== hashSlot))
      return void this.acrossHashSlots(charges, keys, mode, timeout, atMs).then(done);
    const call = new DecideCall(charges, keys, mode, atMs, (outcome) => {
      if (Array.isArray(outcome)) done(outcome);
      else if (outcome.notRun === 'mixed') this.route(charges, keys, mode, timeout, atMs, done);
      else done(this.unanswered(charges, outcome));
    });
    this.dispatcher.submit(call, hashSlot, timeout);
  }

  private acrossHashSlots(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    timeout: Timeout,
    atMs: number | undefined,
  ): Promise<Answers> {
    const hashSlots = keys.map((key) => this.hashSlotOf(key));
    return decideAcrossHashSlots(charges, hashSlots, mode, timeout, {
      decide: (group, groupMode, within) => {
        const pick = <T>(all: readonly T[]): T[] => group.map((i) => all[i]!);
        return new Promise((done) => this.route(pick(charges), pick(keys), groupMode, within, atMs, done));
      },
      refund: (amendments) => void this.amend(amendments, timeout).catch(() => undefined),
      waitClockOf: (hashSlot) => this.nodeOf(hashSlot).waitClock,
    });
  }

  /** A block with all its time left has just begun. */
  private noteNewBlocks(charges: readonly Charge[], keys: readonly string[], answers: Answers): void {
    for (let i = 0; i < charges.length; i++) {
      const { blockMs } = charges[i]!.rule;
      if (blockMs > 0 && answers[i]?.blockedMs === blockMs) this.noteBlock?.(keys[i]!, blockMs);
    }
  }

  private unanswered(charges: readonly Charge[], failure: CallFailure): Answers {
    this.noteLost(charges, failure);
    if (failure.notRun === 'unsent') this.pending.noteUnsent(charges);
    const answers = charges.map(() => undefined);
    return failure.error instanceof ContentionError
      ? Object.assign(answers, { contended: true as const })
      : answers;
  }

  private noteLost(changes: readonly (Charge | Amendment)[], { recall }: CallFailure): void {
    if (recall !== undefined)
      changes.forEach((change, i) => this.lostReplies.set(change, async () => (await recall())[i]));
  }

  private sendAmendment(sending: PendingAmendment, done?: AmendCall['done']): void {
    const { amendment, timeout } = sending;
    const key = this.keyOf(amendment.charge);
    const keys = [key] as const;
    const onOutcome: AmendCall['done'] = (outcome) => {
      // Again, for refusals that were on their way.
      this.refusals.forget(keys);
      if (!('error' in outcome)) {
        if (outcome.blockedMs > 0) this.noteBlock?.(key, outcome.blockedMs);
      } else if (outcome.notRun === 'mixed') return this.sendAmendment(sending, done);
      else this.keep(sending, outcome);
      done?.(outcome);
    };
    this.refusals.forget(keys);
    this.dispatcher.submit(
      { amendment, keys, atMs: this.now(), done: onOutcome },
      this.hashSlotOf(key),
      timeout,
    );
  }

  private keep(failed: PendingAmendment, failure: CallFailure): void {
    this.noteLost([failed.amendment], failure);
    this.pending.keep(failed, failure.error);
    // Contention is no outage, so no recovery will send it again.
    if (failure.error instanceof ContentionError && this.health.users.size > 0) this.resend();
  }

  private resend(): void {
    const reaches = (target: Target): boolean => this.dispatcher.reaches(this.hashSlotOf(this.keyOf(target)));
    for (const pending of this.pending.take(reaches)) this.sendAmendment(pending);
  }
}
