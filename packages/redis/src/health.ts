import { performance } from 'node:perf_hooks';
import type { Notify } from 'rate-limiter-core/internal';
import { unavailable } from './advice';
import type { Connection } from './connection';

/** How long a first connection may take before it counts as an outage. */
const START_GRACE_MS = 2000;
/** A longer gap between two looks at it may have been our own event loop's fault. */
const LONGEST_GAP_MS = 250;
const WARN_EVERY_MS = 60_000;

/** Tells a store's limiters of one outage, however many nodes it takes in. */
export class Health {
  readonly users = new Set<Notify>();
  private readonly failing = new Set<object>();
  private downSinceMs = 0;
  private graceLeftMs = START_GRACE_MS;
  private lookedAtMs: number | undefined;
  private warnedAtMs = -Infinity;

  constructor(
    private readonly connection: Connection,
    private readonly client: object,
  ) {}

  get healthy(): boolean {
    return this.failing.size === 0;
  }

  connectionState(): 'ready' | 'starting' | 'down' {
    const state = this.connection.state();
    if (state !== 'connecting') {
      this.graceLeftMs = 0;
      return state;
    }
    const nowMs = performance.now();
    this.graceLeftMs -= Math.min(nowMs - (this.lookedAtMs ?? nowMs), LONGEST_GAP_MS);
    this.lookedAtMs = nowMs;
    return this.graceLeftMs > 0 ? 'starting' : 'down';
  }

  down(shard: object, cause: Error): void {
    if (this.failing.add(shard).size > 1) return;
    this.downSinceMs = performance.now();
    this.notify('storeError', unavailable(cause, this.client));
  }

  up(shard: object): void {
    if (!this.failing.delete(shard) || !this.healthy) return;
    this.notify('storeRecovered', { outageMs: Math.round(performance.now() - this.downSinceMs) });
  }

  forget(): void {
    this.failing.clear();
  }

  answered(durationMs: number): void {
    this.notify('storeCall', { durationMs });
  }

  repaired(): void {
    if (performance.now() - this.warnedAtMs < WARN_EVERY_MS) return;
    this.warnedAtMs = performance.now();
    const message =
      'A Redis key under our prefix held a value that is not ours. Its count starts again from zero.';
    this.notify('warning', { code: 'CORRUPT_VALUE', message });
  }

  readonly notify: Notify = (event, detail) => {
    for (const notify of this.users) notify(event, detail);
  };
}
