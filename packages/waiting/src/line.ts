import { IndexedHeap } from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { PRIORITIES, type Ranked } from './priority';

/** A queue that sleeps until a counter has room. */
export interface Sleeper extends Ranked {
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
  /** Room appeared while nobody could be called, so a refusal that was on its way may be out of date. */
  private missed = false;
  private readonly byTurn = new IndexedHeap<'turnIndex', Sleeper>('turnIndex', (a, b) =>
    a.rank === b.rank ? a.ticket < b.ticket : a.rank < b.rank,
  );
  private readonly byNeed = new IndexedHeap<'needIndex', Sleeper>('needIndex', (a, b) =>
    a.rank === b.rank ? a.need < b.need : a.rank < b.rank,
  );
  /** For each rank: how many queues this counter has held up, whether they sleep or have been called since. */
  private readonly claims = PRIORITIES.map(() => 0);
  private timer: { readonly dueMs: number; readonly cancel: Cancel } | undefined;

  constructor(readonly counter: string) {}

  /** Whether the counter's room is kept for a higher priority. */
  outranks(rank: number): boolean {
    return this.claims.some((count, claimed) => claimed < rank && count > 0);
  }

  claim(rank: number): void {
    this.claims[rank]!++;
  }

  dropClaim(rank: number): void {
    const wasHeldBack = this.front === undefined;
    this.claims[rank]!--;
    if (wasHeldBack) this.callNext();
  }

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
    this.missed = this.front === undefined;
    this.callNext();
  }

  /** Of the front's rank, the one that needs least is called too, because it may fit where the front does not. */
  callNext(): void {
    const [front, least] = [this.front, this.byNeed.top];
    front?.wake(this);
    if (front !== undefined && least!.need < front.need) least!.wake(this);
  }

  /** None while a queue of a higher priority is awake and asking. */
  private get front(): Sleeper | undefined {
    const { top } = this.byTurn;
    return top === undefined || this.outranks(top.rank) ? undefined : top;
  }

  private readonly onDue = (): void => {
    this.timer = undefined;
    this.callNext();
  };
}
