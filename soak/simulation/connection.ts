import type { StoreBackend } from '../../packages/store/src/rows/backend';
import type { Random } from '../random';
import type { Database, Transaction } from './database';
import type { Host } from './event-loop';
import type { World } from './world';

/** The share of messages that break. It is low, so that a call often gets through just after one has failed. */
const FLAKY_PERCENT = 12;

/** One call's messages. Each runs its callback at the other end, unless a fault gets in the way. */
interface Exchange<T> {
  readonly toDatabase: (callback: () => void) => void;
  readonly toProcess: (callback: () => void, isCommitReply?: boolean) => void;
  readonly answer: (value: T, isCommitReply?: boolean) => void;
}

/** One process's backend: the database, behind a network with faults. */
export class Connection implements StoreBackend {
  readonly name = 'Simulated';
  isClosed = false;
  private readonly random: Random;

  constructor(
    private readonly world: World,
    private readonly database: Database,
    private readonly process: number,
    private readonly host: Host,
  ) {
    this.random = world.random(`network ${process}`);
  }

  transact(
    ...[ids, change, { signal, readOnly }]: Parameters<StoreBackend['transact']>
  ): Promise<'done' | 'conflict'> {
    const { database, world } = this;
    const transaction: Transaction = { process: this.process, ids };
    const rollBack = (): void => database.end(transaction);
    return this.call(signal, rollBack, ({ toDatabase, toProcess, answer }) => {
      const finish = (rows: ReturnType<typeof change>): void => {
        // As a deadlock or a failure to serialize would.
        if (rows.length > 0 && this.random.chance(world.history.setup.conflictPercent)) rollBack();
        const result = rows.length > 0 ? database.commit(transaction, rows) : 'done';
        rollBack();
        if (result === 'conflict') world.count('conflicts');
        answer(result, rows.length > 0);
      };
      database.begin(transaction, readOnly, (rows, nowMs) =>
        toProcess(() => {
          const changed = change(rows, nowMs);
          if (readOnly && changed.length > 0) throw new Error('A read-only transaction cannot write.');
          toDatabase(() => finish(changed));
        }),
      );
    });
  }

  list({ afterId, limit, signal }: Parameters<StoreBackend['list']>[0]): ReturnType<StoreBackend['list']> {
    return this.call(signal, undefined, ({ answer }) => answer(this.database.list(afterId, limit)));
  }

  deleteExpired({ limit, signal }: { limit: number; signal: AbortSignal }): Promise<number> {
    return this.call(signal, undefined, ({ answer }) => answer(this.database.deleteExpired(limit)));
  }

  /** `serve` runs on the database. So does `onBroken`, some time after the process has given the call up. */
  private call<T>(
    signal: AbortSignal,
    onBroken: (() => void) | undefined,
    serve: (exchange: Exchange<T>) => void,
  ): Promise<T> {
    const { database, host, world } = this;
    return new Promise((resolve, reject) => {
      let isBroken = false;
      const fail = (error: unknown): void => {
        isBroken = true;
        signal.removeEventListener('abort', onAbort);
        if (onBroken) this.send(database, false, onBroken, onBroken);
        reject(error as Error);
      };
      const onAbort = (): void => fail(signal.reason);
      const onReset = (): void =>
        void world.loop.on(host, 1, () => fail(new Error('The connection was reset.')));
      const toDatabase = (callback: () => void): void => this.send(database, false, callback, onReset);
      const toProcess = (callback: () => void, isCommitReply = false): void => {
        const receive = (): void => {
          try {
            if (!isBroken) callback();
          } catch (error) {
            fail(error);
          }
        };
        this.send(host, isCommitReply, receive, onReset);
      };
      const answer = (value: T, isCommitReply?: boolean): void =>
        toProcess(() => {
          signal.removeEventListener('abort', onAbort);
          resolve(value);
        }, isCommitReply);
      if (world.history.setup.heedsSignal) signal.addEventListener('abort', onAbort);
      toDatabase(() => serve({ toDatabase, toProcess, answer }));
    });
  }

  private send(to: Host, isCommitReply: boolean, deliver: () => void, onReset: () => void): void {
    const { random, world } = this;
    const nowMs = world.loop.nowMs();
    let delayMs = random.between(1, world.history.setup.latencyMs);
    if (this.isClosed) return onReset();
    for (const { kind, process, fromMs, toMs } of world.history.faults) {
      if (process !== this.process || nowMs < fromMs || nowMs >= toMs) continue;
      if (kind === 'refused' || (kind === 'flaky' && random.chance(FLAKY_PERCENT))) return onReset();
      if (kind === 'delay') delayMs += random.between(0, 300);
      // A message is sent again until the partition ends, so a commit can arrive long after it was given up.
      else if (kind === 'partition') delayMs += toMs - nowMs;
      else if (kind === 'lost-replies' && isCommitReply && random.chance(60)) {
        world.count('lost replies');
        world.log(process, () => 'loses the reply to a commit');
        return random.chance(80) ? onReset() : undefined;
      }
    }
    world.loop.on(to, delayMs, deliver);
  }
}
