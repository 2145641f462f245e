import { type Cancel, platform } from 'rate-limiter-core/platform';

export const TICK_MS = 5;
/** A longer gap between two ticks is a stall of our own event loop. */
const STALL_MS = 25;
/** A client may need a few turns of the event loop to write a call and to read its reply. */
const FREE_STALLS = 3;
const MOST_PER_STALL_MS = 50;
/** The work that a reply sets off runs in its own turn of the event loop, or in the next. */
const TURNS_PER_REPLY = 2;
/** With a longer allowance, a server that was slow once could freeze unnoticed. */
const MOST_ROUND_TRIP_MS = 750;

/** A wait that sets its own timer only if it is still going on at the clock's next tick. */
export interface Waiter {
  setTimer(): void;
}

/**
 * Measures the time that this process spends waiting for one server. It stops while the process works through that
 * server's replies, and nearly stops while the event loop is stalled. Once the server has been silent through several
 * stalls they count too, so a process that is never idle still notices a frozen server.
 */
export class WaitClock {
  /** For a client that connects by itself. It is asked on each tick, and excuses silence while it answers true. */
  isConnecting: (() => boolean) | undefined;
  /** How long the server is known to take. Silence counts from when its reply is due. */
  roundTripMs = 0;
  private connectingSinceMs: number | undefined;
  private waitedMs = 0;
  private tickedAtMs = 0;
  /** The reading at the server's last sign of life. */
  private heardAtMs = 0;
  private excuses = 0;
  private suspected = false;
  private silentStalls = 0;
  private busyTurns = 0;
  private waiters = 0;
  /** Those that have started since the last tick. */
  private readonly newWaiters: Waiter[] = [];
  private cancelTimer: Cancel | undefined;

  /** Only the difference between two readings means anything. */
  read(): number {
    if (this.busyTurns > 0 || this.cancelTimer === undefined) return this.waitedMs;
    return this.waitedMs + Math.min(platform.clock.nowMs() - this.tickedAtMs, TICK_MS);
  }

  /** How long the server has shown no progress. */
  silentMs(): number {
    return this.excuses > 0 && !this.suspected ? 0 : this.read() - this.heardAtMs;
  }

  /** Silence is to be expected until the result is called, as while a connection is being made. Call it once. */
  excuseSilence(): () => void {
    this.excuses++;
    return () => {
      this.excuses--;
      if (!this.suspected) this.heardAtMs = this.read();
    };
  }

  noteRoundTrip(waitedMs: number): void {
    this.roundTripMs = Math.min(waitedMs, MOST_ROUND_TRIP_MS);
  }

  /** A call has failed. Until the server replies, no excuse counts, or a dead one would hold up every request. */
  suspect(): void {
    this.suspected = true;
    this.roundTripMs = 0;
  }

  /** The clock runs until each `startWaiting` has had its `stopWaiting`. */
  startWaiting(waiter: Waiter): void {
    this.newWaiters.push(waiter);
    if (this.waiters++ === 0) this.silentStalls = 0;
    if (this.cancelTimer !== undefined) return;
    this.tickedAtMs = platform.clock.nowMs();
    // It keeps the process alive, because a new waiter has no timer that would. It ends within a tick of the last wait.
    this.cancelTimer = platform.clock.every(TICK_MS, this.tick, { keepsAlive: true });
  }

  stopWaiting(): void {
    if (--this.waiters === 0) this.newWaiters.length = 0;
  }

  /** The event loop never sleeps while an immediate is pending, so none of the time until it runs is waiting. */
  noteReply(): void {
    this.heardAtMs = this.read();
    this.suspected = false;
    this.silentStalls = 0;
    // With no other call waiting there is no backlog to allow for, and a lone call is spared the immediates.
    if (this.busyTurns === 0) {
      if (this.waiters <= 1) return;
      this.advance();
      platform.clock.nextTurn(this.endTurn);
    }
    this.busyTurns = TURNS_PER_REPLY;
  }

  private readonly endTurn = (): void => {
    if (--this.busyTurns > 0) platform.clock.nextTurn(this.endTurn);
    else this.tickedAtMs = platform.clock.nowMs();
  };

  private readonly tick = (): void => {
    if (this.busyTurns === 0) this.advance();
    this.watchConnection();
    for (const waiter of this.newWaiters.splice(0)) waiter.setTimer();
    if (this.waiters > 0) return;
    this.cancelTimer?.();
    this.cancelTimer = this.connectingSinceMs = undefined;
  };

  private watchConnection(): void {
    const sinceMs = this.connectingSinceMs;
    if (this.isConnecting?.() && !this.suspected) {
      this.heardAtMs = this.read();
      this.connectingSinceMs ??= this.heardAtMs;
    } else if (sinceMs !== undefined) {
      this.connectingSinceMs = undefined;
      // Until the first reply, the handshake is the only measure of how far away the server is.
      if (!this.suspected) this.noteRoundTrip(Math.max(this.roundTripMs, this.heardAtMs - sinceMs));
    }
  }

  private advance(): void {
    const nowMs = platform.clock.nowMs();
    const gapMs = nowMs - this.tickedAtMs;
    this.tickedAtMs = nowMs;
    if (gapMs <= STALL_MS) this.waitedMs += gapMs;
    else this.waitedMs += ++this.silentStalls > FREE_STALLS ? Math.min(gapMs, MOST_PER_STALL_MS) : TICK_MS;
  }
}
