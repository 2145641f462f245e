import { Slot, SlotList, type Work } from './slot';

/** At this age a request that only waits for its client stops counting. */
const STREAM_MS = 250;
/** Any request stops counting at this multiple of the typical latency, but not before `LEAST_LONG_MS`. */
const LONG_FACTOR = 4;
const LEAST_LONG_MS = 1000;
const FIRST_LONG_MS = 10_000;
/** A handler may never end, so nothing is remembered for longer than this. */
const FORGET_MS = 60_000;
const SAMPLES_FOR_TYPICAL = 16;
/** If more of the requests than this are long, then the service has become slow, and they count again. */
const MOST_LONG_SHARE = 0.2;
const SMOOTHING = 1 / 32;

/** How a request stopped counting. A `cancelled` one never reached its handler. */
export type Departure = 'finished' | 'long' | 'cancelled';

export interface InFlightObserver {
  onDeparture(slot: Slot, how: Departure, nowMs: number): void;
  /** Long requests count again, so earlier counts cannot be compared with later ones. */
  onRecount(nowMs: number): void;
}

/** The requests that use the service's capacity. It leaves out streams, long polls and handlers that never end. */
export class InFlight {
  /** How many requests have stopped counting, apart from cancelled ones. */
  departures = 0;
  private readonly young = new SlotList();
  /** Older than `STREAM_MS`. */
  private readonly older = new SlotList();
  private readonly long = new SlotList();
  private longMs = FIRST_LONG_MS;
  private longShare = 0;
  private samples = 0;
  private meanMs = 0;
  private meanSquare = 0;

  constructor(private readonly observer: InFlightObserver) {}

  get count(): number {
    return this.young.size + this.older.size;
  }

  start(work: Work, nowMs: number): Slot {
    const slot = new Slot(work, nowMs, this.count + 1, this.departures);
    this.young.append(slot);
    return slot;
  }

  /** Only the first call for a slot has an effect. */
  end(slot: Slot, how: 'finished' | 'cancelled', nowMs: number): void {
    const { list } = slot;
    if (list === undefined) return;
    list.remove(slot);
    const wasLong = list === this.long;
    if (!wasLong) this.depart(slot, how, nowMs);
    if (how === 'cancelled') return;
    this.longShare += ((wasLong ? 1 : 0) - this.longShare) * SMOOTHING;
    if (!wasLong) this.learn(nowMs - slot.startMs);
    else if (this.longShare > MOST_LONG_SHARE) this.recount(nowMs - slot.startMs, nowMs);
  }

  /** Stops counting the requests that have become too old. */
  age(nowMs: number): void {
    const { young, older, long } = this;
    while (long.first !== undefined && nowMs - long.first.startMs >= FORGET_MS + this.longMs)
      long.remove(long.first);
    while (young.first !== undefined && nowMs - young.first.startMs >= STREAM_MS)
      this.move(young.first, older, nowMs);
    while (older.first !== undefined && nowMs - older.first.startMs >= this.longMs)
      this.move(older.first, this.long, nowMs);
  }

  private move(slot: Slot, to: SlotList, nowMs: number): void {
    slot.list!.remove(slot);
    if (!slot.work.waitsForClient()) to.append(slot);
    if (slot.list !== this.older) this.depart(slot, 'long', nowMs);
  }

  private depart(slot: Slot, how: Departure, nowMs: number): void {
    if (how !== 'cancelled') this.departures++;
    this.observer.onDeparture(slot, how, nowMs);
  }

  /** The typical latency weighs each request by its own latency, so that many quick requests do not hide a slow route. */
  private learn(latencyMs: number): void {
    this.meanMs += (latencyMs - this.meanMs) * SMOOTHING;
    this.meanSquare += (latencyMs * latencyMs - this.meanSquare) * SMOOTHING;
    if (++this.samples < SAMPLES_FOR_TYPICAL) return;
    const typicalMs = this.meanMs > 0 ? this.meanSquare / this.meanMs : 0;
    this.longMs = Math.max(LEAST_LONG_MS, LONG_FACTOR * typicalMs);
  }

  private recount(latencyMs: number, nowMs: number): void {
    const { long, older } = this;
    this.longShare = 0;
    this.meanMs = latencyMs;
    this.meanSquare = latencyMs * latencyMs;
    this.longMs = Math.max(LEAST_LONG_MS, LONG_FACTOR * latencyMs);
    for (let slot = long.last; slot !== undefined && nowMs - slot.startMs < this.longMs; slot = long.last) {
      long.remove(slot);
      older.prepend(slot);
    }
    this.observer.onRecount(nowMs);
  }
}
