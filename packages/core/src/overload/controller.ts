import { BurstAllowance } from './burst-allowance';
import { ConcurrencyLimit } from './concurrency-limit';
import { Demand } from './demand';
import type { EventLoop } from './event-loop';
import { FairQueue } from './fair-queue';
import { type CpuPeriod, type PacedQueue, Pacer } from './pacer';
import type { Claim, Priority } from './priority';
import type { Slot, Work } from './slot';

/** Slots also come free by growing old, which no event announces. */
const LONGEST_SLEEP_MS = 25;
/** A client whose oldest request has used this share of its wait is served newest first. */
const STALE_SHARE = 0.25;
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

/** Decides when each request starts, and which are shed. It sheds nothing until it has seen a queue that lasts. */
export class OverloadController implements PacedQueue {
  private readonly queue = new FairQueue<Waiter>();
  private readonly demand = new Demand();
  private readonly limit: ConcurrencyLimit;
  private readonly pacer: Pacer;
  private readonly allowance: BurstAllowance;
  private readonly shedCounts = { high: 0, normal: 0, low: 0 };
  private favours = MOST_FAVOURS;
  private cancelTimer: (() => void) | undefined;
  private closed = false;

  constructor(
    private readonly limits: OverloadLimits,
    private readonly loop: EventLoop,
  ) {
    this.limit = new ConcurrencyLimit(limits.maxConcurrency, this.queue, loop.nowMs());
    this.pacer = new Pacer(loop, this);
    this.allowance = new BurstAllowance(limits.maxWait);
  }

  get waiting(): number {
    return this.queue.size;
  }

  get running(): number {
    return this.limit.inFlight.count;
  }

  stats(): OverloadStats {
    const { limit } = this;
    limit.update(this.loop.nowMs());
    return {
      limit: limit.value,
      inFlight: limit.inFlight.count,
      queued: this.queue.size,
      overloaded: this.isOverloaded,
      shed: { ...this.shedCounts },
    };
  }

  /** If it gives no slot, call `wait`. */
  tryStart(work: Work): Slot | undefined {
    const nowMs = this.loop.nowMs();
    this.limit.update(nowMs);
    this.pacer.noteArrival(nowMs);
    if (!this.isOverloaded) this.allowance.renew();
    const mustQueue = this.queue.size > 0 || (this.pacer.isPacing && !this.closed);
    return mustQueue || !this.limit.hasRoom ? undefined : this.limit.start(work, nowMs);
  }

  wait(waiter: Waiter): void {
    this.demand.add(waiter);
    this.queue.add(waiter);
    if (this.closed) return this.close();
    this.serve();
    if (this.queue.size <= this.limits.maxQueue) return;
    const surplus = this.queue.takeLeastDeserving();
    if (this.mayShed()) this.shed(surplus);
    else this.startIfWanted(surplus);
  }

  /** For a waiter whose client has left. Answers whether it was still waiting. */
  withdraw(waiter: Waiter): boolean {
    const waited = this.queue.delete(waiter);
    if (waited) this.limit.noteRefusal(this.loop.nowMs());
    return waited;
  }

  end(slot: Slot, how: 'finished' | 'cancelled'): void {
    this.limit.inFlight.end(slot, how, this.loop.nowMs());
    if (this.queue.size > 0) this.serve();
  }

  /** Sheds those that wait. From then on nothing waits. */
  close(): void {
    this.closed = true;
    this.cancelTimer?.();
    while (this.queue.size > 0) this.shed(this.queue.takeLeastDeserving());
  }

  startNext(): boolean {
    while (this.limit.hasRoom) {
      const waiter = this.queue.takeNext(this.isStale);
      if (waiter === undefined) break;
      this.favours = Math.min(this.favours + FAVOURS_PER_START, MOST_FAVOURS);
      if (this.startIfWanted(waiter)) return true;
    }
    return false;
  }

  dropOverdue(): void {
    if (!this.mayShed()) return;
    const { queue } = this;
    const dueMs = this.loop.nowMs() - this.limits.maxWait;
    for (let waiter = queue.oldest; waiter !== undefined && waiter.sinceMs <= dueMs; waiter = queue.oldest) {
      queue.delete(waiter);
      if (this.takesFavour(waiter)) this.startIfWanted(waiter);
      else this.shed(waiter);
    }
  }

  endCpuPeriod(period: CpuPeriod): boolean {
    return this.limit.endCpuPeriod(period);
  }

  private get isOverloaded(): boolean {
    return this.limit.isOverloaded || this.pacer.isOverloaded;
  }

  private mayShed(): boolean {
    const { queue, running } = this;
    if (running >= this.limits.maxConcurrency) return true;
    if (!this.isOverloaded) return false;
    const nowMs = this.loop.nowMs();
    const backlog = queue.size + Math.max(0, running - this.limit.value);
    return !this.allowance.covers(backlog, nowMs - (queue.oldest?.sinceMs ?? nowMs));
  }

  /** In a slow service no turn may come within `maxWait`. A light client then starts anyway, and heavy ones pay for it. */
  private takesFavour(waiter: Waiter): boolean {
    const { demand, queue } = this;
    if (!this.limit.hasReserve || !demand.isLight(waiter)) return false;
    if (queue.contender !== undefined && demand.yieldsTo(waiter, queue.contender)) return false;
    return !this.pacer.isOverloaded || (this.favours >= 1 && this.favours-- > 0);
  }

  private readonly isStale = ({ sinceMs }: Waiter): boolean =>
    this.isOverloaded && this.loop.nowMs() - sinceMs > STALE_SHARE * this.limits.maxWait;

  private startIfWanted(waiter: Waiter): boolean {
    const wanted = !waiter.hasLeft();
    if (wanted) waiter.start(this.limit.start(waiter, this.loop.nowMs()));
    else waiter.shed();
    return wanted;
  }

  private shed(waiter: Waiter): void {
    if (!waiter.hasLeft()) this.shedCounts[waiter.priority]++;
    this.limit.noteRefusal(this.loop.nowMs());
    waiter.shed();
  }

  private serve(): void {
    if (!this.pacer.isPacing) while (this.startNext());
    else if (this.limit.hasRoom) this.pacer.wake();
    const { oldest } = this.queue;
    if (oldest === undefined || this.cancelTimer !== undefined) return;
    const leftMs = oldest.sinceMs + this.limits.maxWait - this.loop.nowMs();
    this.cancelTimer = this.loop.after(Math.max(1, Math.min(leftMs, LONGEST_SLEEP_MS)), this.onTimer);
  }

  private readonly onTimer = (): void => {
    const nowMs = this.loop.nowMs();
    this.limit.update(nowMs);
    this.pacer.measure(nowMs);
    this.serve();
    this.dropOverdue();
    this.cancelTimer = undefined;
    this.serve();
  };
}
