import type { EventLoop } from './event-loop';
import type { Slot } from './slot';

/** The process counts as busy when it has used this share of this time. */
const BUSY_MS = 30;
const BUSY_SHARE = 0.85;
/** To refuse a request that is cheaper than this saves nothing. */
const LEAST_COST_MS = 0.4;
/** Node accepts one connection in a turn, and reads its request in the next. */
const QUIET_TURNS = 2;
const MOST_READING_MS = 60;
/** What a turn takes beyond this for each request that it read is the work of running handlers. */
const MOST_MS_PER_READ = 1;
const LEAST_WORK_MS = 2;
const MOST_STARTS_PER_TURN = 256;

export interface PacedQueue {
  readonly waiting: number;
  /** Answers whether there was a request that could start. */
  startNext(): boolean;
  dropOverdue(): void;
}

/**
 * Handlers that use the CPU run one at a time, so their queue is in the kernel, where it cannot be ordered or cut short.
 * While the process is busy, this reads the requests that have come before it starts a few of them.
 */
export class Pacer {
  /** Whether requests must go through the queue. */
  isPacing = false;
  /** When it last went round the event loop. */
  private turnMs = 0;
  private isReading = false;
  private checkedMs: number;
  private idleMs: number;
  private arrivals = 0;
  private wasBusy = false;
  private isAwake = false;
  private quietTurns = 0;
  private turnStartMs = 0;
  private readsInTurn = 0;
  private readingMs = 0;
  private workUntilMs = 0;
  private turnsLeft = 0;
  private startsPerTurn = 1;
  private startsInTurn = 0;

  constructor(
    private readonly loop: EventLoop,
    private readonly queue: PacedQueue,
  ) {
    this.checkedMs = loop.nowMs();
    this.idleMs = loop.idleMs();
  }

  noteArrival(nowMs: number): void {
    this.arrivals++;
    this.readsInTurn++;
    this.quietTurns = 0;
    this.measure(nowMs);
  }

  measure(nowMs: number): void {
    const elapsedMs = nowMs - this.checkedMs;
    if (elapsedMs < BUSY_MS) return;
    const idleMs = this.loop.idleMs();
    const { waiting } = this.queue;
    const isCheap = waiting === 0 && elapsedMs < LEAST_COST_MS * this.arrivals;
    const busyShare = isCheap ? 0 : 1 - (idleMs - this.idleMs) / elapsedMs;
    [this.checkedMs, this.idleMs, this.arrivals] = [nowMs, idleMs, 0];
    // One busy period may be a pause for garbage collection, or another process's turn on the core.
    this.isPacing = (busyShare >= BUSY_SHARE && this.wasBusy) || (this.isPacing && this.isAwake);
    this.wasBusy = busyShare >= BUSY_SHARE;
  }

  /** Call it when a waiting request may be able to start. */
  wake(): void {
    if (this.isAwake) return;
    this.isAwake = true;
    this.read(this.loop.nowMs());
  }

  /** If each waited for the next reading, requests would start in waves and leave the CPU idle in between. */
  startSuccessorOf({ startMs }: Slot): void {
    if (!this.isPacing || this.isReading || startMs >= this.turnMs) return;
    this.queue.startNext();
    this.wake();
  }

  private read(nowMs: number): void {
    this.turnStartMs = nowMs;
    this.quietTurns = this.readingMs = this.readsInTurn = 0;
    this.loop.afterInput(this.afterReading);
  }

  private readonly afterReading = (): void => {
    const nowMs = this.loop.nowMs();
    this.readingMs += Math.min(nowMs - this.turnStartMs, MOST_MS_PER_READ * Math.max(1, this.readsInTurn));
    [this.turnMs, this.turnStartMs, this.readsInTurn] = [nowMs, nowMs, 0];
    this.isReading = ++this.quietTurns <= QUIET_TURNS && this.readingMs < MOST_READING_MS;
    if (this.isReading) return this.loop.afterInput(this.afterReading);
    this.queue.dropOverdue();
    this.startsInTurn = 0;
    // One callback for each start, because a handler that follows a promise runs only after the callback has returned.
    this.turnsLeft = this.startsPerTurn + 1;
    for (let i = 0; i < this.turnsLeft; i++) this.loop.afterInput(this.work);
  };

  private readonly work = (): void => {
    const nowMs = this.loop.nowMs();
    if (--this.turnsLeft > 0) {
      // The handlers get as much time as the reading did, from when the refusals have been written.
      if (this.startsInTurn === 0) this.workUntilMs = nowMs + Math.max(LEAST_WORK_MS, this.readingMs);
      if (nowMs < this.workUntilMs && this.queue.startNext()) this.startsInTurn++;
      return;
    }
    this.startsPerTurn = Math.min(2 * this.startsInTurn + 1, MOST_STARTS_PER_TURN);
    if (this.startsInTurn > 0 && this.queue.waiting > 0) return this.read(nowMs);
    this.isAwake = false;
  };
}
