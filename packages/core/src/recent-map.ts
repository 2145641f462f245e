/** A cache with a bound. When it is full it drops the half that was used longest ago, at no cost for each entry. */
export class RecentMap<Key, Value> {
  private newer = new Map<Key, Value>();
  private older = new Map<Key, Value>();

  constructor(private readonly mostEntries: number) {}

  get(key: Key): Value | undefined {
    const value = this.newer.get(key);
    if (value !== undefined) return value;
    const old = this.older.get(key);
    return old === undefined ? undefined : this.set(key, old);
  }

  set(key: Key, value: Value): Value {
    if (this.newer.size * 2 >= this.mostEntries) [this.older, this.newer] = [this.newer, new Map()];
    this.newer.set(key, value);
    return value;
  }

  delete(key: Key): void {
    this.newer.delete(key);
    this.older.delete(key);
  }

  clear(): void {
    this.newer.clear();
    this.older.clear();
  }
}
