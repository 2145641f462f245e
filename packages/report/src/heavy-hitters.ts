/** One key's count. A caller extends it with whatever it keeps on the key, which is forgotten with the count. */
export class Counted {
  /** Since it was last forgotten, so never too high. */
  count = 1;

  constructor(
    readonly group: string,
    readonly key: string,
    /** The most that its true count can be. */
    public ceiling: number,
  ) {}
}

/**
 * The most frequent keys, in bounded memory. This is Space-Saving with eviction in batches: when full, it forgets the
 * lower half, and a newcomer starts level with the best of the forgotten. So a flood of one-off keys neither pushes a
 * heavy one out nor keeps a late one from getting in. A key is counted apart in each group.
 */
export class HeavyHitters<Entry extends Counted> {
  /** The most that a forgotten key can have had. It is 0 while every count is exact. */
  floor = 0;
  size = 0;
  private readonly groups = new Map<string, Map<string, Entry>>();

  constructor(
    private readonly capacity: number,
    private readonly Entry: new (group: string, key: string, ceiling: number) => Entry,
  ) {}

  get isFull(): boolean {
    return this.size >= this.capacity;
  }

  add(key: string, group = ''): Entry {
    const known = this.get(key, group);
    if (known !== undefined) {
      known.count++;
      known.ceiling++;
      return known;
    }
    if (this.isFull) this.forgetLowerHalf();
    return this.keep(new this.Entry(group, key, this.floor + 1));
  }

  get(key: string, group = ''): Entry | undefined {
    return this.groups.get(group)?.get(key);
  }

  all(): Entry[] {
    return [...this.groups.values()].flatMap((keys) => [...keys.values()]);
  }

  /** The highest counts first. */
  ranked(most: number): Entry[] {
    return this.all()
      .sort((a, b) => b.count - a.count)
      .slice(0, most);
  }

  private keep(entry: Entry): Entry {
    let keys = this.groups.get(entry.group);
    if (keys === undefined) this.groups.set(entry.group, (keys = new Map<string, Entry>()));
    keys.set(entry.key, entry);
    this.size++;
    return entry;
  }

  private forgetLowerHalf(): void {
    const entries = this.all();
    this.floor = new Float64Array(entries.map(({ ceiling }) => ceiling)).sort()[entries.length >> 1]!;
    // Refilling is cheaper than deleting, since a flood leaves few.
    this.groups.clear();
    this.size = 0;
    for (const entry of entries) if (entry.ceiling > this.floor) this.keep(entry);
  }
}
