/** A backlog may be a burst until it takes this multiple of `maxWait` to serve, and this multiple of the latency. */
const WAIT_FACTOR = 25;
const LATENCY_FACTOR = 10;
const LEAST_FINISHED = 16;
/** A lost request adds two to the pressure, and a start that empties the queue takes one off. */
const PRESSURE_TO_SHED = 8;
const MOST_PRESSURE = 16;
/** In a surge, this share of the queue's recent changes are arrivals and not starts. */
const SURGE_SHARE = 0.68;
const PASSING_SHARE = 0.45;
const SURGE_MEMORY = 64;
const LEAST_ALLOWANCE = 4;

interface Queue {
  readonly size: number;
  readonly oldest: { readonly sinceMs: number } | undefined;
}

/**
 * Decides whether waiting requests are shed. To wait for a bottleneck does no harm, since they would wait for it anyway.
 * So shedding begins only when clients give up, or when the backlog has become too long to be a burst.
 */
export class Shedding {
  private pressure = 0;
  private mostPressure = MOST_PRESSURE;
  private arrivalShare = 0;
  /** Since the queue was last empty. */
  private sinceMs = 0;
  private finished = 0;
  /** Since the last allowance. */
  private arrivals = 0;

  constructor(
    private readonly maxWaitMs: number,
    private readonly queue: Queue,
  ) {}

  get isOn(): boolean {
    return this.pressure >= PRESSURE_TO_SHED;
  }

  /** Whether the backlog is being worked off. It is then served in order, as it would be without us. */
  get isPassing(): boolean {
    return !this.isOn && this.arrivalShare < PASSING_SHARE;
  }

  noteWaiter(nowMs: number): void {
    if (this.queue.size === 1) [this.sinceMs, this.finished] = [nowMs, 0];
    this.arrivals++;
    this.arrivalShare += (1 - this.arrivalShare) / SURGE_MEMORY;
  }

  noteStart(): void {
    this.arrivalShare -= this.arrivalShare / SURGE_MEMORY;
    if (this.queue.size === 0) this.pressure = Math.max(0, this.pressure - 1);
  }

  noteFinished(): void {
    this.finished++;
  }

  /** How many may be shed now. To refuse a whole backlog at once would hold up the handlers. */
  takeAllowance(): number {
    const allowance = LEAST_ALLOWANCE + 2 * this.arrivals;
    this.arrivals = 0;
    return allowance;
  }

  /** For a request that was shed, or whose client gave up waiting. */
  noteLoss(): void {
    this.pressure = Math.min(this.pressure + 2, this.mostPressure);
  }

  review(nowMs: number, known: { baselineMs: number; capacity: number } | undefined): void {
    // A limit that rises empties the queue for a moment, which must not pass for the end of the overload.
    this.mostPressure = MOST_PRESSURE + (known === undefined ? 0 : known.capacity * known.baselineMs);
    const { size, oldest } = this.queue;
    if (oldest === undefined) return;
    const throughput = Math.max(this.finished / (nowMs - this.sinceMs), known?.capacity ?? 0);
    const drainMs = this.finished < LEAST_FINISHED ? 0 : size / throughput;
    const tooLongMs = Math.max(WAIT_FACTOR * this.maxWaitMs, LATENCY_FACTOR * (known?.baselineMs ?? 0));
    if (nowMs - oldest.sinceMs >= 2 * tooLongMs || (this.arrivalShare > SURGE_SHARE && drainMs >= tooLongMs))
      this.pressure = this.mostPressure;
  }

  /** While far more come than can be served, the oldest would wait long in any order, and the newest can be in time. */
  servesNewestFirst(nowMs: number): boolean {
    const isStale = nowMs - this.queue.oldest!.sinceMs > this.maxWaitMs / 4;
    return isStale && (this.isOn || this.arrivalShare > SURGE_SHARE);
  }
}
