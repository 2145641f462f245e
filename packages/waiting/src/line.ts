import { IndexedHeap } from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';

/** A queue that sleeps until a counter has room. */
export interface Sleeper {
  readonly ticket: number;
  /** The units of the counter that its first waiter needs. */
  readonly cost: number;
  readonly wake: (caller: Line) => void;
  turnIndex: number;
  costIndex: number;
}

/**
 * The queues that wait for one counter. They share one timer, and only the front is called, so the work for an
 * admission does not grow with their number. A queue that was called and found room calls the next.
 */
export class Line {
  /** The queues that charge the counter, and those of them that it held up last. */
  users = 0;
  heldUp = 0;
  /** Room appeared while nobody slept, so a refusal that was on its way may be out of date. */
  private missed = false;
  private readonly byTurn = new IndexedHeap<'turnIndex', Sleeper>('turnIndex', (a, b) => a.ticket < b.ticket);
  private readonly byCost = new IndexedHeap<'costIndex', Sleeper>('costIndex', (a, b) => a.cost < b.cost);
  private timer: { readonly dueMs: number; readonly cancel: Cancel } | undefined;

  constructor(readonly counter: string) {}

  get firstTicket(): number {
    return this.byTurn.top?.ticket ?? Infinity;
  }

  add(sleeper: Sleeper, sleepMs: number): void {
    this.byTurn.add(sleeper);
    this.byCost.add(sleeper);
    const dueMs = platform.appClock.nowMs() + sleepMs;
    if (dueMs < (this.timer?.dueMs ?? Infinity)) {
      this.timer?.cancel();
      this.timer = { dueMs, cancel: platform.appClock.after(sleepMs, this.onDue) };
    }
    if (this.missed) this.noteRoom();
  }

  remove(sleeper: Sleeper): void {
    this.byTurn.remove(sleeper);
    this.byCost.remove(sleeper);
    if (this.byTurn.top !== undefined) return;
    this.timer?.cancel();
    this.timer = undefined;
  }

  noteRoom(): void {
    this.missed = this.byTurn.top === undefined;
    this.callNext();
  }

  /** The cheapest is called too, because it may fit where the front does not. */
  callNext(): void {
    const [front, cheapest] = [this.byTurn.top, this.byCost.top];
    front?.wake(this);
    if (front !== undefined && cheapest!.cost < front.cost) cheapest!.wake(this);
  }

  private readonly onDue = (): void => {
    this.timer = undefined;
    this.callNext();
  };
}
