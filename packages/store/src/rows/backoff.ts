import { type Timeout, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';

/** In lengths of an attempt. */
const LONGEST_PAUSE = 16;
/** Of the timeout: the longest pause, and the wait after which a call no longer gives way to others. */
const PAUSE_SHARE = 1 / 6;
const URGENT_SHARE = 1 / 3;
const GIVE_WAY_EVERY_MS = 250;
const GIVE_WAY_EVERY_ATTEMPTS = 8;

function between(leastMs: number, mostMs: number): number {
  return leastMs + ((mostMs - leastMs) * platform.randomInt(1000)) / 1000;
}

/**
 * Spaces one process's attempts on a backend that has conflicts. Whoever has just committed is the first to read again,
 * and could win for ever. So winners pause too, and a loser's pauses shrink as its time runs out.
 */
export class Backoff {
  /** Rises with each conflict, and halves with each commit. */
  private level = 0;
  private resumeAtMs = 0;
  private gaveWayAtMs = platform.clock.nowMs();

  get leftMs(): number {
    return this.resumeAtMs - platform.clock.nowMs();
  }

  /** The attempt began at `sentMs`, and its oldest call at `sinceMs`. */
  noteConflict(sentMs: number, sinceMs: number, timeout: Timeout): void {
    const nowMs = platform.clock.nowMs();
    this.level = Math.min(this.level + 1, LONGEST_PAUSE);
    const patience = Math.max(0, 1 - (nowMs - sinceMs) / (totalMsOf(timeout) * URGENT_SHARE));
    const lengths = 0.5 + Math.min(2 ** this.level, LONGEST_PAUSE) * patience ** 2;
    this.pause(0, lengths * Math.max(2, nowMs - sentMs), timeout);
  }

  noteCommit(sentMs: number, timeout: Timeout): void {
    const nowMs = platform.clock.nowMs();
    const attemptMs = Math.max(1, nowMs - sentMs);
    // One that always wins sees no conflict, so now and then it leaves a gap to find out.
    const isDue = nowMs - this.gaveWayAtMs > Math.max(GIVE_WAY_EVERY_MS, GIVE_WAY_EVERY_ATTEMPTS * attemptMs);
    if (this.level >= 1) this.pause(0.5, 2 * this.level * attemptMs, timeout);
    else if (isDue) this.pause(0.5, 2 * attemptMs, timeout);
    this.level /= 2;
  }

  private pause(leastShare: number, wantedMs: number, timeout: Timeout): void {
    const mostMs = Math.min(wantedMs, totalMsOf(timeout) * PAUSE_SHARE);
    this.resumeAtMs = this.gaveWayAtMs = platform.clock.nowMs() + between(leastShare * mostMs, mostMs);
  }
}
