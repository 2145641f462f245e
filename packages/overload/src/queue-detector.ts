import type { EventLoop } from './event-loop';
import type { InFlight } from './in-flight';
import type { Slot } from './slot';

/** A round lasts for this many finished requests, and this long. */
const ROUND_REQUESTS = 8;
const ROUND_MS = 20;
/** Each sign of a queue must show this often in a row. */
const SIGNS = 3;
/** In a step, both the number of requests ahead and the latency rise by this factor. */
const STEP = 1.2;
const LEAST_STEP_REQUESTS = 4;
/** A dependency that slows little by little climbs too. So unless the backlog grows this much in one latency, it takes more steps. */
const FAST_GROWTH = 1.5;
const SLOW_STEPS = 12;
/** In a queue, nearly as many requests finish during one as were ahead of it. */
const LEAST_SHARE_IN_ORDER = 0.8;
const LATE_FACTOR = 2;
/** A queue that takes less time than this to get through harms nobody. */
export const HARMLESS_MS = 100;

/** What was seen of a queue behind the handlers. */
export interface QueueSighting {
  /** Requests per millisecond. */
  readonly throughput: number;
  /** About what a request took before the queue grew. */
  readonly baselineMs: number;
}

/** Sums over the requests that have finished lately. */
class Round {
  requests = 0;
  abandoned = 0;
  latencyMs = 0;
  /** For the geometric mean, which a few long polls do not sway. */
  logLatency = 0;
  ahead = 0;
  finishedMeanwhile = 0;

  constructor(
    readonly startMs: number,
    readonly idleMs: number,
  ) {}
}

/** Watches for a queue that the handlers wait in, such as a connection pool's, or the event loop's after an `await`. */
export class QueueDetector {
  private round: Round;
  private baselineMs = 0;
  private trustsFromMs = -Infinity;
  private steps = 0;
  private stepAhead = 0;
  private stepMs = 0;
  private abandonedRounds = 0;
  private blockedRounds = 0;

  constructor(
    private readonly inFlight: InFlight,
    private readonly loop: EventLoop,
  ) {
    this.round = new Round(loop.nowMs(), loop.idleMs());
  }

  noteFinished(slot: Slot, nowMs: number): QueueSighting | undefined {
    const { round, inFlight } = this;
    // The first answers of a process may all come from a cache. Slower requests then seem to have queued behind them.
    if (this.steps === 0 && this.baselineMs > 0 && inFlight.isQuick(this.baselineMs))
      [this.baselineMs, this.trustsFromMs] = [0, nowMs];
    if (slot.startMs < this.trustsFromMs) return undefined;
    const latencyMs = nowMs - slot.startMs;
    round.requests++;
    round.latencyMs += latencyMs;
    round.logLatency += Math.log(1 + latencyMs);
    round.ahead += slot.inFlightAtStart;
    round.finishedMeanwhile += Math.min(inFlight.departures - slot.departuresAtStart, slot.inFlightAtStart);
    if (latencyMs > Math.max(HARMLESS_MS, LATE_FACTOR * this.baselineMs) && slot.work.isAbandoned())
      round.abandoned++;
    if (round.requests < ROUND_REQUESTS || nowMs - round.startMs < ROUND_MS) return undefined;
    this.round = new Round(nowMs, this.loop.idleMs());

    // A backlog that came all at once takes no steps, but shows in answers that nobody waits for any more.
    this.abandonedRounds = round.abandoned > round.requests / 2 ? this.abandonedRounds + 1 : 0;
    // So many handlers want the CPU that the event loop neither rests nor gets to the sockets.
    const isBlocked = this.round.idleMs === round.idleMs && inFlight.lastStartMs < round.startMs;
    this.blockedRounds = isBlocked ? this.blockedRounds + 1 : 0;
    const { baselineMs } = this;
    const throughput = round.finishedMeanwhile / round.latencyMs;
    if (this.hasClimbed(round)) return { throughput, baselineMs };
    if (Math.max(this.abandonedRounds, this.blockedRounds) < SIGNS || baselineMs === 0) return undefined;
    // Requests that are this late may have sat through a hang, when nothing finished.
    const wereLate = round.latencyMs > LATE_FACTOR * baselineMs * round.requests;
    return { throughput: wereLate ? round.requests / (nowMs - round.startMs) : throughput, baselineMs };
  }

  /** In a queue, latency keeps rising with the number ahead. A slower dependency or a pause raises them only once. */
  private hasClimbed(round: Round): boolean {
    const ahead = round.ahead / round.requests;
    const latencyMs = Math.exp(round.logLatency / round.requests);
    const { count, typicalMs } = this.inFlight;
    const grows = count >= STEP * ahead + LEAST_STEP_REQUESTS;
    const inOrder = round.finishedMeanwhile >= LEAST_SHARE_IN_ORDER * round.ahead;
    if (this.baselineMs === 0) [this.baselineMs, this.stepAhead, this.stepMs] = [typicalMs, ahead, latencyMs];
    if (!inOrder && grows) return false;
    if (!inOrder || ahead * STEP < this.stepAhead) this.steps = 0;
    else if (ahead >= STEP * this.stepAhead + LEAST_STEP_REQUESTS && latencyMs >= STEP * this.stepMs)
      this.steps++;
    else if (this.steps > 0 || latencyMs > this.stepMs) return false;
    [this.stepAhead, this.stepMs] = [ahead, latencyMs];
    if (!grows && this.steps + this.abandonedRounds + this.blockedRounds === 0) this.baselineMs = typicalMs;
    return this.steps >= (count >= FAST_GROWTH * ahead ? SIGNS : SLOW_STEPS) && latencyMs >= HARMLESS_MS;
  }
}
