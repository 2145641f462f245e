import { DEFAULT_TIMEOUT, type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Batch, type FindReply, sharedQuestion } from '../remote/batch';
import { ContentionError, TimeoutError } from '../remote/errors';
import { isOpen, type NodeContext, RemoteNode } from '../remote/node';
import { Deadline } from '../time/deadline';
import type { Reading } from './checked-calls';
import { ConflictError, type ExtendedBackend, type Progress } from './extended-backend';
import { RowFlight } from './flight';
import { Lane } from './lane';
import { type AskCommitted, type Attempt, type Changes, Link } from './link';
import { type LockQueue, LockQueues } from './lock-queues';
import { PROBE_ROW, Round } from './round';
import { partsOf } from './row-budget';

const PING_AFTER_MS = 30;
const CHARGES_PER_TRANSACTION = 2000;

interface NodeOwner {
  /** Whether a damaged row starts again from zero. On a backend that damages every row, that would lift the limit. */
  readonly repairs: boolean;
  onWrite(rows: number): void;
}

/**
 * The main lane passes over rows that are locked, and the calls that need those queue for them in lanes of their own.
 * A wait for a lock is as silent as a frozen server, so meanwhile the main lane keeps asking for signs of life.
 */
export class RowNode extends RemoteNode {
  readonly link: Link;
  /** The database's time at the last decision. */
  lastReadMs = -Infinity;
  private readonly main: Lane;
  private readonly queues: LockQueues;
  /** By the platform's clock: the last reply, and the last that told of a lock. */
  private repliedAtMs = -Infinity;
  private lockedAtMs = -Infinity;
  /** How long the last transaction that had rows to write took over them. */
  private writeMs = 0;
  private readonly progress: Progress = {
    noteReply: () => {
      this.repliedAtMs = platform.clock.nowMs();
      this.waitClock.noteReply();
    },
    excuseSilence: () => this.waitClock.excuseSilence(),
    noteLock: () => {
      this.progress.noteReply();
      this.lockedAtMs = this.repliedAtMs;
    },
  };
  /** Whatever a queue waits for, the main lane can still hear from the server. */
  private readonly queueProgress: Progress = {
    ...this.progress,
    excuseSilence: () => () => undefined,
  };

  constructor(
    backend: ExtendedBackend,
    context: NodeContext,
    private readonly owner: NodeOwner,
  ) {
    super(context);
    this.link = new Link(backend, this.progress);
    const limits = {
      mostCharges: (backend.extended && backend.mostCharges) || CHARGES_PER_TRANSACTION,
      mostRows: this.link.mostRows,
    };
    this.main = new Lane({
      ...limits,
      pause: (): Promise<void> | undefined => this.link.pause(),
      transact: async (batches, signal): Promise<void> => {
        this.queues.divert(batches);
        if (batches.length > 0) await this.transact(batches, signal);
      },
    });
    this.queues = new LockQueues({
      ...limits,
      transact: (batches, signal, queue): Promise<void> => this.transact(batches, signal, queue),
      retry: (batches): void => batches.forEach((flight) => this.main.add(flight)),
      onTick: (): void => this.pingIfQuiet(),
    });
  }

  send(batches: readonly Batch[], onEnd?: () => void): void {
    for (const batch of batches)
      for (const part of partsOf(batch, this.link.mostRows))
        this.main.add(new RowFlight(part, this.waitClock, this.onMiss, onEnd));
  }

