import { Slot, SlotList, type Work } from './slot';
import { TypicalLatency } from './typical-latency';

/** At this age a request that only waits for its client stops counting. */
const STREAM_MS = 250;
/** Any request stops counting at this multiple of the typical latency, but not before `LEAST_LONG_MS`. */
const LONG_FACTOR = 4;
const LEAST_LONG_MS = 1000;
const FIRST_LONG_MS = 10_000;
/** A handler may never end, so nothing is remembered for longer than this. */
const FORGET_MS = 60_000;
const SAMPLES_FOR_TYPICAL = 24;
/** If more of the requests than this are long, then the service has become slow, and they count again. */
const MOST_LONG_SHARE = 0.5;
/** That must last this long, because long polls often end together. */
const MOSTLY_LONG_MS = 1000;
/** A request that takes less than this share of the typical latency did not wait where the others do. */
const QUICK_SHARE = 0.12;
const LONG_LOAD_MS = 1000;
const OVERTAKEN_FACTOR = 8;
const SMOOTHING = 1 / 32;

/** How a request stopped counting. A `cancelled` one never reached its handler. */
export type Departure = 'finished' | 'quick' | 'long' | 'cancelled';

export interface InFlightObserver {
  onDeparture(slot: Slot, how: Departure, nowMs: number): void;
  /** Requests that were taken for long ones count from now on, so earlier counts cannot be compared with later ones. */
  onRecount(nowMs: number): void;
}

/** The requests that use the service's capacity. It leaves out streams, long polls and handlers that never end. */
export class InFlight {
  /** How many requests have finished while they counted, apart from quick ones. */
  finished = 0;
  private readonly young = new SlotList();
  /** Older than `STREAM_MS`. */
  private readonly older = new SlotList();
  private readonly long = new SlotList();
  private longMs = FIRST_LONG_MS;
  private longShare = 0;
  /** When `longShare` was last low. */
  private fewLongMs = 0;
  /** The time that a request spent in a backlog before this is not held against it. */
  private learnsFromMs = 0;
  private longLoad = 0;
  private longLoadMs = 0;
  private typical = new TypicalLatency();

  constructor(private readonly observer: InFlightObserver) {}

  get count(): number {
    return this.young.size + this.older.size;
  }

  /** About how many of those that count will turn out to be long. It is a moving average by Little's law. */
  longLoadAt(nowMs: number): number {
    return this.longLoad === 0 ? 0 : this.longLoad * Math.exp((this.longLoadMs - nowMs) / LONG_LOAD_MS);
  }

  start(work: Work, nowMs: number): Slot {
    const ahead = Math.max(0, this.count - Math.floor(this.longLoadAt(nowMs)));
    const slot = new Slot(work, nowMs, ahead + 1, this.finished);
    this.young.append(slot);
    return slot;
  }

  /** Only the first call for a slot has an effect. */
  end(slot: Slot, how: 'finished' | 'cancelled', nowMs: number): void {
    const { list } = slot;
    if (list === undefined) return;
    list.remove(slot);
    const wasLong = list === this.long;
    const latencyMs = nowMs - slot.startMs;
    const isQuick = how === 'finished' && latencyMs < QUICK_SHARE * this.typical.ms;
    if (!wasLong) this.depart(slot, isQuick ? 'quick' : how, nowMs);
    if (how === 'cancelled') return;
    this.longShare += ((wasLong ? 1 : 0) - this.longShare) * SMOOTHING;
    if (this.longShare <= MOST_LONG_SHARE) this.fewLongMs = nowMs;
    if (slot.startMs < this.learnsFromMs) return;
    if (wasLong) this.learnFromLong(latencyMs, nowMs);
    else if (latencyMs < LEAST_LONG_MS || !this.wasOvertaken(slot)) this.learn(latencyMs, nowMs);
  }

  /** Once a backlog is gone, its latency says nothing about which of the next requests are long. */
  expect(latencyMs: number, nowMs: number): void {
    this.typical = new TypicalLatency();
    this.learnsFromMs = nowMs;
    this.learn(latencyMs, nowMs);
  }

  /** Stops counting the requests that have become too old. */
  age(nowMs: number): void {
    const { young, older, long } = this;
    while (long.first !== undefined && nowMs - long.first.startMs >= FORGET_MS + this.longMs)
      long.remove(long.first);
    while (young.first !== undefined && nowMs - young.first.startMs >= STREAM_MS)
      this.move(young.first, older, nowMs);
    while (
      older.first !== undefined &&
      nowMs - Math.max(older.first.startMs, this.learnsFromMs) >= this.longMs
    )
      this.move(older.first, this.long, nowMs);
  }

  private move(slot: Slot, to: SlotList, nowMs: number): void {
    slot.list!.remove(slot);
    if (!slot.work.waitsForClient()) to.append(slot);
    if (slot.list === this.older) return;
    const ageMs = nowMs - slot.startMs;
    // Many become long at once when the typical latency falls, which says nothing about the next requests.
    this.longLoad = this.longLoadAt(nowMs) + (ageMs < this.longMs + STREAM_MS ? ageMs / LONG_LOAD_MS : 0);
    this.longLoadMs = nowMs;
    this.depart(slot, 'long', nowMs);
  }

  private depart(slot: Slot, how: Departure, nowMs: number): void {
    if (how === 'finished') this.finished++;
    this.observer.onDeparture(slot, how, nowMs);
  }

  /** A long poll is passed by many later requests, which one that waited in a queue is not. */
  private wasOvertaken({ finishedAtStart }: Slot): boolean {
    return this.finished - finishedAtStart > OVERTAKEN_FACTOR * (this.count + 1);
  }

  private learn(latencyMs: number, nowMs: number): void {
    this.typical.add(latencyMs, nowMs);
    const leastMs = this.finished < SAMPLES_FOR_TYPICAL ? FIRST_LONG_MS : LEAST_LONG_MS;
    this.longMs = Math.max(leastMs, LONG_FACTOR * this.typical.ms);
  }

  private learnFromLong(latencyMs: number, nowMs: number): void {
    const { long, older } = this;
    if (nowMs - this.fewLongMs > MOSTLY_LONG_MS) {
      [this.longShare, this.fewLongMs, this.typical] = [0, nowMs, new TypicalLatency()];
      this.learn(latencyMs, nowMs);
      for (let slot = long.last; slot !== undefined && nowMs - slot.startMs < this.longMs; slot = long.last) {
        long.remove(slot);
        older.prepend(slot);
      }
      this.observer.onRecount(nowMs);
    }
    // It was taken for long by mistake, and others like it will not be.
    if (latencyMs < this.longMs) this.longLoad = 0;
  }
}
