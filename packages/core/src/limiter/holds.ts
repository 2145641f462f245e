import type { Charge } from '../store';
import type { Outcome } from './decision';

const LONGEST_TIMER_MS = 2 ** 31 - 1;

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

/** Whether the charge books a turn in a queue, which a refund does not undo. */
export function takesTurn({ rule }: Charge): boolean {
  return rule.traits.delays && !rule.shadow;
}

function lineOf({ charges }: Outcome): string {
  const queued = charges.filter(takesTurn);
  return queued.map(({ rule, key }) => `${rule.name}\n${key}`).join('\n');
}

/** Holds admitted work for its `delayMs`. Timers of different lengths can fire out of order, so each queue is a chain. */
export class Holds {
  private readonly tails = new Map<string, Promise<unknown>>();

  /** Work with no delay of its own still stays behind earlier work whose timer is late. */
  applyTo(outcome: Outcome): boolean {
    return outcome.delayMs > 0 || (this.tails.size > 0 && this.tails.has(lineOf(outcome)));
  }

  /** Resolves at the work's turn, or as soon as `signal` aborts. */
  async hold(outcome: Outcome, signal: AbortSignal): Promise<void> {
    const line = lineOf(outcome);
    const slept = sleep(outcome.delayMs, signal);
    const tail = Promise.all([this.tails.get(line), slept]).then(() => {
      if (this.tails.get(line) === tail) this.tails.delete(line);
    });
    this.tails.set(line, tail);
    await slept;
    if (!signal.aborted) await tail;
  }
}
