import { BacklogTrend, LEAST_ROUND_DEPARTURES, LEAST_ROUND_MS } from './backlog-trend';
import { LatencyCurve } from './latency-curve';
import { Sample } from './sample';
import type { Slot } from './slot';

/** A queue that takes less time than this to get through harms nobody. */
const HARMLESS_MS = 100;
const LEAST_STANDING_BACKLOG = 24;
/** In a queue, nearly all that were ahead of a request finish before it does. */
const LEAST_SHARE_IN_ORDER = 0.85;
const LEAST_LATENCY_RISE = 1.3;
const RECENT_REQUESTS = 24;

/** What was seen of a queue behind the handlers. */
export type QueueSighting = {
  /** Requests per millisecond. */
  readonly throughput: number;
  /** About what a request takes when it does not queue. */
  readonly baselineMs: number;
  /** Absent if the queue is certain. Otherwise these requests were slow, and a lower limit has to show that it helps. */
  readonly suspects?: Sample;
};

/** Moving averages since the backlog began to grow. The first round is left out, since it began before the change. */
class Rise {
  /** The latency in the first round that is not left out. */
  earlyMs: number | undefined = undefined;
  shareInOrder = 0;
  private latencyMs = 0;
  private finishedAhead = 0;
  private count = 0;

  add(latencyMs: number, inFlightAtStart: number, finishedMeanwhile: number): void {
    if (this.count < RECENT_REQUESTS) this.count++;
    const finishedAhead = Math.min(finishedMeanwhile, inFlightAtStart);
    this.shareInOrder += (finishedAhead / inFlightAtStart - this.shareInOrder) / this.count;
    this.latencyMs += (latencyMs - this.latencyMs) / this.count;
    this.finishedAhead += (finishedAhead - this.finishedAhead) / this.count;
  }

  get throughput(): number {
    return this.finishedAhead / this.latencyMs;
  }
}

/** Watches a service that is not being limited, for a queue that its handlers wait in, such as a connection pool's. */
export class QueueDetector {
  private readonly trend = new BacklogTrend();
  private readonly curve = new LatencyCurve();
  private rise: Rise | undefined;
  private round = new Sample();
  private roundMs = LEAST_ROUND_MS;
  private departures = 0;
  /** The requests that have finished since the curve began to show a queue. */
  private suspects: Sample | undefined;

  constructor(private roundStartMs: number) {}

  /** `finished` is the total so far. */
  noteFinished(slot: Slot, finished: number, nowMs: number): void {
    const latencyMs = nowMs - slot.startMs;
    this.round.add(latencyMs, slot.inFlightAtStart);
    this.curve.add(latencyMs, slot.inFlightAtStart);
    this.suspects?.add(latencyMs, slot.inFlightAtStart);
    this.rise?.add(latencyMs, slot.inFlightAtStart, finished - slot.finishedAtStart);
  }

  /** `cpuLimited` says whether the CPU's limit is in force. */
  noteDeparture(inFlight: number, cpuLimited: boolean, nowMs: number): QueueSighting | undefined {
    this.departures++;
    if (this.round.count < LEAST_ROUND_DEPARTURES || nowMs - this.roundStartMs < this.roundMs)
      return undefined;
    const throughput = this.departures / (nowMs - this.roundStartMs);
    const harms = Math.max(inFlight / throughput, this.round.weightedMs) >= HARMLESS_MS;
    const growing = this.growingQueue(inFlight, cpuLimited);
    const standing = this.standingQueue(harms ? inFlight : 0, nowMs);
    this.curve.forgetAbove(inFlight);
    // Requests can end in batches, one latency apart, so a shorter round would see now a rise and now a fall.
    this.roundMs = Math.max(
      LEAST_ROUND_MS,
      this.rise?.earlyMs ?? Math.min(this.round.meanMs, 2 * this.curve.baselineMs),
    );
    this.round = new Sample();
    this.roundStartMs = nowMs;
    this.departures = 0;
    return harms ? (growing ?? standing) : undefined;
  }

  get baselineMs(): number {
    return this.curve.baselineMs || 0;
  }

  private growingQueue(inFlight: number, cpuLimited: boolean): QueueSighting | undefined {
    const { rise, round, trend } = this;
    const keepsGrowing = trend.keepsGrowing(inFlight, this.departures);
    // The CPU's limit can interrupt a rise. A new one would take a latency that includes the queue for its baseline.
    if (trend.isRising) this.rise ??= new Rise();
    else if (!cpuLimited) this.rise = undefined;
    if (rise === undefined) return undefined;
    rise.earlyMs ??= round.meanMs;
    if (!keepsGrowing || rise.shareInOrder < LEAST_SHARE_IN_ORDER) return undefined;
    const baselineMs = Math.max(rise.earlyMs, this.curve.baselineMs);
    return round.meanMs >= LEAST_LATENCY_RISE * baselineMs
      ? { throughput: rise.throughput, baselineMs }
      : undefined;
  }

  private standingQueue(backlog: number, nowMs: number): QueueSighting | undefined {
    const watched =
      backlog >= LEAST_STANDING_BACKLOG && (this.suspects !== undefined || this.curve.showsQueue);
    const verdict = this.trend.judge(watched ? backlog : undefined, this.departures, nowMs);
    const { suspects } = this;
    this.suspects = verdict === 'open' ? (suspects ?? new Sample()) : undefined;
    if (verdict !== 'standing' || suspects === undefined || !this.curve.showsQueue) return undefined;
    return {
      throughput: suspects.weightedInFlight / suspects.weightedMs,
      baselineMs: this.curve.baselineMs,
      suspects,
    };
  }
}
