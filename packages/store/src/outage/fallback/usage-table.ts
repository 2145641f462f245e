import type { Charge } from 'rate-limiter-core';
import type { Usage } from 'rate-limiter-core/algorithms';
import type { Restored } from './restore';

const MOST_KEYS = 50_000;
const EVICTION_SAMPLE = 8;
const SWEEP_STEPS = 2;

/** What a remote store last said of one key under one rule. */
export class SeenUsage implements Usage {
  used = 0;
  seenAtMs = 0;
  endsAtMs = 0;
  capacity = 0;
  windowMs = 0;
  /** Since when the hits have been watched, the usage before that, and the number of admissions seen since. */
  sinceMs = 0;
  usedBefore = 0;
  admissions = 0;
  overdraftUsed = 0;
  overdraftEndsAtMs = 0;
  /** The fallback has not taken this over yet. */
  pending = true;
  /** The charges that stand for the store's count in the fallback, and the count that they stand for. */
  loaded:
    | { readonly charge: Charge; readonly restored: Restored[]; used: number; readonly scale: number }
    | undefined;

  /**
   * Hits from before the watch are taken to have come at the pace seen since. A few admissions are weak evidence of a
   * pace, and a spent quota gets no benefit of the doubt.
   */
  get spanMs(): number {
    const { used } = this;
    const watchedMs = Math.max(0, this.endsAtMs - this.windowMs - this.sinceMs);
    if (used >= this.capacity) return watchedMs;
    return watchedMs * Math.max(1, Math.min(used / Math.max(1, used - this.usedBefore), this.admissions - 1));
  }

  watchFrom(sinceMs: number, usedBefore: number): void {
    this.sinceMs = sinceMs;
    this.usedBefore = usedBefore;
    this.admissions = 0;
  }

  /** How much forgetting it would forgive: more for more units, and for units that count for longer. */
  weight(now: number): number {
    return (
      this.used * Math.max(0, this.endsAtMs - now) +
      this.overdraftUsed * Math.max(0, this.overdraftEndsAtMs - now)
    );
  }
}

/** One rule's keys, within a bound. Each rule has its own, so that a flood on one rule pushes out no other's keys. */
export class UsageTable {
  private readonly entries = new Map<string, SeenUsage>();
  private cursor: Iterator<[string, SeenUsage]> | undefined;

  get(key: string): SeenUsage | undefined {
    return this.entries.size === 0 ? undefined : this.entries.get(key);
  }

  delete(key: string): void {
    this.entries.delete(key);
  }

  /** Frees what has ended. If the table is still full, the lightest of a sample goes, which may be the new entry. */
  add(key: string, entry: SeenUsage, now: number): void {
    const { entries } = this;
    let lightest: string | undefined;
    let leastWeight = entry.weight(now);
    const steps = entries.size < MOST_KEYS ? SWEEP_STEPS : EVICTION_SAMPLE;
    for (let step = 0; step < steps; step++) {
      const next = (this.cursor ??= entries.entries()).next();
      if (next.done) {
        this.cursor = undefined;
        continue;
      }
      const weight = next.value[1].weight(now);
      if (weight === 0) entries.delete(next.value[0]);
      else if (weight < leastWeight) [lightest, leastWeight] = [next.value[0], weight];
    }
    if (entries.size >= MOST_KEYS) {
      if (lightest === undefined) return;
      entries.delete(lightest);
    }
    // A copy, because a key that was cut from a long header would keep all of that header in memory.
    entries.set(` ${key}`.slice(1), entry);
  }
}
