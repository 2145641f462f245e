import type { Reading } from './measurement';
import type { QueueSighting } from './queue-detector';

/** The limit stays this far above the knee, so that the bottleneck always has work. */
const HEADROOM = 1.3;
const CUT = 0.67;
/** A limit that is still too high after two cuts is halved, unless it is small. */
const LEAST_TO_HALVE = 24;
/** A cut below the knee costs throughput, so cuts that find the same knee come ever more rarely. */
const MOST_READINGS_PER_CUT = 16;
/** A change of latency by this factor brings the next cut forward. */
const CHANGE = 1.4;
/** With fewer in flight than this share of the limit, a reading says nothing about the limit. */
const LEAST_USE = 0.75;

type Step =
  | {
      readonly kind: 'test';
      readonly inFlight: number;
      readonly weightedMs: number;
      readonly baselineMs: number;
    }
  | { readonly kind: 'first'; readonly baselineMs: number }
  | { readonly kind: 'lowered'; readonly before: Reading }
  | { readonly kind: 'raised'; readonly knee: number; readonly latencyMs: number; readonly times: number }
  | { readonly kind: 'held'; readonly latencyMs: number; readonly readings: number };

/** 1 if latency changed in proportion to the number in flight, as in a queue, and 0 if it did not change. */
function elasticity(latencyRatio: number, inFlightRatio: number): number {
  return Math.log(latencyRatio) / Math.log(inFlightRatio);
}

/**
 * Finds the knee: the fewest requests in flight that give the full throughput. It compares each reading with the one
 * before it and not with a baseline, so nothing can drift, and a dependency that has become slower does not mislead it.
 */
export class LimitSearch {
  /** How many should be in flight. */
  target: number;
  /** Requests per millisecond. */
  capacity: number;
  private step: Step;
  private readingsPerCut = 1;
  private cutsInARow = 0;

  /** `longLoad` is how many slots go to requests that turn out to be long. */
  constructor(
    { throughput, baselineMs, suspects }: QueueSighting,
    private readonly longLoad: number,
  ) {
    this.capacity = throughput;
    if (suspects === undefined) {
      this.step = { kind: 'first', baselineMs };
      this.target = HEADROOM * throughput * baselineMs + longLoad + 1;
    } else {
      const { weightedInFlight: inFlight, weightedMs } = suspects;
      this.step = { kind: 'test', inFlight: inFlight + longLoad, weightedMs, baselineMs };
      this.target = CUT * (inFlight + longLoad);
    }
  }

  /** Answers false if there was no queue after all. */
  take(reading: Reading, limitBinds: boolean): boolean {
    const { step } = this;
    if (!limitBinds && reading.inFlight < LEAST_USE * Math.floor(this.target)) return step.kind !== 'test';
    if (step.kind === 'test') return this.afterTest(step, reading);
    if (step.kind === 'lowered') this.afterCut(step.before, reading);
    else if (step.kind === 'raised') this.afterRaise(step, reading);
    else if (step.kind === 'first') this.afterFirst(step.baselineMs, reading);
    else this.afterHold(step, reading);
    return true;
  }

  private afterTest(step: Step & { kind: 'test' }, reading: Reading): boolean {
    const helped = elasticity(reading.weightedMs / step.weightedMs, reading.inFlight / step.inFlight) > 0.5;
    this.target = Math.min(this.target, HEADROOM ** 2 * this.capacity * step.baselineMs + this.longLoad + 1);
    this.step = { kind: 'first', baselineMs: step.baselineMs };
    return helped;
  }

  private afterFirst(baselineMs: number, reading: Reading): void {
    const { throughput, latencyMs, inFlight } = reading;
    if (throughput < LEAST_USE * this.capacity)
      return this.raise(Math.min(this.capacity * latencyMs, 2 * inFlight), latencyMs, 1);
    if (latencyMs > HEADROOM ** 2 * baselineMs) return this.lower(reading);
    this.readingsPerCut = 4;
    this.step = { kind: 'held', latencyMs, readings: 1 };
  }

  private afterCut(before: Reading, reading: Reading): void {
    const ratio = reading.inFlight / before.inFlight;
    const stillQueues = ratio < 0.9 && elasticity(reading.latencyMs / before.latencyMs, ratio) > 0.85;
    const goesOn = stillQueues && reading.inFlight > 1.5;
    this.readingsPerCut = goesOn ? 1 : Math.min(4 * this.readingsPerCut, MOST_READINGS_PER_CUT);
    this.cutsInARow = goesOn ? this.cutsInARow + 1 : 0;
    if (goesOn)
      return this.lower(reading, this.cutsInARow > 1 && reading.inFlight > LEAST_TO_HALVE ? 0.5 : CUT);
    const latencyMs = Math.min(before.latencyMs, reading.latencyMs);
    this.capacity = Math.max(before.throughput, reading.throughput);
    this.raise(this.capacity * latencyMs, latencyMs, 0);
  }

  private afterRaise(step: Step & { kind: 'raised' }, reading: Reading): void {
    const { inFlight, latencyMs } = reading;
    this.capacity = reading.throughput;
    const ratio = inFlight / step.knee;
    if (ratio > 1.1 && elasticity(latencyMs / step.latencyMs, ratio) < 0.4)
      this.raise(inFlight, latencyMs, step.times + 1);
    else if (step.times > 2) this.lower(reading);
    else this.step = { kind: 'held', latencyMs, readings: 1 };
  }

  private afterHold(step: Step & { kind: 'held' }, reading: Reading): void {
    const changed = Math.abs(Math.log(reading.latencyMs / step.latencyMs)) > Math.log(CHANGE);
    if (changed || step.readings >= this.readingsPerCut) return this.lower(reading);
    this.capacity += (reading.throughput - this.capacity) / 4;
    this.step = { ...step, readings: step.readings + 1 };
  }

  private lower(before: Reading, cut: number = CUT): void {
    this.capacity = before.throughput;
    this.target = Math.max(1, Math.round(cut * before.inFlight));
    this.step = { kind: 'lowered', before };
  }

  /** A limit that is far too low doubles, once small steps have failed to reach the knee. */
  private raise(knee: number, latencyMs: number, times: number): void {
    this.target = Math.round(knee * (times > 1 ? 2 : HEADROOM)) + 1;
    this.step = { kind: 'raised', knee, latencyMs, times };
  }
}
