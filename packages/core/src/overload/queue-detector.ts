import { BacklogTrend, LEAST_ROUND_DEPARTURES, LEAST_ROUND_MS } from './backlog-trend';
import { LatencyCurve } from './latency-curve';
import { Sample } from './sample';
import type { Slot } from './slot';

/** A queue that takes less time than this to get through harms nobody. */
const HARMLESS_MS = 100;
const LEAST_STANDING_BACKLOG = 32;
/** In a queue, nearly all that were ahead of a request leave before it does. */
const LEAST_SHARE_IN_ORDER = 0.75;
const LEAST_LATENCY_RISE = 1.3;

/** What was seen of a queue behind the handlers. */
export type QueueSighting = {
  /** Requests per millisecond. */
  readonly throughput: number;
  /** About what a request takes when it does not queue. */
  readonly baselineMs: number;
  /** Absent if the queue is certain. Otherwise these requests were slow, and a lower limit has to show that it helps. */
  readonly suspects?: Sample;
};

/** The rounds since the backlog began to grow. Its first round is left out, since that began before the change. */
interface Rise {
  readonly sinceMs: number;
  secondMs: number | undefined;
  departures: number;
}

/** Watches a service that is not being limited, for a queue that its handlers wait in, such as a connection pool's. */
export class QueueDetector {
  private readonly trend = new BacklogTrend();
  private readonly curve = new LatencyCurve();
  private rise: Rise | undefined;
  private round = new Sample();
  private roundMs = LEAST_ROUND_MS;
  private departures = 0;
  private ahead = 0;
  private leftMeanwhile = 0;
  /** The requests that finished since the curve began to show a queue. */
  private suspects: Sample | undefined;

  constructor(private roundStartMs: number) {}

  /** `departures` is the total so far. */
  noteFinished(slot: Slot, departures: number, nowMs: number): void {
    const latencyMs = nowMs - slot.startMs;
    this.round.add(latencyMs, slot.inFlightAtStart);
    this.suspects?.add(latencyMs, slot.inFlightAtStart);
    this.curve.add(latencyMs, slot.inFlightAtStart);
    this.ahead += slot.inFlightAtStart;
    this.leftMeanwhile += departures - slot.departuresAtStart;
  }

  noteDeparture(inFlight: number, nowMs: number): QueueSighting | undefined {
    this.departures++;
    if (this.round.count < LEAST_ROUND_DEPARTURES || nowMs - this.roundStartMs < this.roundMs)
      return undefined;
    const throughput = this.departures / (nowMs - this.roundStartMs);
    const harms = Math.max(inFlight / throughput, this.round.weightedMs) >= HARMLESS_MS;
    const growing = this.growingQueue(inFlight, nowMs);
    const standing = this.standingQueue(harms ? inFlight : 0, throughput, nowMs);
    this.curve.forgetAbove(inFlight);
    this.roundMs = Math.max(LEAST_ROUND_MS, this.rise?.secondMs ?? this.round.meanMs);
    this.round = new Sample();
    this.roundStartMs = nowMs;
    this.departures = this.ahead = this.leftMeanwhile = 0;
    return harms ? (growing ?? standing) : undefined;
  }

  private growingQueue(inFlight: number, nowMs: number): QueueSighting | undefined {
    const { rise, round, trend } = this;
    const keepsGrowing = trend.keepsGrowing(inFlight, this.departures);
    if (!trend.isRising) return (this.rise = undefined);
    if (rise === undefined) return void (this.rise = { sinceMs: nowMs, secondMs: undefined, departures: 0 });
    rise.departures += this.departures;
    rise.secondMs ??= round.meanMs;
    const queues =
      this.leftMeanwhile >= LEAST_SHARE_IN_ORDER * this.ahead &&
      round.meanMs >= LEAST_LATENCY_RISE * rise.secondMs;
    if (!keepsGrowing || !queues) return undefined;
    return { throughput: rise.departures / (nowMs - rise.sinceMs), baselineMs: rise.secondMs };
  }

  private standingQueue(backlog: number, throughput: number, nowMs: number): QueueSighting | undefined {
    const baselineMs = backlog < LEAST_STANDING_BACKLOG ? undefined : this.curve.baselineIfQueueing();
    const queued = baselineMs === undefined ? 0 : backlog;
    const stands = this.trend.isStanding(queued, LEAST_STANDING_BACKLOG, this.departures, nowMs);
    const suspects = (this.suspects = queued === 0 ? undefined : (this.suspects ?? new Sample()));
    return stands ? { throughput, baselineMs: baselineMs!, suspects: suspects! } : undefined;
  }
}
