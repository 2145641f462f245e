import { type Cancel, platform } from 'rate-limiter-core/platform';
import { Recovery } from './recovery';

const FAILURES_TO_OPEN = 3;
const PROBE_EVERY_MS = 250;
const FIRST_PATIENCE_MS = 2000;

export interface BreakerOwner {
  /** Starts a probe, if the client can send one. It settles when the client is done with it. */
  probe(): Promise<unknown> | undefined;
  /** Called on every tick of an outage. */
  tick(): void;
  onDown(error: Error): void;
  /** Calls are being sent, though the outage may not be over yet. */
  onReachable(): void;
  onUp(): void;
}

/**
 * One node's health. From the first failure it probes; after a few in a row, calls are no longer sent.
 * One good probe lets calls through again, but the outage lasts until the node has been steady for a while.
 */
export class Breaker {
  error: Error | undefined;
  private failures = 0;
  private recovery: Recovery | undefined;
  private cancelTimer: Cancel | undefined;
  private nextProbeMs = 0;
  private patienceMs = FIRST_PATIENCE_MS;

  constructor(private readonly owner: BreakerOwner) {}

  get open(): boolean {
    return this.failures >= FAILURES_TO_OPEN;
  }

  fail(error: Error): void {
    this.failures++;
    this.recovery?.noteFailure();
    if (this.error !== undefined) return;
    // Until its stack is read, an error keeps the objects of its call frames, and so the requests that failed.
    void error.stack;
    this.error = error;
    this.recovery = new Recovery();
    this.cancelTimer = platform.clock.every(PROBE_EVERY_MS, () => this.probe());
    this.owner.onDown(error);
  }

  /** A write went through. That ends no outage, since a full Redis still takes deletions. */
  forgive(): void {
    this.failures = 0;
  }

  /** An answer that took more than half of the timeout shows that the next one may well miss it. */
  answered(waitedMs: number, timeoutMs: number): void {
    if (waitedMs > timeoutMs / 2) this.recovery?.noteSlowAnswer();
  }

  probeFailed(): void {
    this.recovery?.noteFailure();
  }

  probeSucceeded(): void {
    if (this.recovery?.noteProbe()) return this.endOutage();
    this.failures = 0;
    this.owner.onReachable();
  }

  endOutage(): void {
    if (this.error === undefined) return;
    this.reset();
    this.owner.onReachable();
    this.owner.onUp();
  }

  reset(): void {
    this.cancelTimer?.();
    this.error = this.recovery = undefined;
    this.failures = 0;
    this.probeAfresh();
  }

  /** For when the last probe is over, or lost with its connection. */
  readonly probeAfresh = (): void => {
    this.nextProbeMs = 0;
    this.patienceMs = FIRST_PATIENCE_MS;
  };

  /** A frozen server answers no probe, so each is given twice as long as the last, and they do not pile up. */
  private probe(): void {
    this.owner.tick();
    if (this.error === undefined || platform.clock.nowMs() < this.nextProbeMs) return;
    const probe = this.owner.probe();
    if (probe === undefined) return;
    this.nextProbeMs = platform.clock.nowMs() + this.patienceMs;
    this.patienceMs *= 2;
    probe.then(this.probeAfresh, this.probeAfresh);
  }
}
