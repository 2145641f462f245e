import { AdaptiveLimit } from './adaptive-limit';
import { Demand } from './demand';
import type { EventLoop } from './event-loop';
import { FairQueue } from './fair-queue';
import { type Departure, InFlight, type InFlightObserver } from './in-flight';
import { LimitSearch } from './limit-search';
import { BUSY_SHARE, type PacedQueue, Pacer } from './pacer';
import type { Claim, Priority } from './priority';
import { QueueDetector, type QueueSighting } from './queue-detector';
import type { Slot, Work } from './slot';

/** Slots also come free by growing old, which no event announces. */
const LONGEST_SLEEP_MS = 25;
/** A client whose oldest request has used this share of its wait is served newest first. */
const STALE_SHARE = 0.25;
/** A provisional limit that leaves the CPU less busy than this only holds requests up. */
const LEAST_BUSY_SHARE = 0.7;
/** Each start in turn lets this much of a light client's request go out of turn later. */
const FAVOURS_PER_START = 0.5;
const MOST_FAVOURS = 8;

export interface OverloadLimits {
  readonly maxWait: number;
  readonly maxQueue: number;
  readonly maxConcurrency: number;
}

/** A request that could not start at once. It gets at most one of the two calls. */
export interface Waiter extends Claim, Work {
  readonly sinceMs: number;
  hasLeft(): boolean;
  start(slot: Slot): void;
  shed(): void;
}

export interface OverloadStats {
  /** How many requests may run at once. `Infinity` while there is no overload and no `maxConcurrency`. */
  readonly limit: number;
  readonly inFlight: number;
  readonly queued: number;
  /** Whether it has found an overload, of the CPU or of something that the handlers wait for. */
  readonly overloaded: boolean;
  /** Totals since the start. */
  readonly shed: Readonly<Record<Priority, number>>;
}

/** Decides when each request starts, and which are shed. It limits nothing until it has seen a queue that lasts. */
export class OverloadController implements InFlightObserver, PacedQueue {
  private readonly inFlight = new InFlight(this);
  private readonly queue = new FairQueue<Waiter>();
  private readonly demand = new Demand();
  private readonly pacer: Pacer;
  private readonly shedCounts = { high: 0, normal: 0, low: 0 };
  private detector: QueueDetector;
  private adaptive: AdaptiveLimit | undefined;
  /** The limit only moves the wait for the CPU into our queue, and nothing is shed unless that queue lasts. */
  private isProvisional = false;
  private finishedAtCpuCheck = 0;
  private peakSinceCpuCheck = 0;
  private favours = MOST_FAVOURS;
  private cancelTimer: (() => void) | undefined;
  private closed = false;

  constructor(
    private readonly limits: OverloadLimits,
    private readonly loop: EventLoop,
  ) {
    this.pacer = new Pacer(loop, this);
    this.detector = new QueueDetector(loop.nowMs());
  }

  get waiting(): number {
    return this.queue.size;
  }

  stats(): OverloadStats {
    const nowMs = this.loop.nowMs();
    this.inFlight.age(nowMs);
    // With no requests, nothing else would tell that the overload is over.
    if (this.inFlight.count === 0) this.adaptive?.noteIdle(nowMs);
    if (this.adaptive?.isOver === true) this.removeLimit(nowMs);
    return {
      limit: this.limit,
      inFlight: this.inFlight.count,
      queued: this.queue.size,
      overloaded: this.isOverloaded,
      shed: { ...this.shedCounts },
    };
  }

  /** Call it once for each request. If it gives no slot, call `wait`. */
  tryStart(work: Work): Slot | undefined {
    const nowMs = this.loop.nowMs();
    this.inFlight.age(nowMs);
    this.pacer.noteArrival(nowMs);
    if (this.adaptive?.isOver === true) this.removeLimit(nowMs);
    const mustQueue = this.queue.size > 0 || (this.pacer.isPacing && !this.closed);
    return mustQueue || !this.hasRoom ? undefined : this.start(work, nowMs);
  }

  wait(waiter: Waiter): void {
    this.demand.add(waiter);
    this.queue.add(waiter);
    if (this.closed) return this.close();
    this.serve();
    if (this.queue.size > this.limits.maxQueue) this.makeRoom();
  }

  /** For a waiter whose client has left. Answers whether it was still waiting. */
  withdraw(waiter: Waiter): boolean {
    const waited = this.queue.delete(waiter);
    if (waited) this.adaptive?.noteRefusal(this.loop.nowMs());
    return waited;
  }

  /** For a request that was let in earlier, and has since waited for something else. */
  resume(work: Work): Slot {
    return this.start(work, this.loop.nowMs());
  }

  end(slot: Slot, how: 'finished' | 'cancelled'): void {
    this.inFlight.end(slot, how, this.loop.nowMs());
    if (this.queue.size > 0) this.serve();
  }

  /** Sheds those that wait. From then on nothing waits. */
  close(): void {
    this.closed = true;
    this.cancelTimer?.();
    while (this.queue.size > 0) this.shed(this.queue.takeLeastDeserving());
  }

  startNext(): boolean {
    while (this.hasRoom) {
      const waiter = this.queue.takeNext(this.isStale);
      if (waiter === undefined) break;
      this.favours = Math.min(this.favours + FAVOURS_PER_START, MOST_FAVOURS);
      if (this.startIfWanted(waiter)) return true;
    }
    return false;
  }

