import { IndexedHeap } from '../indexed-heap';

interface Lease {
  readonly holder: number;
  readonly units: number;
  readonly end: number;
  /** Its index in each of the two heaps. */
  soonest: number;
  latest: number;
}

const endsSooner = (a: Lease, b: Lease): boolean => a.end < b.end;
const endsLater = (a: Lease, b: Lease): boolean => a.end > b.end;

/** The leases on one key's concurrency slots. No step looks at all of them. */
export class Holders {
  /** The slots that all leases hold together. */
  units = 0;
  private readonly leases = new Map<number, Lease>();
  private readonly soonest = new IndexedHeap<'soonest', Lease>('soonest', endsSooner);
  private readonly latest = new IndexedHeap<'latest', Lease>('latest', endsLater);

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
