import { LimitSearch } from './limit-search';
import { Measurement } from './measurement';
import type { QueueSighting } from './queue-detector';
import type { Slot } from './slot';

/** Light clients may go this far over the limit. */
const LEAST_RESERVE = 8;
const RESERVE_SHARE = 0.1;
/** While a backlog drains, light clients may take the rest of the slots that come free. */
const DRAIN_PER_DEPARTURE = 0.35;
/** The overload is over when fewer requests than this share of the capacity have come for a while. */
const CALM_SHARE = 0.9;
const CALM_MS = 250;
const LEAST_CALM_REQUESTS = 8;
/** It is also over when nothing has been refused for this long and for this many requests. */
const UNUSED_MS = 5000;
const UNUSED_REQUESTS = 200;

/** The concurrency limit during one period of overload. */
export class AdaptiveLimit {
  limit = 1;
  isOver = false;
  private readonly search: LimitSearch;
  /** None while more are in flight than the limit allows. */
  private measurement: Measurement | undefined;
  private draining: number;
  /** How many more requests the service could have taken. It never falls below zero. */
  private spare = 0;
  private arrivalMs: number;
  private refusalMs: number;
  private arrivalsSinceRefusal = 0;

  constructor(sighting: QueueSighting, inFlight: number, nowMs: number) {
    this.search = new LimitSearch(sighting);
    this.arrivalMs = this.refusalMs = nowMs;
    this.draining = inFlight;
    this.aim(0);
  }

  /** The most in flight when light clients have gone over the limit. */
  get ceiling(): number {
    return Math.max(this.draining, this.limit) + Math.max(LEAST_RESERVE, RESERVE_SHARE * this.limit);
  }

  noteArrival(nowMs: number): void {
    const { capacity } = this.search;
    this.spare = Math.max(0, this.spare + CALM_SHARE * capacity * (nowMs - this.arrivalMs) - 1);
    this.arrivalMs = nowMs;
    const unused = ++this.arrivalsSinceRefusal > UNUSED_REQUESTS && nowMs - this.refusalMs > UNUSED_MS;
    if (unused || this.spare > Math.max(LEAST_CALM_REQUESTS, capacity * CALM_MS)) this.isOver = true;
  }

  noteRefusal(nowMs: number): void {
    this.refusalMs = nowMs;
    this.arrivalsSinceRefusal = 0;
  }

  /** `inFlight` does not yet include the request. */
  noteStart(inFlight: number, nowMs: number): void {
    this.measurement?.advance(inFlight, nowMs);
  }

  /** `inFlight` no longer includes the request. */
  noteDeparture(slot: Slot, cancelled: boolean, inFlight: number, nowMs: number): void {
    const { measurement } = this;
    // A request that a rule refused was no demand on the service.
    if (cancelled) this.spare++;
    else this.draining = Math.max(0, this.draining - DRAIN_PER_DEPARTURE);
    if (measurement === undefined) {
      if (inFlight < this.limit || this.draining <= this.limit) this.measure(inFlight, nowMs);
      return;
    }
    measurement.advance(inFlight + 1, nowMs);
    const reading = measurement.noteDeparture(slot, cancelled, inFlight, nowMs);
    if (reading === undefined) return;
    if (!this.search.take(reading)) this.isOver = true;
    this.aim(Math.max(0, reading.inFlight - this.limit));
    this.draining = inFlight;
    if (inFlight < this.limit) this.measure(inFlight, nowMs);
    else this.measurement = undefined;
  }

  /** Leaves room for those that go over the limit, or they would push the search ever higher. */
  private aim(overshoot: number): void {
    this.limit = Math.max(1, Math.round(this.search.target - Math.floor(overshoot)));
  }

  private measure(inFlight: number, nowMs: number): void {
    this.draining = 0;
    this.measurement = new Measurement(inFlight, nowMs);
  }
}
