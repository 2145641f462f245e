import { AdaptiveLimit } from './adaptive-limit';
import { Demand } from './demand';
import type { EventLoop } from './event-loop';
import { FairQueue } from './fair-queue';
import { type Departure, InFlight, type InFlightObserver } from './in-flight';
import { type PacedQueue, Pacer } from './pacer';
import type { Claim, Priority } from './priority';
import { QueueDetector } from './queue-detector';
import type { Slot, Work } from './slot';

/** Slots also come free by growing old, which no event announces. */
const LONGEST_SLEEP_MS = 25;
/** A client whose oldest request has used this share of its wait is served newest first. */
const STALE_SHARE = 0.25;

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
    this.inFlight.age(this.loop.nowMs());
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
    if (this.adaptive !== undefined) {
      this.adaptive.noteArrival(nowMs);
      this.endIfOver(nowMs);
    }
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
    return this.queue.delete(waiter);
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
      if (this.startIfWanted(waiter)) return true;
    }
    return false;
  }

  dropOverdue(): void {
    const { queue } = this;
    const dueMs = this.loop.nowMs() - this.limits.maxWait;
    if (this.hasRoom && !this.isOverloaded) return;
    for (let waiter = queue.oldest; waiter !== undefined && waiter.sinceMs <= dueMs; waiter = queue.oldest) {
      queue.delete(waiter);
      if (this.mayExceedLimit(waiter)) this.startIfWanted(waiter);
      else this.shed(waiter);
    }
  }

  onDeparture(slot: Slot, how: Departure, nowMs: number): void {
    const { adaptive, detector, inFlight } = this;
    if (adaptive !== undefined) {
      adaptive.noteDeparture(slot, how === 'cancelled', inFlight.count, nowMs);
      return this.endIfOver(nowMs);
    }
    if (how === 'cancelled') return;
    if (how === 'finished') detector.noteFinished(slot, inFlight.departures, nowMs);
    const sighting = detector.noteDeparture(inFlight.count, nowMs);
    if (sighting !== undefined) this.adaptive = new AdaptiveLimit(sighting, inFlight.count, nowMs);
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
    return this.adaptive !== undefined || this.pacer.isOverloaded;
  }

  /** In a slow service no slot may come free within `maxWait`, and a light client must not pay for that. */
  private mayExceedLimit(waiter: Waiter): boolean {
    const ceiling = Math.min(this.adaptive?.ceiling ?? 0, this.limits.maxConcurrency);
    return !this.pacer.isOverloaded && this.inFlight.count < ceiling && this.demand.isLight(waiter);
  }

  private readonly isStale = ({ sinceMs }: Waiter): boolean =>
    this.isOverloaded && this.loop.nowMs() - sinceMs > STALE_SHARE * this.limits.maxWait;

  private start(work: Work, nowMs: number): Slot {
    this.adaptive?.noteStart(this.inFlight.count, nowMs);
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
    if (this.hasRoom && !this.isOverloaded) this.startIfWanted(waiter);
    else this.shed(waiter);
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
    this.inFlight.age(this.loop.nowMs());
    if (!this.pacer.isPacing) while (this.startNext());
    this.dropOverdue();
    this.cancelTimer = undefined;
    this.serve();
  };

  private endIfOver(nowMs: number): void {
    if (!this.adaptive!.isOver) return;
    this.adaptive = undefined;
    this.detector = new QueueDetector(nowMs);
  }
}
