import { AdaptiveLimit } from './adaptive-limit';
import { Demand } from './demand';
import type { EventLoop } from './event-loop';
import { FairQueue } from './fair-queue';
import { HangDetector } from './hang-detector';
import { InFlight } from './in-flight';
import { type PacedQueue, Pacer } from './pacer';
import type { Claim, Priority } from './priority';
import { QueueDetector } from './queue-detector';
import { Shedding } from './shedding';
import type { Slot, Work } from './slot';

/** Slots also come free by growing old, which no event announces. */
const LONGEST_SLEEP_MS = 25;
/** Light clients may take this many slots beyond the limit, or this share of it. */
const LEAST_RESERVE = 8;
const RESERVE_SHARE = 0.3;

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

/** Decides when each request starts, and which are shed. docs/overload.md explains the design. */
export class OverloadController implements PacedQueue {
  private readonly queue = new FairQueue<Waiter>();
  private readonly demand = new Demand();
  private readonly inFlight = new InFlight();
  private readonly hang = new HangDetector(this.inFlight);
  private detector: QueueDetector;
  /** Only while a queue behind the handlers is being held in ours. */
  private adaptive: AdaptiveLimit | undefined;
  private readonly shedding: Shedding;
  private readonly pacer: Pacer;
  private readonly shedCounts = { high: 0, normal: 0, low: 0 };
  private cancelTimer: (() => void) | undefined;
  private closed = false;

  constructor(
    private readonly limits: OverloadLimits,
    private readonly loop: EventLoop,
  ) {
    this.detector = new QueueDetector(this.inFlight, loop);
    this.pacer = new Pacer(loop, this);
    this.shedding = new Shedding(limits.maxWait);
  }

  get waiting(): number {
    return this.queue.size;
  }

  stats(): OverloadStats {
    this.update(this.loop.nowMs());
    return {
      limit: this.limit,
      inFlight: this.inFlight.count,
      queued: this.queue.size,
      overloaded:
        this.adaptive !== undefined || this.hang.isHung || (this.shedding.isOn && this.queue.size > 0),
      shed: { ...this.shedCounts },
    };
  }

  /** If it gives no slot, call `wait`. */
  tryStart(work: Work): Slot | undefined {
    const nowMs = this.loop.nowMs();
    this.update(nowMs);
    this.pacer.noteArrival(nowMs);
    const mustQueue = this.queue.size > 0 || (this.pacer.isPacing && !this.closed);
    return mustQueue || !this.hasRoom(nowMs) ? undefined : this.start(work, nowMs);
  }

  wait(waiter: Waiter): void {
    this.demand.add(waiter);
    this.queue.add(waiter);
    this.shedding.noteWaiter();
    if (this.closed) return this.close();
    this.serve();
    if (this.queue.size <= this.limits.maxQueue) return;
    if (this.longestWaitMs(waiter.sinceMs) >= this.limits.maxWait) this.shedding.noteLoss();
    const surplus = this.queue.takeLeastDeserving();
    // A request that only the pacer holds up would have started without the option.
    if (this.shedding.isOn || !this.hasRoom(waiter.sinceMs)) this.shed(surplus);
    else this.startIfWanted(surplus);
  }

  /** For a waiter whose client has left. Answers whether it was still waiting. */
  withdraw(waiter: Waiter): boolean {
    const waited = this.queue.delete(waiter);
    if (waited && this.loop.nowMs() - waiter.sinceMs >= this.limits.maxWait) this.shedding.noteLoss();
    return waited;
  }

  end(slot: Slot, how: 'finished' | 'cancelled'): void {
    if (slot.hasEnded) return;
    const nowMs = this.loop.nowMs();
    const wasQuick = this.inFlight.end(slot, how, nowMs);
    if (how === 'finished' || !this.hang.isHung) this.hang.noteAnswers(1);
    if (how === 'finished' && !wasQuick) this.noteDeparture(slot, nowMs);
    if (this.queue.size === 0) return;
    if (this.adaptive !== undefined) this.pacer.startSuccessorOf(slot);
    this.serve();
  }

  /** Sheds those that wait. From then on nothing waits. */
  close(): void {
    this.closed = true;
    this.cancelTimer?.();
    while (this.queue.size > 0) this.shed(this.queue.takeLeastDeserving());
  }

  startNext(): boolean {
    const nowMs = this.loop.nowMs();
    while (this.queue.size > 0 && this.hasRoom(nowMs))
      if (this.startIfWanted(this.takeNext(nowMs))) return true;
    return false;
  }

