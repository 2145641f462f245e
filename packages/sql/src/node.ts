import { performance } from 'node:perf_hooks';
import { setImmediate } from 'node:timers/promises';
import {
  Deadline,
  longerOf,
  type NodeContext,
  outsideRequest,
  RemoteNode,
  RuleEvaluator,
  ServerClock,
  sharedQuestion,
  targetId,
  type Timeout,
  TimeoutError,
  toError,
} from 'rate-limiter-core/internal';
import { SqlBatch } from './batch';
import {
  type Attempt,
  type Changes,
  type Driver,
  type LockHolders,
  type Row,
  type RowValues,
  type Tried,
  TRY_AGAIN,
} from './driver';
import { LockedRows } from './locked-rows';
import { FORMAT, rowNameOf, RowStorage } from './rows';

/** A probe writes this row, which no rule can name, to learn whether the database takes writes. */
const PROBE_ROW: Row = {
  id: '0'.repeat(32),
  rule: '',
  algorithm: '',
  key: '""',
  format: FORMAT,
  state: '{}',
  blockedUntil: 0,
  expiresAt: 0,
};

interface Waiting {
  readonly deadline: Deadline;
}

interface WaitingBatch extends Waiting {
  readonly batch: SqlBatch;
  /** The wait clock's reading when it was queued. */
  readonly sinceMs: number;
  /** Called once it is answered or has failed. */
  readonly onEnd: (() => void) | undefined;
}

interface WaitingTask extends Waiting {
  /** Answers whether it has to be tried again. */
  run(signal: AbortSignal): Promise<boolean>;
}

function isOpen({ deadline }: Waiting): boolean {
  return deadline.open;
}

/**
 * Runs one transaction at a time, so the store takes one connection however busy it is. The batches that arrive
 * meanwhile share the next transaction.
 */
export class SqlNode extends RemoteNode<SqlBatch> {
  private readonly clock = new ServerClock();
  private batches: WaitingBatch[] = [];
  private tasks: WaitingTask[] = [];
  private readonly locked = new LockedRows<WaitingBatch>(
    (ids, timeout) => this.call(timeout, (attempt) => this.driver.lockHolders!({ ...attempt, ids })),
    (batches) => {
      this.batches = batches.concat(this.batches);
      this.startWork();
    },
  );
  private working = false;
  private current: { readonly waiting: readonly Waiting[]; readonly abort: AbortController } | undefined;

  constructor(
    private readonly driver: Driver,
    context: NodeContext,
    private readonly onWrite: (rows: number) => void,
  ) {
    super('', context);
  }

  send(batches: readonly SqlBatch[], onEnd?: () => void): void {
    for (const batch of batches) {
      batch.notRun = 'unsent';
      this.batches.push(this.startWaiting(batch, onEnd));
    }
    this.startWork();
  }

