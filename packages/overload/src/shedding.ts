/** A backlog may be a burst until a request has waited for this multiple of `maxWait`, and of the latency. */
const WAIT_FACTOR = 50;
const LATENCY_FACTOR = 20;
/** A lost request adds two to the pressure, and a start that empties the queue takes one off. */
const PRESSURE_TO_SHED = 8;
const MOST_PRESSURE = 16;
/** In a surge, this share of the queue's recent changes are arrivals and not starts. */
const SURGE_SHARE = 0.68;
const PASSING_SHARE = 0.45;
const SURGE_MEMORY = 64;

/**
 * Decides whether waiting requests are shed. To wait for a bottleneck does no harm, since they would wait for it anyway.
 * So shedding begins only when clients give up, or when the backlog has lasted too long to be a burst.
 */
export class Shedding {
  private pressure = 0;
  private mostPressure = MOST_PRESSURE;
  private arrivalShare = 0;

  constructor(private readonly maxWaitMs: number) {}

  get isOn(): boolean {
    return this.pressure >= PRESSURE_TO_SHED;
  }

  /** Whether the backlog is being worked off. It is then served in order, as it would be without us. */
  get isPassing(): boolean {
    return !this.isOn && this.arrivalShare < PASSING_SHARE;
  }

  noteWaiter(): void {
    this.arrivalShare += (1 - this.arrivalShare) / SURGE_MEMORY;
  }

  noteStart(stillWaiting: number): void {
    this.arrivalShare -= this.arrivalShare / SURGE_MEMORY;
    if (stillWaiting === 0) this.pressure = Math.max(0, this.pressure - 1);
  }

  /** For a request that found no room in the queue, was shed, or whose client gave up waiting. */
  noteLoss(): void {
    if (!this.isPassing) this.pressure = Math.min(this.pressure + 2, this.mostPressure);
  }

  review(longestWaitMs: number, { baselineMs = 0, capacity = 0 } = {}): void {
    // A limit that rises empties the queue for a moment, which must not pass for the end of the overload.
    this.mostPressure = MOST_PRESSURE + capacity * baselineMs;
    const tooLongMs = Math.max(WAIT_FACTOR * this.maxWaitMs, LATENCY_FACTOR * baselineMs);
    if (longestWaitMs >= tooLongMs) this.pressure = this.mostPressure;
  }

  /** While far more come than can be served, the oldest would wait long in any order, and the newest can be in time. */
  servesNewestFirst(longestWaitMs: number): boolean {
    return longestWaitMs > this.maxWaitMs / 4 && (this.isOn || this.arrivalShare > SURGE_SHARE);
  }
}
