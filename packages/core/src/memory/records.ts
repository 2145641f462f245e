import type { CounterRecord } from '../evaluator/storage';
import type { Fingerprint } from './fingerprint';
import { NONE, Table } from './table';

// A record's rank says how much its eviction would forgive: its share of the limit in use, or that it is pinned.
export const PINNED = 255;
/** The rest of a full store keeps turning over, so that new clients are still counted. */
const MOST_PINNED_SHARE = 0.75;
const EVICTION_SAMPLE = 16;
/** A prime above any size: steps of it visit every record before any twice. */
const SAMPLE_STRIDE = 2_654_435_761;

export function rankOf(usedShare: number): number {
  return usedShare < 1 ? usedShare * (PINNED - 1) : PINNED - 1;
}

/** A key that remembers where it was found, which spares a second search. */
export interface Position extends Fingerprint {
  record: number;
  version: number;
}

/** Keeps the table within its bound: frees what has expired, and picks what to evict. */
export class Records {
  readonly table = new Table();
  private pinned = 0;
  private sweepAt = 0;
  private sampleAt = 0;

  constructor(
    private readonly maxKeys: number,
    private readonly onEviction: () => void,
  ) {}

  get size(): number {
    return this.table.size;
  }

  /** Leaves `state` as it is when the key is unknown or has expired. */
  load(key: Position, state: CounterRecord, now: number): void {
    const record = (key.record = this.table.find(key));
    key.version = this.table.version;
    if (record !== NONE && this.table.expiresAt(record) > now) this.table.read(record, state);
  }

  save(key: Position, state: CounterRecord, usedShare: number, now: number): void {
    let record = key.version === this.table.version ? key.record : this.table.find(key);
    if (record === NONE) {
      // Inserts free more than they add, so a loop that never yields to the timer stays small too.
      this.sweep(2, now);
      if (this.table.size >= this.maxKeys) this.evict(now);
      record = this.table.add(key);
    } else if (this.table.rank(record) === PINNED) {
      this.pinned--;
    }
    this.table.write(record, state);
    this.table.setRank(record, rankOf(usedShare));
  }

  /** Protects a refused key from eviction until it expires or changes. */
  pin(key: Fingerprint): void {
    const record = this.table.find(key);
    if (record === NONE || this.table.rank(record) === PINNED) return;
    if (this.pinned + 1 > this.maxKeys * MOST_PINNED_SHARE) return;
    this.pinned++;
    this.table.setRank(record, PINNED);
  }

  delete(key: Fingerprint): void {
    const record = this.table.find(key);
    if (record !== NONE) this.remove(record);
  }

  /** Looks at the next `steps` records and answers how many it freed. */
  sweep(steps: number, now: number): number {
    const { table } = this;
    const sizeBefore = table.size;
    for (let step = Math.min(steps, sizeBefore); step > 0; step--) {
      if (--this.sweepAt < 0 || this.sweepAt >= table.size) this.sweepAt = table.size - 1;
      if (table.expiresAt(this.sweepAt) <= now) this.remove(this.sweepAt);
    }
    return sizeBefore - table.size;
  }

  private evict(now: number): void {
    const { table } = this;
    let victim = NONE;
    let lowestRank = PINNED;
    for (let seen = 0; seen < EVICTION_SAMPLE || victim === NONE; seen++) {
      const record = (this.sampleAt = (this.sampleAt + SAMPLE_STRIDE) % table.size);
      if (table.expiresAt(record) <= now) return this.remove(record);
      if (table.rank(record) < lowestRank) {
        victim = record;
        lowestRank = table.rank(record);
      }
    }
    this.remove(victim);
    this.onEviction();
  }

  private remove(record: number): void {
    if (this.table.rank(record) === PINNED) this.pinned--;
    this.table.remove(record);
  }
}
