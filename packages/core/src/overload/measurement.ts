import { Sample } from './sample';
import type { Slot } from './slot';

/** A few requests may take much longer than the rest, and are not waited for. */
const TURNOVER_SHARE = 0.8;
const LEAST_MS = 100;
const LEAST_SAMPLES = 8;
const MOST_SAMPLES = 2000;
const MOST_ERROR = 0.06;

/** How the service did under one limit. */
export interface Reading {
  /** The mean over the time. */
  readonly inFlight: number;
  readonly latencyMs: number;
  readonly weightedMs: number;
  /** Requests per millisecond, by Little's law. Counting them would be thrown off by requests that end in batches. */
  readonly throughput: number;
}

/** Waits until the requests that ran under the old limit are gone, and then measures until the result is precise. */
export class Measurement {
  private sample: Sample | undefined;
  private sinceMs = 0;
  /** How many of the requests that were running at `sinceMs` have yet to leave. */
  private toLeave = 0;
  private area = 0;
  private lastMs = 0;

  constructor(inFlight: number, nowMs: number) {
    this.mark(inFlight, nowMs);
  }

  /** Call it before each change of the number in flight. */
  advance(inFlight: number, nowMs: number): void {
    this.area += inFlight * (nowMs - this.lastMs);
    this.lastMs = nowMs;
  }

  /** A cancelled request has no latency. */
  noteDeparture(slot: Slot, cancelled: boolean, inFlight: number, nowMs: number): Reading | undefined {
    const { sample } = this;
    if (slot.startMs <= this.sinceMs) this.toLeave--;
    if (!cancelled) sample?.add(nowMs - slot.startMs, slot.inFlightAtStart);
    if (this.toLeave > 0) return undefined;
    if (sample === undefined) {
      this.sample = new Sample();
      return void this.mark(inFlight, nowMs);
    }
    const { count, meanMs: latencyMs, weightedMs } = sample;
    if (count < LEAST_SAMPLES || nowMs - this.sinceMs < LEAST_MS || latencyMs === 0) return undefined;
    if (count < MOST_SAMPLES && sample.relativeError > MOST_ERROR) return undefined;
    const mean = this.area / (nowMs - this.sinceMs);
    return { inFlight: mean, latencyMs, weightedMs, throughput: mean / latencyMs };
  }

  private mark(inFlight: number, nowMs: number): void {
    this.sinceMs = this.lastMs = nowMs;
    this.toLeave = TURNOVER_SHARE * inFlight;
    this.area = 0;
  }
}
