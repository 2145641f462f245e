import type { RuleResult } from 'rate-limiter-core';

export const CAPACITY = 2048;

export class Sighting {
  /** Since it was last forgotten, so never too high. */
  count = 1;

  constructor(
    public latest: RuleResult,
    public atMs: number,
    /** The most that its true count can be. */
    public ceiling: number,
  ) {}
}

/**
 * The most frequent pairs of rule and key, in bounded memory. This is Space-Saving with eviction in batches: when
 * full, it forgets the lower half, and a newcomer starts level with the best of the forgotten. So a flood of
 * one-off keys neither pushes a heavy one out nor keeps a late one from getting in.
 */
export class FrequentKeys {
  private readonly rules = new Map<string, Map<string, Sighting>>();
  private size = 0;
  private floor = 0;

  get approximate(): boolean {
    return this.floor > 0;
  }

  add(result: RuleResult, nowMs: number): void {
    const known = this.get(result.rule, result.key);
    if (known !== undefined) {
      known.count++;
      known.ceiling++;
      known.latest = result;
      known.atMs = nowMs;
      return;
    }
    if (this.size === CAPACITY) this.forgetLowerHalf();
    let keys = this.rules.get(result.rule);
    if (keys === undefined) this.rules.set(result.rule, (keys = new Map<string, Sighting>()));
    keys.set(result.key, new Sighting(result, nowMs, this.floor + 1));
    this.size++;
  }

  get(rule: string, key: string): Sighting | undefined {
    return this.rules.get(rule)?.get(key);
  }

  all(): Sighting[] {
    return [...this.rules.values()].flatMap((keys) => [...keys.values()]);
  }

  private forgetLowerHalf(): void {
    const sightings = this.all();
    this.floor = new Float64Array(sightings.map(({ ceiling }) => ceiling)).sort()[CAPACITY / 2]!;
    const kept = sightings.filter(({ ceiling }) => ceiling > this.floor);
    // Refilling is cheaper than deleting, since a flood leaves few.
    this.rules.clear();
    for (const sighting of kept) {
      const { rule, key } = sighting.latest;
      this.rules.set(rule, (this.rules.get(rule) ?? new Map<string, Sighting>()).set(key, sighting));
    }
    this.size = kept.length;
  }
}
