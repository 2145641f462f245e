import { performance } from 'node:perf_hooks';
import {
  type Amendment,
  type BlockedKey,
  type Charge,
  type Counter,
  type MaybePromise,
  type Mode,
  type Notify,
  type Stats,
  type StoreContract,
  toError,
} from 'rate-limiter-core/internal';
import { type Answers, decideAcrossSlots } from './across-slots';
import { unavailable } from './advice';
import type { Batch } from './batch';
import { BlockScan } from './blocked';
import { clientWarning } from './client-support';
import { connectionOver } from './connection';
import { Dispatcher } from './dispatcher';
import { Health } from './health';
import { Layout } from './layout';
import { PendingReleases } from './pending-releases';
import { Refusals } from './refusals';
import type { NotRun } from './shard';
import { type ShardedConnection, withSharding } from './sharding';
import { waitClocksOf } from './wait-clock';

/** Stores on one client and prefix share counters, so they share the names that are taken. */
const namesByClient = new WeakMap<object, Map<string, Set<string>>>();

function namesOn(client: object, prefix: string): Set<string> {
  const byPrefix = namesByClient.get(client) ?? new Map<string, Set<string>>();
  namesByClient.set(client, byPrefix.set(prefix, byPrefix.get(prefix) ?? new Set()));
  return byPrefix.get(prefix)!;
}

export class RedisStore implements StoreContract {
  readonly kind = 'redis';
  readonly names: Set<string>;
  readonly connection: ShardedConnection;
  readonly layout: Layout;
  readonly health: Health;
  readonly dispatcher: Dispatcher;
  /** The failed batches that are known not to have run. */
  readonly notRun = new WeakMap<Batch, NotRun>();
  private readonly refusals: Refusals;
  private readonly releases = new PendingReleases(() => this.now() ?? performance.now());
  private readonly amending = new Set<Promise<unknown>>();

  constructor(
    private readonly client: object,
    prefix: string,
    readonly clock: (() => number) | undefined,
    sharded: boolean,
  ) {
    this.names = namesOn(client, prefix);
    this.connection = withSharding(connectionOver(client), sharded);
    this.layout = new Layout(prefix);
    this.health = new Health(this.connection, client);
    this.dispatcher = new Dispatcher({
      connection: this.connection,
      layout: this.layout,
      health: this.health,
      notRun: this.notRun,
      waitClockOf: waitClocksOf(client),
      onReachable: (): void => this.resendReleases(),
    });
    this.refusals = new Refusals(clock);
  }

  open(notify: Notify): () => Promise<void> {
    this.health.users.add(notify);
    const warning = clientWarning(this.client);
    // Not at once, because the limiter that is being created has no listeners yet.
    if (warning !== undefined) queueMicrotask(() => notify('warning', warning));
    return async () => {
      // The caller may close its client next, and give-backs should get there first.
      await Promise.allSettled(this.amending);
      this.health.users.delete(notify);
      if (this.health.users.size > 0) return;
      this.dispatcher.rest();
      this.releases.clear();
    };
  }

  /** `onAnswers` hears of every call but one that a remembered refusal answers. */
  decide(
    charges: readonly Charge[],
    mode: Mode,
    timeoutMs: number,
    onAnswers?: (answers: Answers) => void,
  ): MaybePromise<Answers> {
    const keys = charges.map((charge) => this.layout.keyOf(charge));
    const known = mode === 'consume' ? this.refusals.recall(charges, keys) : undefined;
    if (known !== undefined) return known;
    const atMs = this.now();
    const askedMs = mode === 'consume' ? performance.now() : 0;
    return new Promise((resolve) => {
      this.route(charges, keys, mode, timeoutMs, atMs, (answers) => {
        if (mode !== 'peek') this.refusals.note(charges, keys, answers, askedMs, atMs);
        onAnswers?.(answers);
        resolve(answers);
      });
    });
  }

  /** `onEnd` hears of each amendment, also of one that failed. */
  amend(
    amendments: readonly Amendment[],
    timeoutMs: number,
    onEnd?: (amendment: Amendment, blockedMs: number) => void,
  ): Promise<number[]> {
    const atMs = this.now();
    const amended = Promise.all(
      amendments.map(
        (amendment) =>
          new Promise<number>((resolve, reject) => {
            const key = this.layout.keyOf(amendment.charge);
            this.sendAmendment(amendment, key, timeoutMs, atMs, (result) => {
              onEnd?.(amendment, typeof result === 'number' ? result : 0);
              if (typeof result === 'number') return resolve(result);
              this.releases.keep(amendment, key, timeoutMs);
              reject(unavailable(result, this.client));
            });
          }),
      ),
    ).finally(() => this.amending.delete(amended));
    this.amending.add(amended);
    return amended;
  }

