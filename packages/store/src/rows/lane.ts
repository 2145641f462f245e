import { platform } from 'rate-limiter-core/platform';
import { isOpen } from '../remote/node';
import type { Deadline } from '../time/deadline';
import type { RowFlight } from './flight';
import { RowBudget } from './row-budget';

export interface WaitingTask {
  readonly deadline: Deadline;
  /** Answers whether it has to be tried again. */
  run(signal: AbortSignal): Promise<boolean>;
}

interface LaneOwner {
  /** How many charges may share one transaction. */
  readonly mostCharges: number;
  readonly mostRows: number;
  /** The wait that is due before the next transaction, if any. */
  pause?(): Promise<void> | undefined;
  /** If it splits a batch, it adds the parts to `batches`. */
  transact(batches: RowFlight[], signal: AbortSignal): Promise<void>;
  onIdle?(): void;
}

/** A backend may hand the signal to its I/O, so it has to be a real one. On Workers only its own request may abort that. */
function abortable(): { signal: AbortSignal; abort(): void } {
  const controller = new AbortController();
  if (!platform.worker) return controller;
  let abort!: () => void;
  void new Promise<void>((resolve) => (abort = resolve)).then(() => controller.abort());
  return { signal: controller.signal, abort };
}

/**
 * Runs one transaction at a time, so it takes one connection however busy it is. The batches that arrive meanwhile share
 * the next transaction.
 */
export class Lane {
  working = false;
  private batches: RowFlight[] = [];
  private tasks: WaitingTask[] = [];
  private current: { readonly calls: readonly (RowFlight | WaitingTask)[]; abort(): void } | undefined;

  constructor(private readonly owner: LaneOwner) {}

  add(flight: RowFlight): void {
    this.batches.push(flight);
    this.start();
  }

  /** For batches that have already had a turn. */
  addFirst(batches: readonly RowFlight[]): void {
    if (batches.length === 0) return;
    this.batches = batches.concat(this.batches);
    this.start();
  }

  /** A task runs between two transactions. */
  addTask(task: WaitingTask): void {
    this.tasks.push(task);
    this.start();
  }

  abortIfUnwanted(): void {
    if (this.current?.calls.some(isOpen) === false) this.current.abort();
  }

  private start(): void {
    if (this.working) return;
    this.working = true;
    // The callers that were just answered may have more calls, which can then share the transaction.
    platform.clock.nextTurn(this.takeTurn);
  }

  /** On Workers each turn runs in the newest request, since none lives for long. If that one is killed, the lane goes on. */
  private readonly takeTurn = (): void => {
    let isOver = false;
    const end = (): void => {
      if (isOver) return;
      [isOver, this.working, this.current] = [true, false, undefined];
      if (this.batches.length + this.tasks.length > 0) this.start();
      else this.owner.onIdle?.();
    };
    void platform.outsideRequest(() => this.work().then(end), end);
  };

  private async work(): Promise<void> {
    const pause = this.owner.pause?.();
    if (pause !== undefined) await pause;
    const batches = this.takeBatches();
    if (batches.length > 0) await this.owner.transact(batches, this.signalFor(batches));
    const [task, ...rest] = this.tasks.filter(isOpen);
    this.tasks = rest;
    if (task !== undefined && (await task.run(this.signalFor([task])))) this.tasks.push(task);
  }

  private signalFor(calls: readonly (RowFlight | WaitingTask)[]): AbortSignal {
    const controller = abortable();
    this.current = { calls, abort: (): void => controller.abort() };
    return controller.signal;
  }

  private takeBatches(): RowFlight[] {
    let next = 0;
    const budget = new RowBudget(this.owner.mostRows);
    for (let size = 0; next < this.batches.length && size < this.owner.mostCharges; next++) {
      const flight = this.batches[next]!;
      if (!isOpen(flight)) continue;
      if (!budget.takeBatch(flight.batch)) break;
      size += flight.batch.size;
    }
    return this.batches.splice(0, next).filter(isOpen);
  }
}
