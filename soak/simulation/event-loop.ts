import type { Cancel, Clock } from '../../packages/core/src/platform/types';

/** A simulated process, or the database. */
export interface Host {
  isAlive: boolean;
  /** How far its wall clock is ahead. */
  skewMs: number;
}

interface Timer {
  readonly dueMs: number;
  readonly host: Host;
  readonly callback: () => void;
  readonly keepsAlive: boolean;
}

/**
 * An event loop that skips its waits: when nothing else is left to do, the time jumps to the next timer. Hosts share no
 * promise, and promises settle between two callbacks, so whatever runs belongs to the host of the last callback.
 */
export class EventLoop implements Clock {
  host: Host = { isAlive: true, skewMs: 0 };
  /** The next one is last. */
  private readonly timers: Timer[] = [];
  private timeMs = 0;
  private state: 'idle' | 'running' | 'stopped' = 'idle';

  /** `defer` calls back once all promises have settled. */
  constructor(private readonly defer: (step: () => void) => unknown) {}

  readonly nowMs = (): number => this.timeMs;

  after(delayMs: number, callback: () => void): Cancel {
    return this.on(this.host, Math.max(1, delayMs), callback);
  }

  inBackground(delayMs: number, callback: () => void): Cancel {
    return this.on(this.host, Math.max(1, delayMs), callback, false);
  }

  every(periodMs: number, callback: () => void, options?: { keepsAlive: boolean }): Cancel {
    const start = (): Cancel => this.on(this.host, Math.max(1, periodMs), tick, options?.keepsAlive ?? false);
    const tick = (): void => {
      cancel = start();
      callback();
    };
    let cancel = start();
    return () => cancel();
  }

  nextTurn(callback: () => void): void {
    this.on(this.host, 0, callback);
  }

  /** Runs the callback on that host, unless it has died by then. */
  on(host: Host, delayMs: number, callback: () => void, keepsAlive = true): Cancel {
    const { timers } = this;
    const timer = { dueMs: this.timeMs + delayMs, host, callback, keepsAlive };
    let at = timers.length;
    for (; at > 0 && timers[at - 1]!.dueMs <= timer.dueMs; at--) timers[at] = timers[at - 1]!;
    timers[at] = timer;
    this.wake();
    return () => {
      const index = timers.lastIndexOf(timer);
      if (index >= 0) timers.splice(index, 1);
    };
  }

  stop(): void {
    this.state = 'stopped';
  }

  private wake(): void {
    if (this.state !== 'idle') return;
    this.state = 'running';
    this.defer(this.step);
  }

  private readonly step = (): void => {
    if (this.state === 'stopped') return;
    this.state = 'idle';
    // As in Node, background timers alone do not keep it going.
    if (!this.timers.some(({ keepsAlive }) => keepsAlive)) return;
    const { dueMs, host, callback } = this.timers.pop()!;
    [this.timeMs, this.host] = [dueMs, host];
    this.wake();
    if (host.isAlive) callback();
  };
}
