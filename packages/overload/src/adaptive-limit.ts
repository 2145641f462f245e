import type { InFlight } from './in-flight';
import { HARMLESS_MS, type QueueSighting } from './queue-detector';

/** The limit stays this far above the fewest that give the full throughput, so that the bottleneck always has work. */
const HEADROOM = 1.5;
/** A probe cuts the limit by more than the headroom, so that it gets below the bottleneck's size. */
const PROBE_SHARE = 0.5;
const READINGS_PER_PROBE = 8;
const LEAST_READING_REQUESTS = 24;
/** The overload is over when nothing has waited for this long, and for two latencies. */
const CALM_MS = 1000;

/**
 * The concurrency limit during one overload. By Little's law, the throughput times the latency without a queue is the
 * number of requests that keeps the bottleneck busy. The first is read under the limit, and the second in a probe below it.
 */
export class AdaptiveLimit {
  limit = Infinity;
  baselineMs: number;
  /** Requests per millisecond. */
  capacity: number;
  private readingsLeft = 0;
  /** The reading begins at this count of departures, when those that started under the last limit are gone. */
  private fromDepartures = 0;
  private fromMs = 0;
  private fromTotalMs = 0;
  private waitedMs: number;
  /** When the limit fell below the number in flight. No reading begins until a request that started since has ended. */
  private cutMs: number | undefined;

  constructor(
    { throughput, baselineMs }: QueueSighting,
    private readonly inFlight: InFlight,
    private readonly queue: { readonly size: number },
    nowMs: number,
  ) {
    this.capacity = throughput;
    this.baselineMs = baselineMs;
    this.waitedMs = nowMs;
    inFlight.expect(baselineMs, nowMs);
    this.set(throughput * baselineMs + 1, nowMs);
  }

  /** The limit outside a probe. */
  get heldLimit(): number {
    return this.capacity * Math.max(HEADROOM * this.baselineMs, HARMLESS_MS / 2) + 1;
  }

  private get isProbing(): boolean {
    return this.readingsLeft === 0;
  }

  isOver(nowMs: number): boolean {
    if (this.queue.size > 0) this.waitedMs = nowMs;
    return nowMs - this.waitedMs > Math.max(CALM_MS, 2 * this.baselineMs);
  }

  noteDeparture(startMs: number, nowMs: number): void {
    const { inFlight } = this;
    if (this.cutMs !== undefined && startMs < this.cutMs) return this.delayReading();
    this.cutMs = undefined;
    const requests = inFlight.departures - this.fromDepartures;
    if (requests === 0) [this.fromMs, this.fromTotalMs] = [nowMs, inFlight.totalMs(nowMs)];
    const elapsedMs = nowMs - this.fromMs;
    // Requests can end in waves, so only a whole number of turnovers gives the true rate.
    if (requests < LEAST_READING_REQUESTS || requests % this.limit !== 0) return;
    const [throughput, latencyMs] = [
      requests / elapsedMs,
      (inFlight.totalMs(nowMs) - this.fromTotalMs) / requests,
    ];
    if (this.isProbing) this.afterProbe(throughput, latencyMs, nowMs);
    else this.afterReading(throughput, latencyMs, nowMs);
  }

  private delayReading(): void {
    this.fromDepartures = Math.max(this.fromDepartures, this.inFlight.departures + 1);
  }

  private afterProbe(throughput: number, latencyMs: number, nowMs: number): void {
    this.readingsLeft = READINGS_PER_PROBE;
    this.baselineMs = latencyMs;
    this.capacity = Math.max(this.capacity, throughput);
    this.set(this.heldLimit, nowMs);
  }

  private afterReading(throughput: number, latencyMs: number, nowMs: number): void {
    // Long polls that end together look like more than the limit can let through.
    this.capacity = (this.capacity + Math.min(throughput, this.limit / this.baselineMs)) / 2;
    // Much more latency than the limit should give means that what is known is out of date.
    if (latencyMs > HEADROOM ** 2 * this.baselineMs) [this.capacity, this.readingsLeft] = [throughput, 1];
    if (latencyMs > HARMLESS_MS && --this.readingsLeft === 0)
      this.set(PROBE_SHARE * throughput * latencyMs, nowMs);
    else this.set(Math.max(this.limit, this.heldLimit), nowMs);
  }

  private set(limit: number, nowMs: number): void {
    const { inFlight } = this;
    const next = Math.max(1, Math.round(limit));
    this.fromDepartures = inFlight.departures + (next === this.limit && !this.isProbing ? 0 : next);
    if (next < inFlight.count && next !== this.limit) this.cutMs = nowMs;
    [this.limit, this.fromMs, this.fromTotalMs] = [next, nowMs, inFlight.totalMs(nowMs)];
  }
}
