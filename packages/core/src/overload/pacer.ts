import { BacklogTrend, LEAST_ROUND_DEPARTURES, LEAST_ROUND_MS } from './backlog-trend';
import type { EventLoop } from './event-loop';

/** The process counts as busy after this long with hardly a pause. */
const BUSY_MS = 30;
export const BUSY_SHARE = 0.97;
/** To refuse a request that is cheaper than this saves nothing. */
const LEAST_COST_MS = 0.4;
/** Node accepts one connection in a turn, and reads its request in the next. */
const QUIET_TURNS = 2;
const MOST_READING_MS = 20;
const LEAST_WORK_MS = 2;
const LEAST_STANDING_BACKLOG = 16;
const MOST_STARTS_PER_TURN = 256;

export interface PacedQueue {
  readonly waiting: number;
  /** Answers whether there was a request that could start. */
  startNext(): boolean;
  dropOverdue(): void;
  /** Tells of each period in which the process's use of the CPU was measured. */
  onCpuUse(busyShare: number, elapsedMs: number, nowMs: number): void;
}

/**
 * Handlers that use the CPU run one at a time, so their queue is in the kernel, where it cannot be ordered or cut short.
 * While the process is busy, this reads the requests that have come before it starts a few of them.
 */
export class Pacer {
  /** Whether requests must go through the queue. */
  isPacing = false;
  /** Until then a request waits for the CPU as it would without us, because the burst will pass. */
  isOverloaded = false;
  private checkedMs: number;
  private idleMs: number;
  private arrivals = 0;
  private running = false;
  private quietTurns = 0;
  private readingSinceMs = 0;
  private workUntilMs = 0;
  private turnsLeft = 0;
  private startsPerTurn = 1;
  private startsInTurn = 0;
  private trend = new BacklogTrend();
  private roundStartMs = 0;
  private roundStarts = 0;

  constructor(
    private readonly loop: EventLoop,
    private readonly queue: PacedQueue,
  ) {
    this.checkedMs = loop.nowMs();
    this.idleMs = loop.idleMs();
  }

  noteArrival(nowMs: number): void {
    this.arrivals++;
    this.quietTurns = 0;
    this.measure(nowMs);
  }

  measure(nowMs: number): void {
    const elapsedMs = nowMs - this.checkedMs;
    if (elapsedMs < BUSY_MS) return;
    const idleMs = this.loop.idleMs();
    const busyShare = 1 - (idleMs - this.idleMs) / elapsedMs;
    if (!this.running) this.isPacing = busyShare >= BUSY_SHARE && elapsedMs >= LEAST_COST_MS * this.arrivals;
    if (!this.isPacing) this.forget(nowMs);
    [this.checkedMs, this.idleMs, this.arrivals] = [nowMs, idleMs, 0];
    this.queue.onCpuUse(busyShare, elapsedMs, nowMs);
  }

  /** Call it when a waiting request may be able to start. */
  wake(): void {
    if (this.running) return;
    this.running = true;
    this.read(this.loop.nowMs());
  }

  private read(nowMs: number): void {
    this.readingSinceMs = nowMs;
    this.quietTurns = 0;
    this.loop.afterInput(this.afterReading);
  }

  private readonly afterReading = (): void => {
    const nowMs = this.loop.nowMs();
    const readingMs = nowMs - this.readingSinceMs;
    if (++this.quietTurns <= QUIET_TURNS && readingMs < MOST_READING_MS)
      return this.loop.afterInput(this.afterReading);
    this.queue.dropOverdue();
    this.judge(nowMs);
    // The handlers get at least half of the time, however many requests there are to read.
    this.workUntilMs = this.loop.nowMs() + Math.max(LEAST_WORK_MS, readingMs);
    this.startsInTurn = 0;
    // One callback for each start, because a handler that follows a promise runs only after the callback has returned.
    this.turnsLeft = this.startsPerTurn + 1;
    for (let i = 0; i < this.turnsLeft; i++) this.loop.afterInput(this.work);
  };

  private readonly work = (): void => {
    const nowMs = this.loop.nowMs();
    if (--this.turnsLeft > 0) {
      if ((this.startsInTurn === 0 || nowMs < this.workUntilMs) && this.queue.startNext())
        this.startsInTurn++;
      return;
    }
    this.roundStarts += this.startsInTurn;
    this.startsPerTurn = Math.min(2 * this.startsInTurn + 1, MOST_STARTS_PER_TURN);
    if (this.startsInTurn > 0 && this.queue.waiting > 0) return this.read(nowMs);
    this.running = false;
    if (this.queue.waiting === 0) this.forget(nowMs);
  };

  private forget(nowMs: number): void {
    this.isOverloaded = false;
    this.trend = new BacklogTrend();
    [this.roundStartMs, this.roundStarts] = [nowMs, 0];
  }

  private judge(nowMs: number): void {
    const { roundStarts: starts, trend } = this;
    if (starts < LEAST_ROUND_DEPARTURES || nowMs - this.roundStartMs < LEAST_ROUND_MS) return;
    const { waiting } = this.queue;
    const watched = waiting >= LEAST_STANDING_BACKLOG ? waiting : undefined;
    this.isOverloaded ||=
      trend.keepsGrowing(waiting, starts) || trend.judge(watched, starts, nowMs) === 'standing';
    [this.roundStartMs, this.roundStarts] = [nowMs, 0];
  }
}
