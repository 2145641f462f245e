import { setTimeout as sleep } from 'node:timers/promises';
import { type Timeout } from 'rate-limiter-core/internal';
import type { LockHolders } from './driver';

const CHECK_EVERY_MS = 10;

interface Lock {
  readonly id: string;
  readonly holder: string;
}

/** The rows that other transactions keep locked, and the calls that wait for them while the rest go ahead. */
export class LockedRows<Waiting> {
  /** By `targetId`. */
  private readonly locks = new Map<string, Lock>();
  private readonly waiting = new Set<Waiting>();
  private watching = false;

  constructor(
    private readonly check: (ids: string[], timeout: Timeout) => Promise<LockHolders>,
    /** Takes back all the waiting calls when a row has been released. */
    private readonly resume: (waiting: Waiting[]) => void,
  ) {}

  get any(): boolean {
    return this.locks.size > 0;
  }

  readonly has = (key: string): boolean => this.locks.has(key);

  note(key: string, lock: Lock, timeout: Timeout): void {
    this.locks.set(key, lock);
    if (!this.watching) void this.watch(timeout);
  }

  add(waiting: Waiting): void {
    this.waiting.add(waiting);
  }

  /** Answers whether the call was waiting here. */
  remove(waiting: Waiting): boolean {
    return this.waiting.delete(waiting);
  }

  private async watch(timeout: Timeout): Promise<void> {
    this.watching = true;
    do {
      await sleep(CHECK_EVERY_MS);
      const locks = [...this.locks];
      const ids = locks.map(([, { id }]) => id);
      // If the check fails, the calls go back to the queue, where they meet the failure and report it.
      const holders =
        this.waiting.size > 0 ? await this.check(ids, timeout).catch(() => undefined) : undefined;
      // A row with a new holder is only busy. It may never be seen free, so its calls must queue for it.
      const released = locks.filter(([, { id, holder }]) => holders?.get(id) !== holder);
      for (const [key] of released) this.locks.delete(key);
      if (released.length === 0) continue;
      const waiting = [...this.waiting];
      this.waiting.clear();
      this.resume(waiting);
    } while (this.any);
    this.watching = false;
  }
}
