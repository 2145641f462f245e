import { type Timeout, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Deadline, WaitClock } from 'rate-limiter-store';

/** Timers that have not run for this long mean that the process was frozen, as on a serverless platform. */
const FROZEN_MS = 1800;

/** How a wait for the overrides ended. A `silent` store has answered nothing in all that time. */
export type WaitResult = 'loaded' | 'not loaded' | 'silent';

/** Knows whether this process has loaded the overrides since it started or was frozen, and holds decisions until it has. */
export class Freshness {
  /** Whether a load has ever succeeded. */
  everLoaded = false;
  private fresh = false;
  /** Tells a load that began before a freeze from one that began after it. */
  private period = 0;
  /** The wall clock, because a monotonic one may stand still in a frozen process. */
  private awakeAtMs = platform.epochMs();
  private answered = false;
  /** Once a load has failed or taken too long, decisions no longer wait. */
  private gaveUp = false;
  private readonly waiters = new Set<(result: WaitResult) => void>();
  private readonly waitClock = new WaitClock();

  constructor(private readonly onThaw: () => void) {}

  isFresh(): boolean {
    if (Math.abs(platform.epochMs() - this.awakeAtMs) > FROZEN_MS) this.noteAwake();
    return this.fresh;
  }

  /** A timer must call this every second. */
  noteAwake(): void {
    const nowMs = platform.epochMs();
    const frozen = Math.abs(nowMs - this.awakeAtMs) > FROZEN_MS;
    this.awakeAtMs = nowMs;
    if (!frozen) return;
    this.outdate();
    this.onThaw();
  }

  /** Makes decisions wait for a new load. */
  outdate(): void {
    this.period++;
    this.fresh = this.answered = this.gaveUp = false;
  }

  noteAnswer(): void {
    this.answered = true;
    if (this.waiters.size > 0) this.waitClock.noteReply();
  }

  /** Call the result when the load has ended. That answers false if the load must be repeated. */
  startLoad(): (failure: Error | undefined) => boolean {
    const { period } = this;
    return (failure) => {
      const succeeded = failure === undefined;
      this.everLoaded ||= succeeded;
      if (period !== this.period) return false;
      this.fresh ||= succeeded;
      this.giveUp((failure?.cause as Error | undefined)?.name === 'TimeoutError' && !this.answered);
      return true;
    };
  }

  wait(timeout: Timeout): WaitResult | Promise<WaitResult> {
    if (this.gaveUp) return 'not loaded';
    return new Promise((resolve) => {
      const end = (result: WaitResult): void => {
        this.waiters.delete(end);
        deadline.close();
        resolve(result);
      };
      const deadline = new Deadline(totalMsOf(timeout), this.waitClock, () => {
        this.gaveUp = true;
        end(this.answered ? 'not loaded' : 'silent');
      });
      this.waiters.add(end);
    });
  }

  /** Ends every wait. */
  giveUp(silent: boolean = false): void {
    this.gaveUp = true;
    for (const end of this.waiters) end(this.fresh ? 'loaded' : silent ? 'silent' : 'not loaded');
  }
}
