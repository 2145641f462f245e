import type { Notify } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';

const WARN_EVERY_MS = 60_000;

/** Tells a store's limiters of one outage, however many nodes it takes in. */
export class Health {
  readonly users = new Set<Notify>();
  private readonly failing = new Set<object>();
  private downSinceMs = 0;
  private warnedAtMs = -Infinity;

  /** `explain` makes the error that users see. */
  constructor(private readonly explain: (cause: Error) => Error) {}

  get healthy(): boolean {
    return this.failing.size === 0;
  }

  down(node: object, cause: Error): void {
    if (this.failing.add(node).size > 1) return;
    this.downSinceMs = platform.clock.nowMs();
    this.notify('storeError', this.explain(cause));
  }

  up(node: object): void {
    if (!this.failing.delete(node) || !this.healthy) return;
    this.notify('storeRecovered', { outageMs: Math.round(platform.clock.nowMs() - this.downSinceMs) });
  }

  forget(): void {
    this.failing.clear();
  }

  answered(durationMs: number): void {
    this.notify('storeCall', { durationMs });
  }

  /** `where` starts the sentence, as in "A Redis key". */
  repaired(where: string): void {
    if (platform.clock.nowMs() - this.warnedAtMs < WARN_EVERY_MS) return;
    this.warnedAtMs = platform.clock.nowMs();
    const message = `${where} held a value that is not ours. Its count starts again from zero.`;
    this.notify('warning', { code: 'CORRUPT_VALUE', message });
  }

  readonly notify: Notify = (event, detail) => {
    for (const notify of this.users) notify(event, detail);
  };
}
