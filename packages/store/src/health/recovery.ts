import { platform } from 'rate-limiter-core/platform';

/** How long a server must answer quickly after a clean break, such as a restart. */
const QUICK_FOR_MS = 400;
/** The same for a server that has been slow, or has failed again, during this outage. */
const UNSTEADY_QUICK_FOR_MS = 3000;
/** How long a server whose answers stay slow must go without a failure. */
const IN_TIME_FOR_MS = 10_000;

/** Judges when one outage is over, so that a server on the edge of the timeout is not reported again and again. */
export class Recovery {
  private inTimeSinceMs: number | undefined;
  private quickSinceMs: number | undefined;
  private unsteady = false;

  noteFailure(): void {
    if (this.inTimeSinceMs !== undefined) this.unsteady = true;
    this.inTimeSinceMs = this.quickSinceMs = undefined;
  }

  noteSlowAnswer(): void {
    this.unsteady = true;
    this.quickSinceMs = undefined;
  }

  /** Notes a probe that succeeded, and answers whether the server has now been steady for long enough. */
  noteProbe(): boolean {
    const nowMs = platform.clock.nowMs();
    this.inTimeSinceMs ??= nowMs;
    this.quickSinceMs ??= nowMs;
    return (
      nowMs - this.quickSinceMs >= (this.unsteady ? UNSTEADY_QUICK_FOR_MS : QUICK_FOR_MS) ||
      nowMs - this.inTimeSinceMs >= IN_TIME_FOR_MS
    );
  }
}