  private takeNext(nowMs: number): Waiter {
    const { queue, shedding } = this;
    // Under the owner's own cap, requests are shed at `maxWait`, so the turns must be fair from the first.
    const isCapped = this.limit < Infinity && this.limit === this.limits.maxConcurrency;
    if (shedding.isPassing && !isCapped) return queue.takeOldest();
    const newestFirst = shedding.servesNewestFirst(this.longestWaitMs(nowMs));
    return queue.takeNext(
      (claim) => newestFirst && !this.demand.isLight(claim, this.adaptive?.capacity ?? 0),
    );
  }

  dropOverdue(): void {
    const { queue, inFlight, limits } = this;
    const nowMs = this.loop.nowMs();
    this.shedding.review(this.longestWaitMs(nowMs), this.adaptive);
    if (!this.shedding.isOn && inFlight.count < limits.maxConcurrency) return;
    const dueMs = nowMs - limits.maxWait;
    while (queue.oldest !== undefined && queue.oldest.sinceMs <= dueMs) {
      const waiter = queue.takeOldest();
      if (this.mayUseReserve(waiter)) this.startIfWanted(waiter);
      else this.shed(waiter);
    }
  }

  private noteDeparture(slot: Slot, nowMs: number): void {
    if (this.adaptive !== undefined) return this.adaptive.noteDeparture(slot.startMs, nowMs);
    const sighting = this.detector.noteFinished(slot, nowMs);
    if (sighting !== undefined) this.adaptive = new AdaptiveLimit(sighting, this.inFlight, this.queue, nowMs);
  }

  private longestWaitMs(nowMs: number): number {
    return nowMs - (this.queue.oldest?.sinceMs ?? nowMs);
  }

  private get limit(): number {
    return Math.min(this.adaptive?.limit ?? Infinity, this.limits.maxConcurrency);
  }

  private hasRoom(nowMs: number): boolean {
    const { count } = this.inFlight;
    if (count >= this.limits.maxConcurrency) return false;
    return (count < this.limit && !this.hang.isHung) || this.hang.allowsTrial(nowMs);
  }

  /** In a slow service no turn may come within `maxWait`. A light client then starts anyway, and heavy ones pay for it. */
  private mayUseReserve(waiter: Waiter): boolean {
    const { adaptive, inFlight, limits } = this;
    if (adaptive === undefined || this.hang.isHung || !this.demand.isLight(waiter, adaptive.capacity))
      return false;
    const reserve = Math.max(LEAST_RESERVE, RESERVE_SHARE * adaptive.limit);
    // A probe must not be at their expense.
    const ceiling = Math.max(adaptive.limit + reserve, adaptive.heldLimit);
    return inFlight.count < Math.min(ceiling, limits.maxConcurrency);
  }

  /** Applies what the passing of time alone has changed. */
  private update(nowMs: number): void {
    this.hang.noteAnswers(this.inFlight.age(nowMs));
    this.hang.review(nowMs);
    if (this.adaptive?.isOver(nowMs) !== true) return;
    this.adaptive = undefined;
    this.detector = new QueueDetector(this.inFlight, this.loop);
  }

  private start(work: Work, nowMs: number): Slot {
    const slot = this.inFlight.start(work, nowMs);
    this.hang.noteStart(slot);
    this.shedding.noteStart(this.queue.size);
    return slot;
  }

  private startIfWanted(waiter: Waiter): boolean {
    const wanted = !waiter.hasLeft();
    if (wanted) waiter.start(this.start(waiter, this.loop.nowMs()));
    else waiter.shed();
    return wanted;
  }

  private shed(waiter: Waiter): void {
    if (!waiter.hasLeft()) this.shedCounts[waiter.priority]++;
    if (this.shedding.isOn) this.shedding.noteLoss();
    waiter.shed();
  }

  private serve(): void {
    const nowMs = this.loop.nowMs();
    if (!this.pacer.isPacing) while (this.startNext());
    else if (this.hasRoom(nowMs)) this.pacer.wake();
    const { oldest } = this.queue;
    if (oldest === undefined || this.cancelTimer !== undefined) return;
    const leftMs = oldest.sinceMs + this.limits.maxWait - nowMs;
    const sleepMs = leftMs > 0 || this.shedding.isOn ? Math.min(leftMs, LONGEST_SLEEP_MS) : LONGEST_SLEEP_MS;
    this.cancelTimer = this.loop.after(Math.max(1, sleepMs), this.onTimer);
  }

  private readonly onTimer = (): void => {
    const nowMs = this.loop.nowMs();
    this.update(nowMs);
    this.pacer.measure(nowMs);
    this.serve();
    this.dropOverdue();
    this.cancelTimer = undefined;
    this.serve();
  };
}
