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
import { listBlocked } from './blocked';
import { type Connection, connectionOver } from './connection';
import { Dispatcher } from './dispatcher';
import { Health, unavailable } from './health';
import { Layout } from './layout';
import { Refusals } from './refusals';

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
  readonly connection: Connection;
  readonly layout: Layout;
  readonly health: Health;
  readonly dispatcher: Dispatcher;
  private readonly refusals: Refusals;
  private readonly amending = new Set<Promise<unknown>>();

  constructor(
    client: object,
    prefix: string,
    readonly clock: (() => number) | undefined,
  ) {
    this.names = namesOn(client, prefix);
    this.connection = connectionOver(client);
    this.layout = new Layout(prefix);
    this.health = new Health(this.connection);
    this.dispatcher = new Dispatcher(this.connection, this.layout, this.health);
    this.refusals = new Refusals(clock);
  }

  open(notify: Notify): () => Promise<void> {
    this.health.users.add(notify);
    return async () => {
      // The caller may close its client next, and give-backs should get there first.
      await Promise.allSettled(this.amending);
      this.health.users.delete(notify);
      if (this.health.users.size === 0) this.dispatcher.rest();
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
    const slot = this.connection.slotOf(keys[0]!);
    return new Promise((resolve) => {
      const done = (answers: Answers): void => {
        if (mode !== 'peek') this.refusals.note(charges, keys, answers, askedMs, atMs);
        onAnswers?.(answers);
        resolve(answers);
      };
      if (keys.length === 1 || keys.every((key) => this.connection.slotOf(key) === slot)) {
        this.enqueue(charges, keys, slot, mode, timeoutMs, atMs, done);
      } else void this.acrossSlots(charges, keys, mode, timeoutMs, atMs).then(done);
    });
  }

  /** `onEnd` hears of each amendment, also of one that failed. */
  amend(
    amendments: readonly Amendment[],
    timeoutMs: number,
    onEnd?: (amendment: Amendment, blockedMs: number) => void,
  ): Promise<number[]> {
    const atMs = this.now();
    const keys = amendments.map(({ charge }) => this.layout.keyOf(charge));
    this.refusals.forget(keys);
    const amended = Promise.all(
      amendments.map(
        (amendment, i) =>
          new Promise<number>((resolve, reject) => {
            const done = (result: number | Error): void => {
              // Again, for refusals that were on their way.
              this.refusals.forget([keys[i]!]);
              onEnd?.(amendment, typeof result === 'number' ? result : 0);
              if (typeof result === 'number') resolve(result);
              else reject(unavailable(result));
            };
            const batch = this.dispatcher.batchFor(this.connection.slotOf(keys[i]!), timeoutMs);
            if ('amend' in batch) batch.amend(amendment, keys[i]!, atMs, done);
            else done(batch);
          }),
      ),
    ).finally(() => this.amending.delete(amended));
    this.amending.add(amended);
    return amended;
  }

  async blocked(counters: readonly Counter[], timeoutMs: number): Promise<BlockedKey[]> {
    try {
      if (this.health.connectionState() === 'down') throw new Error('The Redis client is not connected.');
      return await listBlocked(this.connection, this.layout, counters, timeoutMs, this.now());
    } catch (error) {
      throw unavailable(toError(error));
    }
  }

  stats(): Stats {
    return { store: this.kind, healthy: this.health.healthy, keys: 0, evictions: 0 };
  }

  /** The injected clock's time, if there is one. */
  now(): number | undefined {
    return this.clock && Math.floor(this.clock());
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
          this.enqueue(pick(charges), pick(keys), pick(slots)[0]!, groupMode, withinMs, atMs, answer);
        }),
      giveBack: (amendments) => void this.amend(amendments, timeoutMs).catch(() => undefined),
    });
  }

  private enqueue(
    charges: readonly Charge[],
    keys: readonly string[],
    slot: number,
    mode: Mode,
    timeoutMs: number,
    atMs: number | undefined,
    done: (answers: Answers) => void,
  ): void {
    const batch = this.dispatcher.batchFor(slot, timeoutMs);
    if ('decide' in batch) batch.decide(charges, keys, mode, atMs, done);
    else done(charges.map(() => undefined));
  }
}
