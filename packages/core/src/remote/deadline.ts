import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import { TICK_MS, type WaitClock, type Waiter } from './wait-clock';

/** Timers run before sockets are read. One turn reads a waiting reply, and one more that to a reloaded script. */
const LAST_TURNS = 2;
/** Without this, a call that the client has lost would wait for as long as other replies keep the process busy. */
const MOST_BUSY_MS = 30_000;

export class TimeoutError extends Error {
  constructor(server: string, timeoutMs: number) {
    super(`${server} did not answer within ${timeoutMs} ms.`);
  }
}

/**
 * A time limit that counts only the time spent waiting for the server. Most calls are answered before the clock's next
 * tick, so they are spared the cost of a timer.
 */
export class Deadline implements Waiter {
  /** The call is not given up before this time of `performance.now`, so the server may run it until then. */
  atMs: number;
  private onMiss: (() => void) | undefined;
  private timer: NodeJS.Timeout | undefined;
  private readonly endOfWaitMs: number;
  private readonly latestMs: number;

  constructor(
    timeoutMs: number,
    private readonly clock: WaitClock,
    onMiss: () => void,
  ) {
    this.onMiss = onMiss;
    clock.startWaiting(this);
    this.endOfWaitMs = clock.read() + timeoutMs;
    this.atMs = performance.now() + timeoutMs;
    this.latestMs = this.atMs + MOST_BUSY_MS;
    if (timeoutMs < TICK_MS) this.setTimer();
  }

  /** Whether the call is still wanted. */
  get open(): boolean {
    return this.onMiss !== undefined;
  }

  /** Moves `atMs` for a call that is sent again. `busyMs` allows for this process being slow to write it. */
  renew(busyMs: number): void {
    const atMs = performance.now() + this.endOfWaitMs - this.clock.read() + busyMs;
    this.atMs = Math.min(atMs, this.latestMs);
  }

  setTimer(): void {
    if (this.open && this.timer === undefined) this.checkIn(this.atMs - performance.now());
  }

  close(): void {
    if (!this.open) return;
    clearTimeout(this.timer);
    // The clock may hold this until its next tick, and must not keep the call in memory.
    this.onMiss = undefined;
    this.clock.stopWaiting();
  }

  private checkIn(delayMs: number): void {
    this.timer = setTimeout(() => this.check(LAST_TURNS), Math.max(1, Math.ceil(delayMs)));
  }

  private check(turnsLeft: number): void {
    const { onMiss } = this;
    if (onMiss === undefined) return;
    const nowMs = performance.now();
    const waitLeftMs = Math.min(this.endOfWaitMs - this.clock.read(), this.latestMs - nowMs);
    const leftMs = Math.max(waitLeftMs, this.atMs - nowMs);
    if (leftMs > 0) this.checkIn(leftMs);
    else if (turnsLeft > 0) setImmediate(() => this.check(turnsLeft - 1));
    else {
      this.close();
      onMiss();
    }
  }
}
