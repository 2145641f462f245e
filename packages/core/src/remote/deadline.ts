import { performance } from 'node:perf_hooks';
import { clearTimeout, setImmediate, setTimeout } from 'node:timers';
import type { WaitClock } from './wait-clock';

/** Timers run before sockets are read. One turn reads a waiting reply, and one more that to a reloaded script. */
const LAST_TURNS = 2;
/** Without this, a call that the client has lost would wait for as long as other replies keep the process busy. */
const MOST_BUSY_MS = 30_000;

export class TimeoutError extends Error {
  constructor(server: string, timeoutMs: number) {
    super(`${server} did not answer within ${timeoutMs} ms.`);
  }
}

/** A time limit that counts only the time spent waiting for the server. */
export class Deadline {
  /** The call is not given up before this time of `performance.now`, so the server may run it until then. */
  atMs: number;
  private timer: NodeJS.Timeout | undefined;
  private readonly endOfWaitMs: number;
  private readonly latestMs: number;

  constructor(
    timeoutMs: number,
    private readonly clock: WaitClock,
    private readonly onMiss: () => void,
  ) {
    clock.startWaiting();
    this.endOfWaitMs = clock.read() + timeoutMs;
    this.atMs = performance.now() + timeoutMs;
    this.latestMs = this.atMs + MOST_BUSY_MS;
    this.timer = setTimeout(this.check, timeoutMs);
  }

  /** Whether the call is still wanted. */
  get open(): boolean {
    return this.timer !== undefined;
  }

  /** Moves `atMs` for a call that is sent again. `busyMs` allows for this process being slow to write it. */
  renew(busyMs: number): void {
    const atMs = performance.now() + this.endOfWaitMs - this.clock.read() + busyMs;
    this.atMs = Math.min(atMs, this.latestMs);
  }

  close(): void {
    if (this.timer === undefined) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.clock.stopWaiting();
  }

  private readonly check = (turnsLeft = LAST_TURNS): void => {
    if (!this.open) return;
    const nowMs = performance.now();
    const waitLeftMs = Math.min(this.endOfWaitMs - this.clock.read(), this.latestMs - nowMs);
    const leftMs = Math.max(waitLeftMs, this.atMs - nowMs);
    if (leftMs > 0) this.timer = setTimeout(this.check, Math.ceil(leftMs));
    else if (turnsLeft > 0) setImmediate(this.check, turnsLeft - 1);
    else {
      this.close();
      this.onMiss();
    }
  };
}
