import { type Outcome, takesTurn } from 'rate-limiter-core/kernel';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { NORMAL_RANK, type Ranked } from './priority';
import { type Pause, Queue } from './scheduler';

/** Every timer is a little late. To push the queue back for that would slow its pace. */
const TIMER_SLACK_MS = 20;

/** Admitted work that has booked a turn in a leaky bucket. The store has fixed the order, so all have one rank. */
interface Turn extends Ranked {
  readonly outcome: Outcome;
  /** By the app's clock. */
  readonly dueMs: number;
  /** Its timer says so. Some fake timers do not move the clock. */
  isDue: boolean;
  readonly start: () => void;
}

/** How long the work's turn lasts. */
function turnMsOf({ charges }: Outcome): number {
  return Math.max(
    0,
    ...charges.filter(takesTurn).map(({ cost, windowMs, limit }) => (cost * windowMs) / limit),
  );
}

/** Starts admitted work in order and at its rule's pace, also after the process has stalled. */
export class TurnQueue extends Queue<Turn> {
  /** The work that started last. */
  private last = { dueMs: -Infinity, lagMs: 0, turnMs: 0 };
  /** The part of the lag that the store has been told of. */
  private rebookedMs = 0;

  /** Its turns are booked, so it waits for no counter, and sleeps in a line of its own. */
  constructor(private readonly id: string) {
    super([]);
  }

  /** Resolves at the work's turn, or as soon as `signal` aborts. */
  add(outcome: Outcome, signal: AbortSignal): Promise<void> {
    const { appClock } = platform;
    const { delayMs } = outcome;
    let cancel: Cancel | undefined;
    return new Promise<void>((start) => {
      const turn = {
        outcome,
        rank: NORMAL_RANK,
        dueMs: appClock.nowMs() + delayMs,
        isDue: delayMs === 0,
        start,
      };
      const onDue = (): void => {
        turn.isDue = true;
        if (turn === this.waiters.first) this.wake?.();
      };
      if (!turn.isDue) cancel = appClock.after(delayMs, onDue);
      this.waiters.add(turn);
      signal.addEventListener('abort', () => start(this.remove(turn)));
    }).finally(cancel);
  }

  step(): Pause | undefined {
    const { last, waiters } = this;
    const first = waiters.first!;
    const { outcome, dueMs } = first;
    // Work inherits the lag of the work before it, less any idle time between their turns.
    let lagMs = Math.max(0, last.lagMs - Math.max(0, dueMs - last.dueMs - last.turnMs));
    const lateMs = platform.appClock.nowMs() - dueMs;
    const sleepMs = first.isDue ? Math.ceil(lagMs - lateMs) : Infinity;
    if (!first.isDue || (lagMs > 0 && sleepMs > 0))
      return { first, counter: this.id, sleepMs, ticket: 0, need: 0 };
    if (lateMs > lagMs + TIMER_SLACK_MS) lagMs = lateMs;
    const turnMs = turnMsOf(outcome);
    this.last = { dueMs, lagMs, turnMs };

    // The store takes missed turns for served. It would admit more in their place, and each stall would lengthen the queue.
    this.rebookedMs = Math.min(this.rebookedMs, lagMs);
    const missed = turnMs === 0 ? 0 : Math.floor((lagMs - this.rebookedMs) / turnMs);
    this.rebookedMs += missed * turnMs;
    if (missed > 0) void outcome.settlement.rebook(Math.min(missed, waiters.size));
    waiters.delete(first);
    first.start();
    return undefined;
  }
}