  async blocked(counters: readonly Counter[], timeoutMs: number): Promise<BlockedKey[]> {
    try {
      if (this.health.connectionState() === 'down') throw new Error('The Redis client is not connected.');
      const clocks = waitClocksOf(this.client);
      return await new BlockScan(
        this.connection,
        this.layout,
        clocks,
        counters,
        timeoutMs,
        this.now(),
      ).list();
    } catch (error) {
      throw unavailable(toError(error), this.client);
    }
  }

  stats(): Stats {
    return { store: this.kind, healthy: this.health.healthy, keys: 0, evictions: 0 };
  }

  /** The injected clock's time, if there is one. */
  now(): number | undefined {
    return this.clock && Math.floor(this.clock());
  }

  private route(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    timeoutMs: number,
    atMs: number | undefined,
    done: (answers: Answers) => void,
  ): void {
    const slot = this.connection.slotOf(keys[0]!);
    if (keys.length > 1 && keys.some((key) => this.connection.slotOf(key) !== slot))
      return void this.acrossSlots(charges, keys, mode, timeoutMs, atMs).then(done);
    const batch = this.dispatcher.batchFor(slot, timeoutMs);
    decideIn(batch, charges, keys, mode, atMs, (answers) => {
      if (answers[0] === undefined && this.noteFailure(batch, charges) === 'mixed')
        this.route(charges, keys, mode, timeoutMs, atMs, done);
      else done(answers);
    });
  }

  private acrossSlots(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    timeoutMs: number,
    atMs: number | undefined,
  ): Promise<Answers> {
    const slots = keys.map(this.connection.slotOf);
    return decideAcrossSlots(charges, slots, mode, timeoutMs, {
      decide: (group, groupMode, withinMs) =>
        new Promise((answer) => {
          const pick = <T>(all: readonly T[]): T[] => group.map((i) => all[i]!);
          const batch = this.dispatcher.batchFor(pick(slots)[0]!, withinMs);
          decideIn(batch, pick(charges), pick(keys), groupMode, atMs, (answers) => {
            if (answers[0] === undefined && groupMode !== 'peek') this.noteFailure(batch, pick(charges));
            answer(answers);
          });
        }),
      giveBack: (amendments) => void this.amend(amendments, timeoutMs).catch(() => undefined),
      stopwatch: () => this.dispatcher.stopwatch(slots),
    });
  }

  /** Notes charges that never left this process, and answers why their batch did not run, if that is known. */
  private noteFailure(batch: Batch | Error, charges: readonly Charge[]): NotRun | undefined {
    const reason = 'decide' in batch ? this.notRun.get(batch) : 'unsent';
    if (reason === 'unsent') this.releases.noteUnsent(charges);
    return reason;
  }

  private sendAmendment(
    amendment: Amendment,
    key: string,
    timeoutMs: number,
    atMs: number | undefined,
    done: (blockedMs: number | Error) => void,
  ): void {
    this.refusals.forget([key]);
    const batch = this.dispatcher.batchFor(this.connection.slotOf(key), timeoutMs);
    if (!('amend' in batch)) return done(batch);
    batch.amend(amendment, key, atMs, (result) => {
      if (typeof result !== 'number' && this.notRun.get(batch) === 'mixed')
        return this.sendAmendment(amendment, key, timeoutMs, atMs, done);
      // Again, for refusals that were on their way.
      this.refusals.forget([key]);
      done(result);
    });
  }

  private resendReleases(): void {
    const reaches = (key: string): boolean => this.dispatcher.reaches(this.connection.slotOf(key));
    for (const { amendment, key, timeoutMs, endMs } of this.releases.take(reaches)) {
      this.sendAmendment(amendment, key, timeoutMs, this.now(), (result) => {
        if (typeof result !== 'number') this.releases.keep(amendment, key, timeoutMs, endMs);
      });
    }
  }
}

function decideIn(
  batch: Batch | Error,
  charges: readonly Charge[],
  keys: readonly string[],
  mode: Mode,
  atMs: number | undefined,
  done: (answers: Answers) => void,
): void {
  if ('decide' in batch) batch.decide(charges, keys, mode, atMs, done);
  else done(charges.map(() => undefined));
}
