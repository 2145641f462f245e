import type { Charge } from 'rate-limiter-core';

export const CAPACITY = 2048;

const NO_CHARGES: readonly Charge[] = [];

export class Sighting {
  /** Since it was last forgotten, so never too high. */
  count = 1;
  /** Of any of its requests. It is `undefined` until a label has been asked for. */
  label: string | null | undefined = undefined;
  /** Of its last request. An address can be shared, so that request has a label of its own. */
  charges = NO_CHARGES;
  lastLabel: string | null | undefined = undefined;
  atMs = 0;
  refused = false;

  constructor(
    readonly group: string,
    readonly key: string,
    /** The most that its true count can be. */
    public ceiling: number,
  ) {}
}

/**
 * The most frequent pairs of group and key, in bounded memory. This is Space-Saving with eviction in batches: when
 * full, it forgets the lower half, and a newcomer starts level with the best of the forgotten. So a flood of
 * one-off keys neither pushes a heavy one out nor keeps a late one from getting in.
 */
export class FrequentKeys {
  /** The most that a forgotten key can have had. */
  floor = 0;
  private readonly groups = new Map<string, Map<string, Sighting>>();
  private size = 0;

  add(group: string, key: string): Sighting {
    const known = this.get(group, key);
    if (known !== undefined) {
      known.count++;
      known.ceiling++;
      return known;
    }
    if (this.size === CAPACITY) this.forgetLowerHalf();
    return this.keep(new Sighting(group, key, this.floor + 1));
  }

  get(group: string, key: string): Sighting | undefined {
    return this.groups.get(group)?.get(key);
  }

  all(): Sighting[] {
    return [...this.groups.values()].flatMap((keys) => [...keys.values()]);
  }

  private keep(sighting: Sighting): Sighting {
    let keys = this.groups.get(sighting.group);
    if (keys === undefined) this.groups.set(sighting.group, (keys = new Map<string, Sighting>()));
    keys.set(sighting.key, sighting);
    this.size++;
    return sighting;
  }

  private forgetLowerHalf(): void {
    const sightings = this.all();
    this.floor = new Float64Array(sightings.map(({ ceiling }) => ceiling)).sort()[CAPACITY / 2]!;
    // Refilling is cheaper than deleting, since a flood leaves few.
    this.groups.clear();
    this.size = 0;
    for (const sighting of sightings) if (sighting.ceiling > this.floor) this.keep(sighting);
  }
}
