import { silenceMsOf, type Timeout, totalMsOf } from 'rate-limiter-core';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { TICK_MS, type WaitClock, type Waiter } from './wait-clock';

/** Timers run before sockets are read. One turn reads a waiting reply, and one more that to a reloaded script. */
const LAST_TURNS = 2;
/** Without this, a call that the client has lost would wait for as long as other replies keep the process busy. */
const MOST_BUSY_MS = 30_000;

/**
 * A time limit that counts only the time spent waiting for the server. Most calls are answered before the clock's next
 * tick, so they are spared the cost of a timer.
 */
export class Deadline implements Waiter {
  /** The call is not given up before this time of the platform's clock, so the server may run it until then. */
  atMs: number;
  private onMiss: ((limitMs: number) => void) | undefined;
  private cancelTimer: Cancel | undefined;
  private readonly silenceMs: number;
  private readonly totalMs: number;
  private readonly startMs: number;
  private latestMs: number;
  /** A call dies with the request that sent it, which may be done while others still wait for the reply. */
  private readonly letGo = platform.worker?.hold();

  /** `onMiss` hears which of the timeout's two limits was reached. */
  constructor(
    timeout: Timeout,
    private readonly clock: WaitClock,
    onMiss: (limitMs: number) => void,
  ) {
    this.onMiss = onMiss;
    this.silenceMs = silenceMsOf(timeout);
    this.totalMs = totalMsOf(timeout);
    clock.startWaiting(this);
    this.startMs = clock.read();
    this.atMs = platform.clock.nowMs() + Math.min(this.silenceMs + clock.roundTripMs, this.totalMs);
    this.latestMs = this.atMs + MOST_BUSY_MS;
    if (this.silenceMs < TICK_MS) this.setTimer();
  }

  /** How much longer the call may wait, if the server keeps making progress. */
  get totalLeftMs(): number {
    return Math.min(this.startMs + this.totalMs - this.clock.read(), this.latestMs - platform.clock.nowMs());
  }

  /** Ends the wait by this time of the platform's clock, however much of it this process is busy. */
  endBy(latestMs: number): void {
    this.latestMs = Math.min(this.latestMs, latestMs);
  }

  /** Whether the call is still wanted. */
  get open(): boolean {
    return this.onMiss !== undefined;
  }

  /**
   * Moves `atMs` for a call that is sent late, or again. `busyMs` allows for this process being slow to write it, and
   * `delayMs` for a server that is known to take that long.
   */
  renew(busyMs: number, delayMs: number = 0): void {
    const leftMs = Math.min(this.totalLeftMs, this.silenceLeftMs + delayMs);
    // Never earlier, because a copy with the old time may still be on its way.
    this.atMs = Math.max(this.atMs, Math.min(platform.clock.nowMs() + leftMs + busyMs, this.latestMs));
  }

  setTimer(): void {
    if (this.open && this.cancelTimer === undefined) this.checkIn(this.atMs - platform.clock.nowMs());
  }

  close(): void {
    if (!this.open) return;
    this.cancelTimer?.();
    this.letGo?.();
    // The clock may hold this until its next tick, and must not keep the call in memory.
    this.onMiss = undefined;
    this.clock.stopWaiting();
  }

  private get silenceLeftMs(): number {
    const { clock } = this;
    return this.silenceMs + clock.roundTripMs - Math.min(clock.read() - this.startMs, clock.silentMs());
  }

  private checkIn(delayMs: number): void {
    this.cancelTimer = platform.clock.after(Math.max(1, Math.ceil(delayMs)), () => this.check(LAST_TURNS));
  }

  private check(turnsLeft: number): void {
    const { onMiss } = this;
    if (onMiss === undefined) return;
    const leftMs = Math.max(
      Math.min(this.totalLeftMs, this.silenceLeftMs),
      this.atMs - platform.clock.nowMs(),
    );
    if (leftMs > 0) this.checkIn(leftMs);
    else if (turnsLeft > 0) platform.clock.nextTurn(() => this.check(turnsLeft - 1));
    else {
      this.close();
      onMiss(this.totalLeftMs > 0 ? this.silenceMs : this.totalMs);
    }
  }
}
