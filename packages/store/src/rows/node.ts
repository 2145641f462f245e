import { DEFAULT_TIMEOUT, type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Batch, type FindReply, sharedQuestion } from '../remote/batch';
import { ContentionError, TimeoutError } from '../remote/errors';
import { isOpen, type NodeContext, RemoteNode } from '../remote/node';
import { Deadline } from '../time/deadline';
import {
  type Attempt,
  type Changes,
  type Driver,
  LOCKED,
  type Reading,
  type Tried,
  TRY_AGAIN,
} from './driver';
import { RowFlight } from './flight';
import { Lane } from './lane';
import { type LockQueue, LockQueues } from './lock-queues';
import { Round } from './round';

const PING_AFTER_MS = 30;

/**
 * The main lane passes over rows that are locked, and the calls that need those queue for them in lanes of their own.
 * A wait for a lock is as silent as a frozen server, so meanwhile the main lane keeps asking for signs of life.
 */
export class RowNode extends RemoteNode {
  private readonly main: Lane;
  private readonly queues: LockQueues;
  /** By the platform's clock: the last reply, and the last that was `LOCKED`. */
  private repliedAtMs = -Infinity;
  private lockedAtMs = -Infinity;
  private readonly progress: Attempt['progress'] = {
    noteReply: () => {
      this.repliedAtMs = platform.clock.nowMs();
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
    super(context);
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
      retry: (batches): void => batches.forEach((flight) => this.main.add(flight)),
      onTick: (): void => this.pingIfQuiet(),
    });
  }

  send(batches: readonly Batch[], onEnd?: () => void): void {
    for (const batch of batches) this.main.add(new RowFlight(batch, this.waitClock, this.onMiss, onEnd));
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
    return new Promise((resolve) => this.send([new Batch(0, timeout)], resolve));
  }

  private async transact(batches: RowFlight[], signal: AbortSignal, queue?: LockQueue): Promise<void> {
    const round = new Round(batches, queue?.keys);
    const { names, writes, recallable, timeout, wait } = round;
    const [sentMs, waitMarkMs] = [platform.clock.nowMs(), this.waitClock.read()];
    const progress = queue === undefined ? this.progress : this.queueProgress;
    const decide = (reading: Reading): Changes => {
      this.clock.observe(reading.nowMs, sentMs, this.waitClock.read() - waitMarkMs);
      return this.decide(round, batches, reading);
    };
    try {
      const transaction = { names, writes, recallable, wait, decide };
      const result = await this.driver.transact({ ...transaction, signal, timeout, progress });
      if (this.noteLock(result)) for (const flight of batches) flight.noteLock();
      if (result === TRY_AGAIN || result === LOCKED) {
        for (const flight of batches) flight.mayHaveRun = false;
        return (queue?.lane ?? this.main).addFirst(batches);
      }
    } catch (error) {
      const open = batches.filter(isOpen);
      if (queue !== undefined && open.length > 0 && round.replies.size === 0)
        return this.queues.noteFailure(open);
      return open.forEach((flight) => this.fail(flight, toError(error)));
    }
    this.health.answered(platform.clock.nowMs() - sentMs);
    // A wait for a lock says nothing of the server's speed.
    this.answerAll(round, queue === undefined ? this.waitClock.read() - waitMarkMs : 0);
    for (const [rows, flights] of round.lockedOut) {
      // Most locks are gone a moment later, and are not worth another connection.
      if (flights.every(({ lockedOut }) => lockedOut === 1)) this.main.addFirst(flights);
      else this.queues.join(rows, flights);
    }
  }

  private decide(round: Round, batches: readonly RowFlight[], reading: Reading): Changes {
    this.progress.noteReply();
    // Time that ran out during the commit would look like an outage.
    for (const flight of batches)
      if (isOpen(flight) && this.metLock(flight) && flight.lockWaitLeftMs <= 0) this.failContended(flight);
    round.evaluate(reading);
    const id = reading.transactionId;
    const committed = id === undefined ? undefined : this.commitOf(id, round.timeout);
    let giveUpAtMs = Infinity;
    for (const [flight, reply] of round.replies) {
      flight.mayHaveRun = true;
      flight.findReply =
        committed && (async (): ReturnType<FindReply> => ((await committed()) ? reply : undefined));
      flight.deadline.renew(0);
      giveUpAtMs = Math.min(giveUpAtMs, flight.deadline.atMs);
    }
    return { rows: round.changed, commitByMs: this.clock.at(giveUpAtMs) };
  }

  private answerAll({ replies, storage, changed }: Round, waitedMs: number): void {
    if (storage.repaired) this.health.repaired(`A row of the ${this.driver.name} table`);
    if (changed.length > 0) this.onWrite(changed.length);
    for (const [flight, reply] of replies) {
      if (!isOpen(flight)) continue;
      this.answer(flight, reply, waitedMs, changed.length > 0);
      flight.onEnd?.();
    }
  }

  private commitOf(id: string, timeout: Timeout): () => Promise<boolean> {
    return sharedQuestion(() => this.call(timeout, (attempt) => this.driver.committed!(id, attempt)));
  }

  private pingIfQuiet(): void {
    if (this.main.working || platform.clock.nowMs() - this.repliedAtMs < PING_AFTER_MS) return;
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
  private metLock({ lockedOut, sinceMs }: RowFlight): boolean {
    return (lockedOut > 0 ? this.repliedAtMs : this.lockedAtMs) >= sinceMs;
  }

  private readonly onMiss = (flight: RowFlight, limitMs: number): void => {
    const { timeout } = flight.batch;
    const silent = typeof timeout !== 'number' && flight.deadline.totalLeftMs > 0;
    if (!silent && !flight.mayHaveRun && this.metLock(flight)) this.failContended(flight);
    else this.fail(flight, new TimeoutError(this.driver.name, silent ? limitMs : totalMsOf(timeout)));
    this.main.abortIfUnwanted();
    this.queues.abortIfUnwanted();
  };

  private failContended(flight: RowFlight): void {
    this.fail(flight, new ContentionError(this.driver.name, totalMsOf(flight.batch.timeout)));
  }

  protected override fail(flight: RowFlight, error: Error): void {
    super.fail(flight, error);
    flight.onEnd?.();
  }
}
