import { performance } from 'node:perf_hooks';
import {
  type Amendment,
  type Answers,
  type BlockedKey,
  type Charge,
  type Documents,
  type LostReply,
  type MaybePromise,
  type Mode,
  type Notify,
  RateLimiterError,
  type Stats,
  type StoreContract,
  type StoreRule,
  type Target,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { decideAcrossSlots } from './across-slots';
import type { Backend, CallBatch, NotRun } from './backend';
import { ContentionError } from './contention';
import { Dispatcher } from './dispatcher';
import { Health } from './health';
import type { NodeContext, RemoteNode } from './node';
import { PendingAmendments } from './pending-amendments';
import type { Recall } from './recall';
import { RefusalCache } from './refusal-cache';
import { blocksUnder, type Pages, ruleFinder, type StoredBlock, type StoredKey } from './stored-keys';
import { waitClocksOf } from './wait-clock';

/** Stores on one client and namespace share counters, so they share the names that are taken. */
const namesByClient = new WeakMap<object, Map<string, Set<string>>>();

function namesOn(client: object, namespace: string): Set<string> {
  const byNamespace = namesByClient.get(client) ?? new Map<string, Set<string>>();
  namesByClient.set(client, byNamespace.set(namespace, byNamespace.get(namespace) ?? new Set()));
  return byNamespace.get(namespace)!;
}

/**
 * What every store outside this process needs: batching, a breaker for each server, a cache of refusals, and a second
 * try for some amendments. A subclass says how to reach its servers.
 */
export abstract class RemoteStore<Batch extends CallBatch> implements StoreContract, Backend<Batch> {
  abstract readonly kind: string;
  abstract readonly mostCharges: number;
  abstract readonly documents: Documents;
  readonly remote = true;
  readonly names: Set<string>;
  readonly health = new Health((cause) => this.unavailable(cause));
  readonly dispatcher: Dispatcher<Batch>;
  protected readonly waitClockOf: NodeContext['waitClockOf'];
  private readonly refusals: RefusalCache;
  private readonly pending = new PendingAmendments(() => this.now() ?? performance.now());
  private readonly lostReplies = new WeakMap<Charge | Amendment, LostReply>();
  private readonly amending = new Set<Promise<unknown>>();

  /** `client` is the user's connection, and `namespace` the store's prefix or table on it. */
  constructor(
    client: object,
    namespace: string,
    readonly clock: (() => number) | undefined,
  ) {
    this.names = namesOn(client, namespace);
    this.waitClockOf = waitClocksOf(client);
    this.dispatcher = new Dispatcher(this, {
      health: this.health,
      waitClockOf: this.waitClockOf,
      onReachable: (): void => this.resend(),
    });
    this.refusals = new RefusalCache(clock);
  }

  abstract keyOf(target: Target): string;
  abstract slotOf(key: string): number;
  abstract nodeOf(slot: number): string;
  abstract createBatch(slot: number, timeout: Timeout): Batch;
  abstract createNode(name: string, context: NodeContext): RemoteNode<Batch>;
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
      this.dispatcher.stopProbing();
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
    const askedMs = mode === 'consume' ? performance.now() : 0;
    return new Promise((resolve) => {
      this.route(charges, keys, mode, timeout, atMs, (answers) => {
        if (mode !== 'peek') this.refusals.note(charges, keys, answers, askedMs, atMs);
        if (mode === 'consume') this.noteNewBlocks(charges, keys, answers);
        onAnswers?.(answers);
        resolve(answers);
      });
    });
  }

  /** `onEnd` hears of each amendment. One that failed has no `blockedMs`. */
  amend(
    amendments: readonly Amendment[],
    timeout: Timeout,
    onEnd?: (amendment: Amendment, blockedMs?: number) => void,
  ): Promise<number[]> {
    const atMs = this.now();
    const amended = Promise.all(
      amendments.map(
        (amendment) =>
          new Promise<number>((resolve, reject) => {
            const key = this.keyOf(amendment.charge);
            this.sendAmendment(amendment, key, timeout, atMs, (result) => {
              onEnd?.(amendment, typeof result === 'number' ? result : undefined);
              if (typeof result === 'number') return resolve(result);
              this.keep(amendment, result, key, timeout);
              reject(this.unavailable(result));
            });
          }),
      ),
    ).finally(() => this.amending.delete(amended));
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
    // A host with several addresses fails with an AggregateError, which has a code but no message.
    const reason = cause.message || String((cause as NodeJS.ErrnoException).code);
    const message = advice === undefined ? reason : `${reason.replace(/\.?$/, '.')} ${advice}`;
    return new RateLimiterError('STORE_UNAVAILABLE', message, { cause });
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
    const slot = this.slotOf(keys[0]!);
    if (keys.length > 1 && keys.some((key) => this.slotOf(key) !== slot))
      return void this.acrossSlots(charges, keys, mode, timeout, atMs).then(done);
    const batch = this.dispatcher.batchFor(slot, timeout);
    decideIn(batch, charges, keys, mode, atMs, (answers, recall) => {
      if (recall !== undefined) this.noteLost(charges, recall);
      if (answers[0] === undefined && this.noteFailure(batch, charges) === 'mixed')
        this.route(charges, keys, mode, timeout, atMs, done);
      else done(answers);
    });
  }

  private acrossSlots(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    timeout: Timeout,
    atMs: number | undefined,
  ): Promise<Answers> {
    const slots = keys.map((key) => this.slotOf(key));
    return decideAcrossSlots(charges, slots, mode, timeout, {
      decide: (group, groupMode, within) =>
        new Promise((answer) => {
          const pick = <T>(all: readonly T[]): T[] => group.map((i) => all[i]!);
          const batch = this.dispatcher.batchFor(pick(slots)[0]!, within);
          decideIn(batch, pick(charges), pick(keys), groupMode, atMs, (answers, recall) => {
            if (recall !== undefined) this.noteLost(pick(charges), recall);
            if (answers[0] === undefined && groupMode !== 'peek') this.noteFailure(batch, pick(charges));
            answer(answers);
          });
        }),
      refund: (amendments) => void this.amend(amendments, timeout).catch(() => undefined),
      stopwatch: () => this.dispatcher.stopwatch(slots),
    });
  }

  /** A block with all its time left has just begun. */
  private noteNewBlocks(charges: readonly Charge[], keys: readonly string[], answers: Answers): void {
    for (let i = 0; i < charges.length; i++) {
      const { blockMs } = charges[i]!.rule;
      if (blockMs > 0 && answers[i]?.blockedMs === blockMs) this.noteBlock?.(keys[i]!, blockMs);
    }
  }

  /** Notes charges that never left this process, and answers why their batch did not run, if that is known. */
  private noteFailure(batch: CallBatch | Error, charges: readonly Charge[]): NotRun | undefined {
    const reason = 'decide' in batch ? batch.notRun : 'unsent';
    if (reason === 'unsent') this.pending.noteUnsent(charges);
    return reason;
  }

  private noteLost(changes: readonly (Charge | Amendment)[], recall: Recall): void {
    changes.forEach((change, i) => this.lostReplies.set(change, async () => (await recall())[i]));
  }

  private sendAmendment(
    amendment: Amendment,
    key: string,
    timeout: Timeout,
    atMs: number | undefined,
    done: (blockedMs: number | Error) => void,
  ): void {
    this.refusals.forget([key]);
    const batch: CallBatch | Error = this.dispatcher.batchFor(this.slotOf(key), timeout);
    if (!('amend' in batch)) return done(batch);
    batch.amend(amendment, key, atMs, (result, recall) => {
      if (recall !== undefined) this.noteLost([amendment], recall);
      if (typeof result !== 'number' && batch.notRun === 'mixed')
        return this.sendAmendment(amendment, key, timeout, atMs, done);
      // Again, for refusals that were on their way.
      this.refusals.forget([key]);
      if (typeof result === 'number' && result > 0) this.noteBlock?.(key, result);
      done(result);
    });
  }

  private keep(...failed: Parameters<PendingAmendments['keep']>): void {
    this.pending.keep(...failed);
    // Contention is no outage, so no recovery will send it again.
    if (failed[1] instanceof ContentionError && this.health.users.size > 0) this.resend();
  }

  private resend(): void {
    const reaches = (key: string): boolean => this.dispatcher.reaches(this.slotOf(key));
    for (const { amendment, key, timeout, endMs } of this.pending.take(reaches)) {
      this.sendAmendment(amendment, key, timeout, this.now(), (result) => {
        if (typeof result !== 'number') this.keep(amendment, result, key, timeout, endMs);
      });
    }
  }
}

function decideIn(
  batch: CallBatch | Error,
  charges: readonly Charge[],
  keys: readonly string[],
  mode: Mode,
  atMs: number | undefined,
  done: (answers: Answers, recall?: Recall) => void,
): void {
  if ('decide' in batch) batch.decide(charges, keys, mode, atMs, done);
  else done(charges.map(() => undefined));
}
