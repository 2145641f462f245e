import type { Reading } from './measurement';
import type { QueueSighting } from './queue-detector';

/** The limit stays this far above the knee, so that the bottleneck always has work. */
const HEADROOM = 1.3;
const CUT = 0.67;
/** A cut below the knee costs throughput, so it is tried only after this many readings. */
const READINGS_PER_PROBE = 16;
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
  | { readonly kind: 'first' }
  | { readonly kind: 'lowered'; readonly before: Reading }
  | { readonly kind: 'raised'; readonly knee: number; readonly latencyMs: number; readonly times: number }
  | { readonly kind: 'held'; readonly latencyMs: number; readonly readings: number };

/** 1 if latency changed in proportion to the number in flight, as in a queue, and 0 if it did not change. */
function elasticity(latencyRatio: number, inFlightRatio: number): number {
  return Math.log(latencyRatio) / Math.log(inFlightRatio);
}

/**
 * Finds the knee: the fewest requests in flight that give the full throughput. It compares each reading with the one
 * before it and keeps no baseline, so nothing can drift, and a dependency that has become slower does not mislead it.
 */
export class LimitSearch {
  /** How many should be in flight. */
  target: number;
  /** Requests per millisecond. */
  capacity: number;
  private step: Step;

  constructor({ throughput, baselineMs, suspects }: QueueSighting) {
    this.capacity = throughput;
    if (suspects === undefined) {
      this.step = { kind: 'first' };
      this.target = throughput * baselineMs + 1;
    } else {
      const { weightedInFlight: inFlight, weightedMs } = suspects;
      this.step = { kind: 'test', inFlight, weightedMs, baselineMs };
      this.target = CUT * inFlight;
    }
  }

  /** Answers false if there was no queue after all. */
  take(reading: Reading): boolean {
    const { step } = this;
    if (reading.inFlight < LEAST_USE * Math.floor(this.target)) return step.kind !== 'test';
    if (step.kind === 'test') return this.afterTest(step, reading);
    if (step.kind === 'lowered') this.afterCut(step.before, reading);
    else if (step.kind === 'raised') this.afterRaise(step, reading);
    else if (step.kind === 'first') this.lower(reading);
    else this.afterHold(step, reading);
    return true;
  }

  private afterTest(step: Step & { kind: 'test' }, reading: Reading): boolean {
    const helped = elasticity(reading.weightedMs / step.weightedMs, reading.inFlight / step.inFlight) > 0.5;
    this.capacity = reading.throughput;
    this.target = Math.min(this.target, HEADROOM ** 2 * reading.throughput * step.baselineMs + 1);
    this.step = { kind: 'first' };
    return helped;
  }

  private afterCut(before: Reading, reading: Reading): void {
    const ratio = reading.inFlight / before.inFlight;
    const stillQueues = ratio < 0.9 && elasticity(reading.latencyMs / before.latencyMs, ratio) > 0.8;
    if (stillQueues && reading.inFlight > 1.5) return this.lower(reading);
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
    if (changed || step.readings >= READINGS_PER_PROBE) return this.lower(reading);
    this.capacity += (reading.throughput - this.capacity) / 4;
    this.step = { ...step, readings: step.readings + 1 };
  }

  private lower(before: Reading): void {
    this.capacity = before.throughput;
    this.target = Math.max(1, Math.round(CUT * before.inFlight));
    this.step = { kind: 'lowered', before };
  }

  /** A limit that is far too low doubles, once small steps have failed to reach the knee. */
  private raise(knee: number, latencyMs: number, times: number): void {
    this.target = Math.round(knee * (times > 1 ? 2 : HEADROOM)) + 1;
    this.step = { kind: 'raised', knee, latencyMs, times };
  }
}
