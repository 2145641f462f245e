import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';

/** A timer that is later than this was held up by our own event loop. */
const STALL_MS = 25;
const MOST_EXTENSIONS = 2;

/** A time limit that does not blame Redis for the time in which this process could not listen. */
export class Deadline {
  /** On the clock of `performance.now`. */
  atMs: number;
  private timer: NodeJS.Timeout | undefined;
  private extensions = 0;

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

  close(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private readonly check = (): void => {
    const lateMs = performance.now() - this.atMs;
    if (lateMs > STALL_MS && this.extensions++ < MOST_EXTENSIONS) {
      const extraMs = Math.min(lateMs, this.timeoutMs);
      this.atMs += lateMs + extraMs;
      this.timer = setTimeout(this.check, extraMs);
      return;
    }
    // Timers run before sockets are read, and the reply may be waiting in one.
    setImmediate(() => {
      if (!this.open) return;
      this.close();
      this.onMiss();
    });
  };
}
