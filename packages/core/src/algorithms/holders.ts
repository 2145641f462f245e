interface Lease {
  readonly holder: number;
  readonly units: number;
  readonly end: number;
  /** Its index in each of the two heaps. */
  soonest: number;
  latest: number;
}

/** A binary heap from which any lease can be removed, because each lease knows its index. */
class LeaseHeap {
  private readonly leases: Lease[] = [];

  constructor(private readonly order: 'soonest' | 'latest') {}

  get top(): Lease | undefined {
    return this.leases[0];
  }

  add(lease: Lease): void {
    this.place(lease, this.leases.length);
  }

  remove(lease: Lease): void {
    const last = this.leases.pop()!;
    if (last !== lease) this.place(last, lease[this.order]);
  }

  /** Puts the lease at `index`, then moves it up or down until the heap is in order. */
  private place(lease: Lease, index: number): void {
    const { leases } = this;
    for (;;) {
      let next = (index - 1) >> 1;
      if (index === 0 || !this.precedes(lease, leases[next])) {
        next = index * 2 + 1;
        if (this.precedes(leases[next + 1], leases[next])) next++;
        if (!this.precedes(leases[next], lease)) return this.set(index, lease);
      }
      this.set(index, leases[next]!);
      index = next;
    }
  }

  private precedes(a: Lease | undefined, b: Lease | undefined): boolean {
    if (a === undefined || b === undefined) return false;
    return this.order === 'soonest' ? a.end < b.end : a.end > b.end;
  }

  private set(index: number, lease: Lease): void {
    this.leases[index] = lease;
    lease[this.order] = index;
  }
}

/** The leases on one key's concurrency slots. No step looks at all of them. */
export class Holders {
  /** The slots that all leases hold together. */
  units = 0;
  private readonly leases = new Map<number, Lease>();
  private readonly soonest = new LeaseHeap('soonest');
  private readonly latest = new LeaseHeap('latest');

  static fromNumbers(triples: readonly number[]): Holders {
    const holders = new Holders();
    for (let i = 0; i + 2 < triples.length; i += 3)
      holders.add(triples[i + 2]!, triples[i + 1]!, triples[i]!);
    return holders;
  }

  /** For each lease: its end, its slots and its holder. */
  toNumbers(): number[] {
    return [...this.leases.values()].flatMap(({ end, units, holder }) => [end, units, holder]);
  }

  get lastEnd(): number {
    return this.latest.top?.end ?? -Infinity;
  }

  /** Replaces the holder's earlier lease, if it has one. */
  add(holder: number, units: number, end: number): void {
    this.remove(holder);
    const lease = { holder, units, end, soonest: 0, latest: 0 };
    this.leases.set(holder, lease);
    this.soonest.add(lease);
    this.latest.add(lease);
    this.units += units;
  }

  remove(holder: number): void {
    const lease = this.leases.get(holder);
    if (lease === undefined) return;
    this.leases.delete(holder);
    this.soonest.remove(lease);
    this.latest.remove(lease);
    this.units -= lease.units;
  }

  removeExpired(now: number): void {
    for (let first; (first = this.soonest.top) !== undefined && first.end <= now;) this.remove(first.holder);
  }
}
