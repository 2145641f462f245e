import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';

/** A timer that is later than this was held up by our own event loop. */
const STALL_MS = 25;
const MOST_EXTENSIONS = 2;
/** Timers run before sockets are read. One turn reads a waiting reply, and one more that to a reloaded script. */
const LAST_TURNS = 2;

/** A time limit that does not blame Redis for the time in which this process could not listen. */
export class Deadline {
  /** On the clock of `performance.now`. */
  atMs: number;
  private timer: NodeJS.Timeout | undefined;
  private extensions = 0;
  private readonly idleAtStartMs = performance.nodeTiming.idleTime;

  constructor(
    private readonly timeoutMs: number,
    private readonly onMiss: () => void,
  ) {
    this.atMs = performance.now() + timeoutMs;
    this.timer = setTimeout(this.check, timeoutMs);
  }

  /** Whether the call is still wanted. */
  get open(): boolean {
    return this.timer !== undefined;
  }

  /** For a call that Redis has just asked for again: it is alive, so only the time spent waiting for it counts. */
  excuseBusyTime(): void {
    this.extensions = 0;
    this.moveTo(this.timeoutMs - (performance.nodeTiming.idleTime - this.idleAtStartMs));
  }

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private moveTo(leftMs: number): void {
    clearTimeout(this.timer);
    this.atMs = performance.now() + leftMs;
    this.timer = setTimeout(this.check, Math.max(1, leftMs));
  }

  private readonly check = (): void => {
    const lateMs = performance.now() - this.atMs;
    if (lateMs > STALL_MS && this.extensions++ < MOST_EXTENSIONS)
      this.moveTo(Math.min(lateMs, this.timeoutMs));
    else this.missAfter(LAST_TURNS, this.timer);
  };

  private missAfter(turns: number, timer: NodeJS.Timeout | undefined): void {
    // Closed or moved meanwhile.
    if (this.timer !== timer) return;
    if (turns > 0) return void setImmediate(() => this.missAfter(turns - 1, timer));
    this.close();
    this.onMiss();
  }
}
