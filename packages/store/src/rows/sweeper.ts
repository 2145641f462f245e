import { toError } from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { ContentionError } from '../remote/errors';

const ROWS_PER_STEP = 500;
const USUAL_DELAY_MS = 1000;
/** Between two steps through a backlog, so that decisions have the database most of the time. */
const BACKLOG_DELAY_MS = 10;
const FAILURES_TO_REPORT = 3;

/** Deletes expired rows in small steps. Only this process's writes set it off, so an idle one leaves the database alone. */
export class Sweeper {
  private cancelTimer: Cancel | undefined;
  private dueMs = Infinity;
  private failures = 0;
  private running = false;
  private behind = false;
  /** Since the last step began. */
  private rowsWritten = 0;

  constructor(
    /** Deletes up to `most` rows, and answers how many if it can tell. */
    private readonly step: (most: number) => Promise<number | void>,
    private readonly onFailing: (error: Error) => void,
  ) {}

  start(): void {
    this.running = true;
  }

  stop(): void {
    this.running = false;
    this.cancelTimer?.();
    this.dueMs = Infinity;
  }

  noteWrite(rows: number): void {
    this.rowsWritten += rows;
    this.schedule(USUAL_DELAY_MS);
  }

  private schedule(delayMs: number): void {
    const dueMs = platform.clock.nowMs() + delayMs;
    if (!this.running || dueMs >= this.dueMs) return;
    this.cancelTimer?.();
    this.dueMs = dueMs;
    this.cancelTimer = platform.clock.inBackground(delayMs, () => void this.sweep());
  }

  private async sweep(): Promise<void> {
    this.dueMs = Infinity;
    // With steps of one size, a flood of new keys would fill the table faster than it is emptied.
    const most = ROWS_PER_STEP + (this.behind ? this.rowsWritten : 0);
    [this.behind, this.rowsWritten] = [false, 0];
    try {
      const deleted = await this.step(most);
      const isKnown = typeof deleted === 'number';
      this.behind = !isKnown || deleted >= most;
      this.failures = 0;
      if (isKnown && this.behind) this.schedule(BACKLOG_DELAY_MS);
    } catch (error) {
      if (error instanceof ContentionError) return;
      // The next write schedules another try.
      if (++this.failures === FAILURES_TO_REPORT) this.onFailing(toError(error));
    }
  }
}