  /** Runs a call that is no decision between two transactions. Its failure is no outage. */
  call<T>(timeout: Timeout, attempt: (options: Attempt) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const sinceMs = platform.clock.nowMs();
      let locked = false;
      const deadline: Deadline = new Deadline(timeout, this.waitClock, (limitMs) => {
        const silent = deadline.totalLeftMs > 0;
        // The next call has to connect anew, and must not take a frozen server for one that is slow to connect.
        if (silent) this.waitClock.suspect();
        reject(new (locked && !silent ? ContentionError : TimeoutError)(this.link.name, limitMs));
        this.main.abortIfUnwanted();
      });
      const run = async (signal: AbortSignal): Promise<boolean> => {
        const sentMs = platform.clock.nowMs();
        try {
          resolve(await attempt({ signal, timeout, sinceMs, progress: this.progress }));
        } catch (error) {
          locked = this.lockedAtMs >= sentMs;
          if (error instanceof ConflictError) return true;
          reject(toError(error));
        }
        deadline.close();
        return false;
      };
      this.main.addTask({ deadline, run });
    });
  }

  protected probe(timeout: Timeout): Promise<void> {
    const batch = new Batch(0, this.link.nextProbeTimeout(timeout));
    return new Promise((resolve) => this.send([batch], resolve));
  }

  private async transact(batches: RowFlight[], signal: AbortSignal, queue?: LockQueue): Promise<void> {
    const round = new Round(batches, queue?.keys);
    const { names, writes, recallable, timeout, wait } = round;
    const [sentMs, waitMarkMs] = [platform.clock.nowMs(), this.waitClock.read()];
    const progress = queue === undefined ? this.progress : this.queueProgress;
    let readAtMs = 0;
    const noteEnd = (): void => {
      if (round.changed.length > 0) this.writeMs = platform.clock.nowMs() - readAtMs;
    };
    const noteTime = (nowMs: number): void => {
      this.lastReadMs = nowMs;
      this.clock.observe(nowMs, sentMs, this.waitClock.read() - waitMarkMs);
    };
    const decide = (reading: Reading): Changes => {
      readAtMs = platform.clock.nowMs();
      // A guess is no sign of life.
      if (!reading.guessed) {
        noteTime(reading.nowMs);
        this.progress.noteReply();
      }
      return this.decide(round, batches, reading);
    };
    const { sinceMs } = batches[0]!;
    try {
      await this.link.transact({
        names,
        writes,
        recallable,
        wait,
        decide,
        noteTime: names[0] === PROBE_ROW ? undefined : noteTime,
        signal,
        timeout,
        sinceMs,
        progress,
      });
    } catch (error) {
      if (error instanceof ConflictError) {
        noteEnd();
        for (const flight of batches) {
          if (this.lockedAtMs >= sentMs) flight.noteLock();
          flight.mayHaveRun = false;
        }
        return (queue?.lane ?? this.main).addFirst(batches);
      }
      const open = batches.filter(isOpen);
      if (queue !== undefined && open.length > 0 && round.replies.size === 0)
        return this.queues.noteFailure(open);
      return open.forEach((flight) => this.fail(flight, toError(error)));
    }
    noteEnd();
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
    // Time that ran out during the commit would look like an outage.
    for (const flight of batches)
      if (isOpen(flight) && this.metLock(flight) && !flight.hasTimeFor(this.writeMs))
        this.failContended(flight);
    round.evaluate(reading);
    if (round.damagedId !== undefined && !this.owner.repairs)
      throw new Error(
        `${this.link.name} gave the row "${round.damagedId}" with a damaged "state". Delete it, and give each row back as it was written.`,
      );
    let giveUpAtMs = Infinity;
    for (const flight of round.replies.keys()) {
      flight.mayHaveRun = true;
      flight.findReply = undefined;
      flight.deadline.renew(0);
      giveUpAtMs = Math.min(giveUpAtMs, flight.deadline.atMs);
    }
    const onAskable = (ask: AskCommitted): void => {
      const committed = sharedQuestion(() => this.call(round.timeout, ask));
      for (const [flight, reply] of round.replies)
        flight.findReply = async (): ReturnType<FindReply> => ((await committed()) ? reply : undefined);
    };
    const recall = { untilMs: (): number => round.recallUntilMs(reading.nowMs), onAskable };
    return { rows: round.changed, commitByMs: this.clock.at(giveUpAtMs), recall };
  }

  private answerAll({ replies, damagedId, changed }: Round, waitedMs: number): void {
    if (damagedId !== undefined) this.health.repaired(`A row of the ${this.link.name} table`);
    if (changed.length > 0) this.owner.onWrite(changed.length);
    for (const [flight, reply] of replies) {
      if (!isOpen(flight)) continue;
      this.answer(flight, reply, waitedMs, changed.length > 0);
      flight.onEnd?.();
    }
  }

  private pingIfQuiet(): void {
    if (this.main.working || platform.clock.nowMs() - this.repliedAtMs < PING_AFTER_MS) return;
    const { link } = this;
    this.call(DEFAULT_TIMEOUT, (attempt) => link.call(attempt, (call) => link.backend.ping!(call))).catch(
      () => undefined,
    );
  }

  /** Whether a lock has held the batch up, on a server that was alive then. */
  private metLock({ lockedOut, sinceMs }: RowFlight): boolean {
    return (lockedOut > 0 ? this.repliedAtMs : this.lockedAtMs) >= sinceMs;
  }

  private readonly onMiss = (flight: RowFlight, limitMs: number): void => {
    const { timeout } = flight.batch;
    const silent = typeof timeout !== 'number' && flight.deadline.totalLeftMs > 0;
    if (!silent && !flight.mayHaveRun && this.metLock(flight)) this.failContended(flight);
    else this.fail(flight, new TimeoutError(this.link.name, silent ? limitMs : totalMsOf(timeout)));
    this.main.abortIfUnwanted();
    this.queues.abortIfUnwanted();
  };

  private failContended(flight: RowFlight): void {
    this.fail(flight, new ContentionError(this.link.name, totalMsOf(flight.batch.timeout)));
  }

  protected override fail(flight: RowFlight, error: Error): void {
    super.fail(flight, error);
    flight.onEnd?.();
  }
}
