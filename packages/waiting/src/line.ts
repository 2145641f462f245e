import { IndexedHeap } from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';

/** A queue that sleeps until a counter has room. */
export interface Sleeper {
  readonly ticket: number;
  /** Its first waiter's cost less its limit. The least is the first to fit. */
  readonly need: number;
  readonly wake: (caller: Line) => void;
  turnIndex: number;
  needIndex: number;
}

/**
 * The queues that wait for one counter. They share one timer, and only the front is called, so the work for an
 * admission does not grow with their number. A queue that was called and found room calls the next.
 */
export class Line {
  /** The queues that charge the counter, or sleep here. */
  users = 0;
  /** Room appeared while nobody slept, so a refusal that was on its way may be out of date. */
  private missed = false;
  private readonly byTurn = new IndexedHeap<'turnIndex', Sleeper>('turnIndex', (a, b) => a.ticket < b.ticket);
  private readonly byNeed = new IndexedHeap<'needIndex', Sleeper>('needIndex', (a, b) => a.need < b.need);
  private timer: { readonly dueMs: number; readonly cancel: Cancel } | undefined;

  constructor(readonly counter: string) {}

  add(sleeper: Sleeper, sleepMs: number): void {
    this.byTurn.add(sleeper);
    this.byNeed.add(sleeper);
    const dueMs = platform.appClock.nowMs() + sleepMs;
    if (dueMs < (this.timer?.dueMs ?? Infinity)) {
      this.timer?.cancel();
      this.timer = { dueMs, cancel: platform.appClock.after(sleepMs, this.onDue) };
    }
    if (this.missed) this.noteRoom();
  }

  remove(sleeper: Sleeper): void {
    this.byTurn.remove(sleeper);
    this.byNeed.remove(sleeper);
    if (this.byTurn.top !== undefined) return;
    this.timer?.cancel();
    this.timer = undefined;
  }

  noteRoom(): void {
    this.missed = this.byTurn.top === undefined;
    this.callNext();
  }

  /** The one that needs least is called too, because it may fit where the front does not. */
  callNext(): void {
    const [front, least] = [this.byTurn.top, this.byNeed.top];
    front?.wake(this);
    if (front !== undefined && least!.need < front.need) least!.wake(this);
  }

  private readonly onDue = (): void => {
    this.timer = undefined;
    this.callNext();
  };
}
