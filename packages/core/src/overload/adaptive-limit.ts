import type { Departure } from './in-flight';
import type { LimitSearch } from './limit-search';
import { Measurement } from './measurement';
import type { Slot } from './slot';

/** Light clients may go this far over the limit. */
const LEAST_RESERVE = 8;
const RESERVE_SHARE = 0.3;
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
  /** None while more are in flight than the limit allows. */
  private measurement: Measurement | undefined;
  private draining: number;
  /** How many more requests the service could have taken. It never falls below zero. */
  private spare = 0;
  private demandMs: number;
  /** Requests are counted as demand when they end. Those that have started since `spare` was zero are demand too. */
  private unfinished = 0;
  private refusalMs: number;
  private servedSinceRefusal = 0;

  constructor(
    private readonly search: LimitSearch,
    inFlight: number,
    nowMs: number,
  ) {
    this.demandMs = this.refusalMs = nowMs;
    this.draining = inFlight;
    this.aim(0);
  }

  /** The most in flight when light clients have gone over the limit. */
  get ceiling(): number {
    return Math.max(this.draining, this.limit) + Math.max(LEAST_RESERVE, RESERVE_SHARE * this.limit);
  }

  noteIdle(nowMs: number): void {
    this.noteDemand(nowMs, 0);
  }

  /** For a request that was shed, or whose client gave up waiting. */
  noteRefusal(nowMs: number): void {
    this.refusalMs = nowMs;
    this.servedSinceRefusal = 0;
    this.noteDemand(nowMs);
  }

  /** `inFlight` does not yet include the request. */
  noteStart(inFlight: number, nowMs: number): void {
    this.measurement?.advance(inFlight, nowMs);
    this.unfinished++;
  }

  /** `inFlight` no longer includes the request. */
  noteDeparture(slot: Slot, how: Departure, inFlight: number, nowMs: number): void {
    const { measurement } = this;
    this.unfinished--;
    // A request that a rule refused, or that was quick, used none of the capacity.
    if (how === 'finished' || how === 'long') {
      this.draining = Math.max(0, this.draining - DRAIN_PER_DEPARTURE);
      this.servedSinceRefusal++;
      this.noteDemand(nowMs);
    }
    if (measurement === undefined) {
      if (inFlight < this.limit || this.draining <= this.limit) this.measure(inFlight, nowMs);
      return;
    }
    measurement.advance(inFlight + 1, nowMs);
    const reading = measurement.noteDeparture(slot, how, inFlight, nowMs);
    if (reading === undefined) return;
    const limitBinds = this.refusalMs > measurement.startMs;
    if (!this.search.take(reading, limitBinds)) this.isOver = true;
    this.aim(limitBinds ? reading.inFlight - this.limit : 0);
    this.draining = inFlight;
    if (inFlight < this.limit) this.measure(inFlight, nowMs);
    else this.measurement = undefined;
  }

  private noteDemand(nowMs: number, requests: number = 1): void {
    const { capacity } = this.search;
    this.spare = Math.max(0, this.spare + CALM_SHARE * capacity * (nowMs - this.demandMs) - requests);
    this.demandMs = nowMs;
    const unused = this.servedSinceRefusal > UNUSED_REQUESTS && nowMs - this.refusalMs > UNUSED_MS;
    if (this.spare === 0) this.unfinished = 0;
    const calm = this.spare - Math.max(0, this.unfinished);
    if (unused || calm > Math.max(LEAST_CALM_REQUESTS, capacity * CALM_MS)) this.isOver = true;
  }

  /** Light clients put more in flight than the limit, and pacing fewer. The next limit makes up for that. */
  private aim(excess: number): void {
    const { target } = this.search;
    this.limit = Math.max(1, Math.round(Math.min(target - Math.trunc(excess), 2 * target)));
  }

  private measure(inFlight: number, nowMs: number): void {
    this.draining = 0;
    this.measurement = new Measurement(inFlight, nowMs);
  }
}
