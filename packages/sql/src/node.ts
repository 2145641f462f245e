import { performance } from 'node:perf_hooks';
import { DEFAULT_TIMEOUT, type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import {
  ContentionError,
  Deadline,
  type NodeContext,
  RemoteNode,
  sharedQuestion,
  StoreClock,
  TimeoutError,
} from 'rate-limiter-store';
import { SqlBatch } from './batch';
import {
  type Attempt,
  type Changes,
  type Driver,
  LOCKED,
  type Reading,
  type Tried,
  TRY_AGAIN,
} from './driver';
import { Lane } from './lane';
import { type LockQueue, LockQueues } from './lock-queues';
import { Round } from './round';
import { isOpen, WaitingBatch } from './waiting';

const PING_AFTER_MS = 30;

/**
 * The main lane passes over rows that are locked, and the calls that need those queue for them in lanes of their own.
 * A wait for a lock is as silent as a frozen server, so meanwhile the main lane keeps asking for signs of life.
 */
export class SqlNode extends RemoteNode<SqlBatch> {
  private readonly clock = new StoreClock(() => performance.now());
  private readonly main: Lane;
  private readonly queues: LockQueues;
  /** By `performance.now`: the last reply, and the last that was `LOCKED`. */
  private repliedAtMs = -Infinity;
  private lockedAtMs = -Infinity;
  private readonly progress: Attempt['progress'] = {
    noteReply: () => {
      this.repliedAtMs = performance.now();
      this.waitClock.noteReply();
    },
    excuseSilence: () => this.waitClock.excuseSilence(),
  };
  /** Whatever a queue waits for, the main lane can still hear from the server. */
  private readonly queueProgress: Attempt['progress'] = {
    ...this.progress,
    excuseSilence: () => () => undefined,
  };

  constructor(
    private readonly driver: Driver,
    context: NodeContext,
    private readonly onWrite: (rows: number) => void,
  ) {
    super('', context);
    const { mostCharges } = driver;
    this.main = new Lane({
      mostCharges,
      transact: async (batches, signal): Promise<void> => {
        this.queues.divert(batches);
        if (batches.length > 0) await this.transact(batches, signal);
      },
    });
    this.queues = new LockQueues({
      mostCharges,
      transact: (batches, signal, queue): Promise<void> => this.transact(batches, signal, queue),
      retry: (batches): void => batches.forEach((waiting) => this.main.add(waiting)),
      onTick: (): void => this.pingIfQuiet(),
    });
  }

  send(batches: readonly SqlBatch[], onEnd?: () => void): void {
    for (const batch of batches) {
      batch.notRun = 'unsent';
      this.main.add(new WaitingBatch(batch, this.waitClock, this.onMiss, onEnd));
    }
  }

  /** Runs a call that is no decision between two transactions. Its failure is no outage. */
  call<T>(timeout: Timeout, attempt: (options: Attempt) => Tried<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      let locked = false;
      const deadline: Deadline = new Deadline(timeout, this.waitClock, (limitMs) => {
        const silent = deadline.totalLeftMs > 0;
        // The next call has to connect anew, and must not take a frozen server for one that is slow to connect.
        if (silent) this.waitClock.suspect();
        reject(new (locked && !silent ? ContentionError : TimeoutError)(this.driver.name, limitMs));
        this.main.abortIfUnwanted();
      });
      const run = async (signal: AbortSignal): Promise<boolean> => {
        try {
          const result = await attempt({ signal, timeout, progress: this.progress });
          locked = this.noteLock(result);
          if (result === TRY_AGAIN || result === LOCKED) return true;
          resolve(result);
        } catch (error) {
          reject(toError(error));
        }
        deadline.close();
        return false;
      };
      this.main.addTask({ deadline, run });
    });
  }

  protected probe(timeout: Timeout): Promise<void> {
    const batch = new SqlBatch(0, timeout);
    batch.writes = true;
    return new Promise((resolve) => this.send([batch], resolve));
  }

  private async transact(batches: WaitingBatch[], signal: AbortSignal, queue?: LockQueue): Promise<void> {
    const round = new Round(batches, queue?.keys);
    const { names, writes, recallable, timeout, wait } = round;
    const [sentMs, waitMarkMs] = [performance.now(), this.waitClock.read()];
    const progress = queue === undefined ? this.progress : this.queueProgress;
    const decide = (reading: Reading): Changes => {
      this.clock.observe(reading.nowMs, sentMs, this.waitClock.read() - waitMarkMs);
      return this.decide(round, batches, reading);
    };
    try {
      const result = await this.driver.transact({
        names,
        writes,
        recallable,
        wait,
        decide,
        signal,
        timeout,
        progress,
      });
      if (this.noteLock(result)) for (const waiting of batches) waiting.noteLock();
      if (result === TRY_AGAIN || result === LOCKED) {
        for (const waiting of batches) waiting.written = false;
        return (queue?.lane ?? this.main).addFirst(batches);
      }
    } catch (error) {
      const open = batches.filter(isOpen);
      if (queue !== undefined && open.length > 0 && round.answers.size === 0)
        return this.queues.noteFailure(open);
      return open.forEach((waiting) => this.fail(waiting, toError(error)));
    }
    this.health.answered(performance.now() - sentMs);
    // A wait for a lock says nothing of the server's speed.
    this.answer(round, queue === undefined ? this.waitClock.read() - waitMarkMs : 0);
    for (const [rows, waiting] of round.lockedOut) {
      // Most locks are gone a moment later, and are not worth another connection.
      if (waiting.every(({ lockedOut }) => lockedOut === 1)) this.main.addFirst(waiting);
      else this.queues.join(rows, waiting);
    }
  }

  private decide(round: Round, batches: readonly WaitingBatch[], reading: Reading): Changes {
    this.progress.noteReply();
    // Time that ran out during the commit would look like an outage.
    for (const waiting of batches)
      if (isOpen(waiting) && this.metLock(waiting) && waiting.lockWaitLeftMs <= 0)
        this.failContended(waiting);
    const id = reading.transactionId;
    round.evaluate(reading, id === undefined ? undefined : this.commitOf(id, round.timeout));
    let giveUpAtMs = Infinity;
    for (const waiting of round.answers.keys()) {
      waiting.written = true;
      waiting.batch.notRun = undefined;
      waiting.deadline.renew(0);
      giveUpAtMs = Math.min(giveUpAtMs, waiting.deadline.atMs);
    }
    return { rows: round.changed, commitByMs: this.clock.at(giveUpAtMs) };
  }

  private answer({ answers, storage, changed }: Round, waitedMs: number): void {
    if (storage.repaired) this.health.repaired(`A row of the ${this.driver.name} table`);
    if (changed.length > 0) this.onWrite(changed.length);
    for (const [waiting, answer] of answers) {
      if (!isOpen(waiting)) continue;
      waiting.deadline.close();
      this.noteAnswer(waiting.batch, waitedMs, changed.length > 0);
      answer();
      waiting.onEnd?.();
    }
  }

  private commitOf(id: string, timeout: Timeout): () => Promise<boolean> {
    return sharedQuestion(() => this.call(timeout, (attempt) => this.driver.committed!(id, attempt)));
  }

  private pingIfQuiet(): void {
    if (this.main.working || performance.now() - this.repliedAtMs < PING_AFTER_MS) return;
    this.call(DEFAULT_TIMEOUT, (attempt) => this.driver.ping!(attempt)).catch(() => undefined);
  }

  /** Answers whether the result is `LOCKED`, which is a sign of life like any other. */
  private noteLock(result: unknown): boolean {
    if (result !== LOCKED) return false;
    this.progress.noteReply();
    this.lockedAtMs = this.repliedAtMs;
    return true;
  }

  /** Whether a lock has held the batch up, on a server that was alive then. */
  private metLock({ lockedOut, sinceMs }: WaitingBatch): boolean {
    return (lockedOut > 0 ? this.repliedAtMs : this.lockedAtMs) >= sinceMs;
  }

  private readonly onMiss = (waiting: WaitingBatch, limitMs: number): void => {
    const { timeout } = waiting.batch;
    const silent = typeof timeout !== 'number' && waiting.deadline.totalLeftMs > 0;
    if (!silent && !waiting.written && this.metLock(waiting)) this.failContended(waiting);
    else this.fail(waiting, new TimeoutError(this.driver.name, silent ? limitMs : totalMsOf(timeout)));
    this.main.abortIfUnwanted();
    this.queues.abortIfUnwanted();
  };

  private failContended(waiting: WaitingBatch): void {
    this.fail(waiting, new ContentionError(this.driver.name, totalMsOf(waiting.batch.timeout)));
  }

  private fail({ batch, deadline, onEnd }: WaitingBatch, error: Error): void {
    deadline.close();
    if (error instanceof ContentionError) this.noteAnswer(batch, 0, false);
    else this.noteFailure(batch, error);
    batch.fail(error);
    onEnd?.();
  }
}
