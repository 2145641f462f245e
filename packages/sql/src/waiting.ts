import { performance } from 'node:perf_hooks';
import { type Timeout, totalMsOf } from 'rate-limiter-core';
import { Deadline, type WaitClock } from 'rate-limiter-store';
import type { SqlBatch } from './batch';

/** What a commit is allowed, as a share of the timeout and at most. */
const COMMIT_SHARE = 0.2;
const LONGEST_COMMIT_MS = 250;

export interface Waiting {
  readonly deadline: Deadline;
}

export function isOpen({ deadline }: Waiting): boolean {
  return deadline.open;
}

/** A batch from the time that it is sent until it is answered or has failed. */
export class WaitingBatch implements Waiting {
  readonly deadline: Deadline;
  /** By `performance.now`. */
  sinceMs: number = performance.now();
  /** How often it has found one of its rows locked. */
  lockedOut = 0;
  /** Whether its changes may have been committed. */
  written = false;

  constructor(
    readonly batch: SqlBatch,
    private readonly clock: WaitClock,
    private readonly onMiss: (waiting: WaitingBatch, limitMs: number) => void,
    /** Called once it is answered or has failed. */
    readonly onEnd?: () => void,
    timeout: Timeout = batch.timeout,
  ) {
    this.deadline = new Deadline(timeout, clock, (limitMs) => onMiss(this, limitMs));
  }

  /** How much longer it can wait for a lock, and still have time to commit. */
  get lockWaitLeftMs(): number {
    const commitMs = Math.min(LONGEST_COMMIT_MS, totalMsOf(this.batch.timeout) * COMMIT_SHARE);
    return this.deadline.totalLeftMs - commitMs;
  }

  /** Asking for a lock again and again keeps this process busy, so from now on all of the time counts. */
  noteLock(): void {
    this.deadline.endBy(this.sinceMs + totalMsOf(this.batch.timeout));
  }

  noteLockedOut(): void {
    this.lockedOut++;
    this.noteLock();
  }

  /** Its parts take its place, with the time that it has left. */
  split<Group>(groupOf: (keys: readonly string[]) => Group): [Group, WaitingBatch][] {
    const parts = [...this.batch.split(groupOf)];
    if (parts.length === 1) return [[parts[0]![0], this]];
    const { sinceMs, lockedOut, batch } = this;
    const totalMs = Math.max(0, this.deadline.totalLeftMs);
    const left = typeof batch.timeout === 'number' ? totalMs : { ...batch.timeout, totalMs };
    this.deadline.close();
    return parts.map(([group, part]) => [
      group,
      Object.assign(new WaitingBatch(part, this.clock, this.onMiss, undefined, left), { sinceMs, lockedOut }),
    ]);
  }
}