  /** Runs a call that is no decision between two transactions. Its failure is no outage. */
  call<T>(timeout: Timeout, attempt: (options: Attempt) => Tried<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      const deadline = this.deadlineFor(timeout, reject);
      const run = async (signal: AbortSignal): Promise<boolean> => {
        try {
          const result = await attempt({ signal, timeout });
          if (result === TRY_AGAIN) return true;
          resolve(result);
        } catch (error) {
          reject(toError(error));
        }
        deadline.close();
        return false;
      };
      this.tasks.push({ deadline, run });
      this.startWork();
    });
  }

  protected probe(timeout: Timeout): Promise<void> {
    const batch = new SqlBatch(0, timeout);
    batch.writes = true;
    return new Promise((resolve) => this.send([batch], resolve));
  }

  /** `waitedMs` is how long its calls have already waited in another batch. */
  private startWaiting(batch: SqlBatch, onEnd: (() => void) | undefined, waitedMs: number = 0): WaitingBatch {
    const deadline = this.deadlineFor(batch.timeout, (error) => this.failBatch(waiting, error), waitedMs);
    const waiting = { batch, deadline, sinceMs: this.waitClock.read() - waitedMs, onEnd };
    return waiting;
  }

  private deadlineFor(timeout: Timeout, onMiss: (error: Error) => void, waitedMs: number = 0): Deadline {
    return new Deadline(
      typeof timeout === 'number' ? Math.max(0, timeout - waitedMs) : timeout,
      this.waitClock,
      (limitMs) => {
        onMiss(new TimeoutError(this.driver.name, typeof timeout === 'number' ? timeout : limitMs));
        if (this.current?.waiting.some(isOpen) === false) this.current.abort.abort();
      },
    );
  }

  private startWork(): void {
    // The loop can go on for as long as calls keep coming, and may open a connection.
    if (!this.working) void outsideRequest(() => this.work());
  }

  private async work(): Promise<void> {
    this.working = true;
    do {
      // The callers that were just answered may have more calls, which can then share the transaction.
      await setImmediate();
      const batches = this.takeBatches();
      if (batches.length > 0 && (await this.transact(batches, this.signalFor(batches))))
        this.batches = batches.concat(this.batches);
      const [task, ...rest] = this.tasks.filter(isOpen);
      this.tasks = rest;
      if (task !== undefined && (await task.run(this.signalFor([task])))) this.tasks.unshift(task);
    } while (this.batches.length + this.tasks.length > 0);
    this.current = undefined;
    this.working = false;
  }

  private signalFor(waiting: readonly Waiting[]): AbortSignal {
    this.current = { waiting, abort: new AbortController() };
    return this.current.abort.signal;
  }

  private takeBatches(): WaitingBatch[] {
    const taken: WaitingBatch[] = [];
    let next = 0;
    for (let size = 0; next < this.batches.length && size < this.driver.mostCharges; next++) {
      const waiting = this.batches[next]!;
      if (!isOpen(waiting) || (this.locked.any && this.setAsideLocked(waiting))) continue;
      taken.push(waiting);
      size += waiting.batch.size;
    }
    this.batches.splice(0, next);
    return taken;
  }

  /** Sets aside the calls that need a locked row. Answers whether that was all of them. */
  private setAsideLocked(waiting: WaitingBatch): boolean {
    const part = waiting.batch.splitOff(this.locked.has);
    if (part === undefined) return false;
    const whole = part === waiting.batch;
    this.locked.add(
      whole ? waiting : this.startWaiting(part, undefined, this.waitClock.read() - waiting.sinceMs),
    );
    return whole;
  }

  /** Answers whether the batches have to be tried again. */
  private async transact(batches: readonly WaitingBatch[], signal: AbortSignal): Promise<boolean> {
    const targets = [...new Map(batches.flatMap(({ batch }) => [...batch.targets])).values()];
    const names = targets.map(rowNameOf);
    const extraRows = batches.some(({ batch }) => batch.size === 0) ? [PROBE_ROW] : [];
    const writes = batches.some(({ batch }) => batch.writes);
    const storage = new RowStorage();
    const answers = new Map<WaitingBatch, () => void>();
    const [sentMs, waitMarkMs] = [performance.now(), this.waitClock.read()];
    const timeout = batches.map(({ batch }) => batch.timeout).reduce(longerOf);
    const recallable = batches.some(({ batch }) => batch.recallable);
    let rowsWritten = 0;

    const decide = (stored: readonly RowValues[], nowMs: number, id?: string): Changes => {
      this.waitClock.noteReply();
      this.clock.observe(nowMs, sentMs, performance.now(), this.waitClock.read() - waitMarkMs);
      const byId = new Map(stored.map((row) => [row.id, row]));
      targets.forEach((target, i) => storage.add(target, names[i]!, byId.get(names[i]!.id)));
      const evaluator = new RuleEvaluator(storage);
      const committed = id === undefined ? undefined : this.commitOf(id, timeout);
      // A batch that was given up on while the rows were being locked is left out.
      const wanted = batches.filter(isOpen);
      for (const waiting of wanted) answers.set(waiting, waiting.batch.evaluate(evaluator, nowMs, committed));
      const rows = writes ? [...extraRows, ...storage.changedRows()] : [];
      rowsWritten = rows.length;
      for (const { batch, deadline } of wanted) {
        batch.notRun = undefined;
        deadline.renew(0);
      }
      return { rows, commitByMs: this.clock.at(Math.min(...wanted.map(({ deadline }) => deadline.atMs))) };
    };

    const onLocked = (holders: LockHolders): void =>
      names.forEach(({ id }, i) => {
        const holder = holders.get(id);
        if (holder !== undefined) this.locked.note(targetId(targets[i]!), { id, holder }, timeout);
      });

    try {
      const sorted = [...extraRows, ...names].sort((a, b) => (a.id < b.id ? -1 : 1));
      const transaction = { names: sorted, writes, recallable, decide, onLocked, signal, timeout };
      if ((await this.driver.transact(transaction)) === TRY_AGAIN) return true;
    } catch (error) {
      for (const waiting of batches.filter(isOpen)) this.failBatch(waiting, toError(error));
      return false;
    }
    this.waitClock.noteReply();
    const waitedMs = this.waitClock.read() - waitMarkMs;
    this.health.answered(performance.now() - sentMs);
    if (storage.repaired) this.health.repaired(`A row of the ${this.driver.name} table`);
    if (rowsWritten > 0) this.onWrite(rowsWritten);
    for (const [waiting, answer] of answers) {
      if (!isOpen(waiting)) continue;
      waiting.deadline.close();
      this.noteAnswer(waiting.batch, waitedMs, rowsWritten > 0);
      answer();
      waiting.onEnd?.();
    }
    return false;
  }

  private commitOf(id: string, timeout: Timeout): () => Promise<boolean> {
    return sharedQuestion(() => this.call(timeout, (attempt) => this.driver.committed!(id, attempt)));
  }

  private failBatch(waiting: WaitingBatch, error: Error): void {
    const { batch, deadline, onEnd } = waiting;
    deadline.close();
    // A locked row is reported as an outage, but must not open the breaker on the other keys.
    if (this.locked.remove(waiting) && this.breaker.error !== undefined) this.breaker.probeFailed();
    else this.noteFailure(batch, error);
    batch.fail(error);
    onEnd?.();
  }
}