  dropOverdue(): void {
    const { queue } = this;
    const dueMs = this.loop.nowMs() - this.limits.maxWait;
    if (!this.mayShed) return;
    for (let waiter = queue.oldest; waiter !== undefined && waiter.sinceMs <= dueMs; waiter = queue.oldest) {
      queue.delete(waiter);
      if (this.mayExceedLimit(waiter)) this.startIfWanted(waiter);
      else this.shed(waiter);
    }
  }

  onDeparture(slot: Slot, how: Departure, nowMs: number): void {
    const { adaptive, detector, inFlight } = this;
    if (adaptive !== undefined) {
      adaptive.noteDeparture(slot, how, inFlight.count, nowMs);
      if (adaptive.isOver) this.removeLimit(nowMs);
      return;
    }
    if (how === 'cancelled' || how === 'quick') return;
    if (how === 'finished') detector.noteFinished(slot, inFlight.finished, nowMs);
    this.setLimit(detector.noteDeparture(inFlight.count, nowMs), nowMs);
  }

  /** Handlers that use the CPU after an `await` start cheaply, so pacing alone would start them all. */
  onCpuUse(busyShare: number, elapsedMs: number, nowMs: number): void {
    const { count, finished } = this.inFlight;
    const [lately, peak] = [finished - this.finishedAtCpuCheck, this.peakSinceCpuCheck];
    [this.finishedAtCpuCheck, this.peakSinceCpuCheck] = [finished, count];
    if (this.isProvisional) {
      if (this.pacer.isOverloaded) this.isProvisional = false;
      else if (busyShare < LEAST_BUSY_SHARE) this.removeLimit(nowMs);
    } else if (this.adaptive === undefined && this.pacer.isPacing && busyShare >= BUSY_SHARE) {
      const sighting = this.detector.queueForCpu(peak, lately, elapsedMs);
      this.isProvisional = sighting !== undefined;
      this.setLimit(sighting, nowMs);
    }
  }

  onRecount(nowMs: number): void {
    this.detector = new QueueDetector(nowMs);
  }

  private get limit(): number {
    return Math.min(this.adaptive?.limit ?? Infinity, this.limits.maxConcurrency);
  }

  private get hasRoom(): boolean {
    return this.inFlight.count < this.limit;
  }

  private get isOverloaded(): boolean {
    return (this.adaptive !== undefined && !this.isProvisional) || this.pacer.isOverloaded;
  }

  private get mayShed(): boolean {
    return this.isOverloaded || this.inFlight.count >= this.limits.maxConcurrency;
  }

  /** In a slow service no slot may come free within `maxWait`, and a light client must not pay for that. */
  private mayExceedLimit(waiter: Waiter): boolean {
    const ceiling = Math.min(this.adaptive?.ceiling ?? Infinity, this.limits.maxConcurrency);
    if (this.inFlight.count >= ceiling || !this.demand.isLight(waiter)) return false;
    return !this.pacer.isOverloaded || (this.favours >= 1 && this.favours-- > 0);
  }

  private readonly isStale = ({ sinceMs }: Waiter): boolean =>
    this.isOverloaded && this.loop.nowMs() - sinceMs > STALE_SHARE * this.limits.maxWait;

  private start(work: Work, nowMs: number): Slot {
    const { count } = this.inFlight;
    this.adaptive?.noteStart(count, nowMs);
    if (count >= this.peakSinceCpuCheck) this.peakSinceCpuCheck = count + 1;
    return this.inFlight.start(work, nowMs);
  }

  private startIfWanted(waiter: Waiter): boolean {
    const wanted = !waiter.hasLeft();
    if (wanted) waiter.start(this.start(waiter, this.loop.nowMs()));
    else waiter.shed();
    return wanted;
  }

  private makeRoom(): void {
    const waiter = this.queue.takeLeastDeserving();
    if (this.mayShed) this.shed(waiter);
    else this.startIfWanted(waiter);
  }

  private shed(waiter: Waiter): void {
    if (!waiter.hasLeft()) this.shedCounts[waiter.priority]++;
    this.adaptive?.noteRefusal(this.loop.nowMs());
    waiter.shed();
  }

  private serve(): void {
    if (!this.pacer.isPacing) while (this.startNext());
    else if (this.hasRoom) this.pacer.wake();
    const { oldest } = this.queue;
    if (oldest === undefined || this.cancelTimer !== undefined) return;
    const leftMs = oldest.sinceMs + this.limits.maxWait - this.loop.nowMs();
    this.cancelTimer = this.loop.after(Math.max(1, Math.min(leftMs, LONGEST_SLEEP_MS)), this.onTimer);
  }

  private readonly onTimer = (): void => {
    const nowMs = this.loop.nowMs();
    this.inFlight.age(nowMs);
    this.pacer.measure(nowMs);
    if (!this.pacer.isPacing) while (this.startNext());
    this.dropOverdue();
    this.cancelTimer = undefined;
    this.serve();
  };

  private setLimit(sighting: QueueSighting | undefined, nowMs: number): void {
    if (sighting === undefined) return;
    const { inFlight } = this;
    const longLoad = Math.min(inFlight.longLoadAt(nowMs), inFlight.count);
    this.adaptive = new AdaptiveLimit(new LimitSearch(sighting, longLoad), inFlight.count, nowMs);
  }

  private removeLimit(nowMs: number): void {
    // A provisional limit has not changed the service, so what was learnt before it still holds.
    if (!this.isProvisional) this.detector = new QueueDetector(nowMs);
    this.adaptive = undefined;
    this.isProvisional = false;
  }
}
