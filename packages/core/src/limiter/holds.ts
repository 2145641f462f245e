import type { Outcome } from './decision';
import { takesTurn } from './settlement';

export const LONGEST_TIMER_MS = 2 ** 31 - 1;
/** Every timer is a little late. To push the queue back for that would slow its pace. */
const TIMER_SLACK_MS = 20;

/** Resolves after `delayMs`, or as soon as `signal` aborts. */
function sleep(delayMs: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let timer: NodeJS.Timeout | undefined;
    const run = (leftMs: number): void => {
      if (leftMs > 0 && !signal.aborted)
        timer = setTimeout(run, Math.min(leftMs, LONGEST_TIMER_MS), leftMs - LONGEST_TIMER_MS);
      else wake();
    };
    const wake = (): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    };
    signal.addEventListener('abort', wake);
    run(delayMs);
  });
}

function lineOf({ charges }: Outcome): string {
  const queued = charges.filter(takesTurn);
  return queued.map(({ rule, key }) => `${rule.name}\n${key}`).join('\n');
}

/** How long the work's turn lasts. */
function turnMsOf({ charges }: Outcome): number {
  return Math.max(
    0,
    ...charges.filter(takesTurn).map(({ cost, windowMs, limit }) => (cost * windowMs) / limit),
  );
}

/** The held work of one queue. Timers can fire out of order, or all at once after a stall, so it is a chain. */
class Line {
  tail: Promise<void> | undefined = undefined;
  waiting = 0;
  /** The work that started last. Times are those of `performance.now`. */
  private last = { dueMs: -Infinity, lagMs: 0, turnMs: 0 };
  /** The part of the lag that the store has been told of. */
  private rebookedMs = 0;

  /** Call it once the work is due, and all that was ahead of it has started. */
  async takeTurn(outcome: Outcome, dueMs: number, signal: AbortSignal): Promise<void> {
    const { last } = this;
    // Work inherits the lag of the work before it, less any idle time between their turns.
    let lagMs = Math.max(0, last.lagMs - Math.max(0, dueMs - last.dueMs - last.turnMs));
    if (lagMs > 0) await sleep(Math.ceil(dueMs + lagMs - performance.now()), signal);
    if (signal.aborted) return;
    const lateMs = performance.now() - dueMs;
    if (lateMs > lagMs + TIMER_SLACK_MS) lagMs = lateMs;
    const turnMs = turnMsOf(outcome);
    this.last = { dueMs, lagMs, turnMs };

    // The store takes missed turns for served. It would admit more in their place, and each stall would lengthen the line.
    this.rebookedMs = Math.min(this.rebookedMs, lagMs);
    const missed = turnMs === 0 ? 0 : Math.floor((lagMs - this.rebookedMs) / turnMs);
    this.rebookedMs += missed * turnMs;
    if (missed > 0) void outcome.settlement.rebook(Math.min(missed, this.waiting));
  }
}

/** Holds admitted work for its `delayMs`, and keeps it in order and at its rule's pace. */
export class Holds {
  private readonly lines = new Map<string, Line>();

  /** Work with no delay of its own still stays behind earlier work whose timer is late. */
  applyTo(outcome: Outcome): boolean {
    return outcome.delayMs > 0 || (this.lines.size > 0 && this.lines.has(lineOf(outcome)));
  }

  /** Resolves at the work's turn, or as soon as `signal` aborts. */
  async hold(outcome: Outcome, signal: AbortSignal): Promise<void> {
    const id = lineOf(outcome);
    const line = this.lines.get(id) ?? new Line();
    const dueMs = performance.now() + outcome.delayMs;
    const tail = Promise.all([line.tail, sleep(outcome.delayMs, signal)]).then(async () => {
      await line.takeTurn(outcome, dueMs, signal);
      if (line.tail === tail) this.lines.delete(id);
    });
    line.tail = tail;
    this.lines.set(id, line);
    if (signal.aborted) return;
    line.waiting++;
    await new Promise((resolve) => {
      signal.addEventListener('abort', resolve, { once: true });
      void tail.then(resolve);
    });
    line.waiting--;
  }
}
