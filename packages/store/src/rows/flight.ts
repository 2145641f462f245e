import { type Timeout, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { Batch, FindReply } from '../remote/batch';
import type { Flight } from '../remote/node';
import { Deadline } from '../time/deadline';
import type { WaitClock } from '../time/wait-clock';

/** What a commit is allowed, as a share of the timeout and at most. */
const COMMIT_SHARE = 0.2;
const LONGEST_COMMIT_MS = 250;

/** A batch that may have to wait for locks. */
export class RowFlight implements Flight {
  readonly deadline: Deadline;
  /** By the platform's clock. */
  sinceMs: number = platform.clock.nowMs();
  /** How often it has found one of its rows locked. */
  lockedOut = 0;
  mayHaveRun = false;
  findReply: FindReply | undefined;

  constructor(
    readonly batch: Batch,
    private readonly clock: WaitClock,
    private readonly onMiss: (flight: RowFlight, limitMs: number) => void,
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

  /** One write that was very slow must not turn away a batch that has hardly waited. */
  hasTimeFor(writeMs: number): boolean {
    return this.lockWaitLeftMs > Math.min(writeMs, totalMsOf(this.batch.timeout) / 2);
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
  split<Group>(groupOf: (keys: readonly string[]) => Group): [Group, RowFlight][] {
    const parts = this.batch.split(groupOf);
    if (parts.length === 1) return [[parts[0]![0], this]];
    const { sinceMs, lockedOut, batch } = this;
    const totalMs = Math.max(0, this.deadline.totalLeftMs);
    const left = typeof batch.timeout === 'number' ? totalMs : { ...batch.timeout, totalMs };
    this.deadline.close();
    return parts.map(([group, part]) => [
      group,
      Object.assign(new RowFlight(part, this.clock, this.onMiss, undefined, left), { sinceMs, lockedOut }),
    ]);
  }
}
