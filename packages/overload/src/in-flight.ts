import { Slot, SlotList, type Work } from './slot';

/** At this age a request that only waits for its client stops counting. */
const STREAM_MS = 250;
/** One that a later request has overtaken stops counting at this multiple of the typical latency, or at this age. */
const LONG_FACTOR = 4;
const LEAST_LONG_MS = 1000;
/** A handler may never end, so any request stops counting this much later. */
const FORGET_MS = 10_000;
/** A request that takes less than this share of the root mean square latency did not wait where the others do. */
const QUICK_SHARE = 0.125;
const SAMPLES = 32;

/** A mean of the latest values. */
class MovingMean {
  value = 0;
  private count = 0;

  constructor(private readonly samples: number) {}

  add(value: number): void {
    if (this.count < this.samples) this.count++;
    this.value += (value - this.value) / this.count;
  }
}

/** The requests that use the service's capacity. It leaves out streams, long polls and handlers that never end. */
export class InFlight {
  /** How many have finished, apart from quick ones. */
  departures = 0;
  lastStartMs = 0;
  private readonly young = new SlotList();
  /** Older than `STREAM_MS`. */
  private readonly older = new SlotList();
  /** Squares, so that a route that is slow stands out among many that answer from a cache. */
  private readonly meanSquare = new MovingMean(8 * SAMPLES);
  private readonly typical = new MovingMean(SAMPLES);
  /** The latest start of a request that has departed. */
  private overtakenMs = -Infinity;
  private departedMs = 0;
  private hasFinishedOne = false;
  private learnsFromMs = -Infinity;
  private area = 0;
  private areaMs = 0;

  get count(): number {
    return this.young.size + this.older.size;
  }

  /** The mean latency of the requests that are not quick. It is 0 until one has finished. */
  get typicalMs(): number {
    return this.typical.value;
  }

  /** The time that all requests together have spent in flight. */
  totalMs(nowMs: number): number {
    this.area += this.count * (nowMs - this.areaMs);
    this.areaMs = nowMs;
    return this.area;
  }

  /** The latency of a backlog says nothing about the requests that start once it is gone. */
  expect(latencyMs: number, nowMs: number): void {
    this.typical.value = latencyMs;
    this.meanSquare.value = Math.min(latencyMs, LEAST_LONG_MS) ** 2;
    this.learnsFromMs = nowMs;
  }

  start(work: Work, nowMs: number): Slot {
    this.totalMs(nowMs);
    this.lastStartMs = nowMs;
    const slot = new Slot(work, nowMs, this.count + 1, this.departures);
    this.young.append(slot);
    return slot;
  }

  /** Answers whether the request was quick. A `cancelled` one never reached its handler. */
  end(slot: Slot, how: 'finished' | 'cancelled', nowMs: number): boolean {
    slot.hasEnded = true;
    const wasLong = slot.list === undefined;
    if (!wasLong) this.remove(slot, nowMs);
    if (how === 'cancelled') return false;
    this.hasFinishedOne = true;
    if (!wasLong) this.learn(slot, nowMs);
    if (this.isQuick(nowMs - slot.startMs)) return true;
    this.departedMs = nowMs;
    this.overtakenMs = Math.max(this.overtakenMs, slot.startMs);
    this.departures++;
    return false;
  }

  /** Stops counting the requests that have become too old. Answers how many of them have begun their answers. */
  age(nowMs: number): number {
    const { young, older } = this;
    let streams = 0;
    for (
      let slot = young.first;
      slot !== undefined && nowMs - slot.startMs >= STREAM_MS;
      slot = young.first
    ) {
      this.remove(slot, nowMs);
      slot.hasEnded = slot.work.waitsForClient();
      if (slot.hasEnded) streams++;
      else older.append(slot);
    }
    for (let slot = older.first; slot !== undefined && this.isLong(slot, nowMs); slot = older.first) {
      this.remove(slot, nowMs);
      // A route may be this slow. But a crowd of long polls must not outvote the requests that finish.
      if (slot.startMs < this.overtakenMs && this.hasFinishedOne) this.learn(slot, nowMs);
      this.hasFinishedOne = false;
    }
    return streams;
  }

  /** A request that waits in a queue is old too, but is not overtaken. */
  private isLong({ startMs }: Slot, nowMs: number): boolean {
    const longMs = Math.max(LEAST_LONG_MS, LONG_FACTOR * this.typicalMs);
    if (startMs < this.overtakenMs) return nowMs - startMs >= longMs;
    return nowMs - Math.max(startMs, this.departedMs) >= longMs + FORGET_MS;
  }

  private remove(slot: Slot, nowMs: number): void {
    this.totalMs(nowMs);
    slot.list!.remove(slot);
  }

  private learn({ startMs }: Slot, nowMs: number): void {
    const latencyMs = startMs <= this.learnsFromMs ? this.typicalMs : nowMs - startMs;
    this.meanSquare.add(Math.min(latencyMs, LEAST_LONG_MS) ** 2);
    if (!this.isQuick(latencyMs)) this.typical.add(latencyMs);
  }

  isQuick(latencyMs: number): boolean {
    return latencyMs < QUICK_SHARE * Math.sqrt(this.meanSquare.value);
  }
}
