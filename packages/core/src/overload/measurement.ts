import type { Departure } from './in-flight';
import { Sample } from './sample';
import type { Slot } from './slot';

/** A few requests may take much longer than the rest, and are not waited for. */
const TURNOVER_SHARE = 0.97;
const LEAST_MS = 100;
const LEAST_SAMPLES = 24;
const MOST_ERROR = 0.08;
/** A limit that is too low costs requests all the while, so a rough reading is better than a late one. */
const LONGEST_MS = 1000;
const ENOUGH_SAMPLES = 100;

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
  /** Long requests are left out of this one, as they were before there was a limit. */
  private readonly finished = new Sample();
  private sinceMs = 0;
  /** How many of the requests that were running at `sinceMs` have yet to leave. */
  private toLeave = 0;
  private area = 0;
  private lastMs = 0;

  constructor(
    inFlight: number,
    readonly startMs: number,
  ) {
    this.mark(inFlight, startMs);
  }

  /** Call it before each change of the number in flight. */
  advance(inFlight: number, nowMs: number): void {
    this.area += inFlight * (nowMs - this.lastMs);
    this.lastMs = nowMs;
  }

  noteDeparture(slot: Slot, how: Departure, inFlight: number, nowMs: number): Reading | undefined {
    const { sample } = this;
    if (slot.startMs <= this.sinceMs) this.toLeave--;
    if (sample !== undefined && (how === 'finished' || how === 'long') && slot.startMs >= this.startMs) {
      sample.add(nowMs - slot.startMs, slot.inFlightAtStart);
      if (how === 'finished') this.finished.add(nowMs - slot.startMs, slot.inFlightAtStart);
    }
    if (this.toLeave > 0) return undefined;
    if (sample === undefined) {
      this.sample = new Sample();
      return void this.mark(inFlight, nowMs);
    }
    const { count, meanMs: latencyMs } = sample;
    if (count < LEAST_SAMPLES || nowMs - this.sinceMs < LEAST_MS || latencyMs === 0) return undefined;
    const isOverdue = count >= ENOUGH_SAMPLES && nowMs - this.sinceMs >= Math.max(LONGEST_MS, 4 * latencyMs);
    if (!isOverdue && sample.relativeError > MOST_ERROR) return undefined;
    const mean = this.area / (nowMs - this.sinceMs);
    return { inFlight: mean, latencyMs, weightedMs: this.finished.weightedMs, throughput: mean / latencyMs };
  }

  private mark(inFlight: number, nowMs: number): void {
    this.sinceMs = this.lastMs = nowMs;
    this.toLeave = TURNOVER_SHARE * inFlight;
    this.area = 0;
  }
}
