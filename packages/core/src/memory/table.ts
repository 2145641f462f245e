import type { CounterRecord } from '../evaluator/storage';
import type { Fingerprint } from './fingerprint';
import {
  DOUBLES,
  EXPIRES_AT,
  EXTRA,
  HIGH,
  IN_PAGE,
  LOW,
  NEXT,
  OLDEST,
  Page,
  PAGE_BITS,
  RANK,
  SINCE,
  STAMP,
  USED,
} from './page';

// A Map of a million keys stops the event loop for tens of milliseconds each time it grows or shrinks, and an
// object per key triples the memory. This is a linear hash table in typed arrays: it has as many chains as
// records, so each insert splits one chain and each removal merges one. Records stay dense, so pages are freed.

export const NONE = -1;

/** The chain that `chain` was split from. */
function parentOf(chain: number): number {
  return chain ^ (1 << (31 - Math.clz32(chain)));
}

/** Records are numbered from 0 to `size - 1`. A removal renumbers the last one. */
export class Table {
  size = 0;
  /** Changes whenever a record may have got another number. */
  version = 0;
  private readonly pages: Page[] = [];

  find({ high, low }: Fingerprint): number {
    if (this.size === 0) return NONE;
    let record = this.head(this.chainOf(low));
    while (record !== NONE) {
      const { integers } = this.pageOf(record);
      const at = (record & IN_PAGE) * DOUBLES * 2;
      if (integers[at + LOW] === low && integers[at + HIGH] === high) break;
      record = integers[at + NEXT]!;
    }
    return record;
  }

  add({ high, low }: Fingerprint): number {
    const record = this.size++;
    if (record >> PAGE_BITS === this.pages.length) this.pages.push(new Page());
    this.setHead(record, NONE);
    if (record > 0) this.rechain(parentOf(record));
    this.set(record, HIGH, high);
    this.set(record, LOW, low);
    this.setRank(record, 0);
    this.chain(record);
    return record;
  }

  remove(record: number): void {
    const last = this.size - 1;
    const from = this.pageOf(last);
    this.version = (this.version + 1) & 0xfffffff;
    this.unchain(record);
    if (record !== last) {
      this.unchain(last);
      for (let field = 0; field < DOUBLES * 2; field++) this.set(record, field, this.get(last, field));
      this.pageOf(record).entries[record & IN_PAGE] = from.entries[last & IN_PAGE];
      this.chain(record);
    }
    from.entries[last & IN_PAGE] = undefined;
    this.size = last;
    this.rechain(last);
    // One spare page, so that a size that hovers at a page's edge does not allocate each time.
    if (this.pages.length > (last >> PAGE_BITS) + 2) this.pages.pop();
  }

  pageOf(record: number): Page {
    return this.pages[record >> PAGE_BITS]!;
  }

  read(record: number, state: CounterRecord): void {
    const { numbers, entries } = this.pageOf(record);
    const at = (record & IN_PAGE) * DOUBLES;
    state.expiresAt = numbers[at + EXPIRES_AT]!;
    state.since = numbers[at + SINCE]!;
    state.stamp = numbers[at + STAMP]!;
    state.used = numbers[at + USED]!;
    state.extra = numbers[at + EXTRA]!;
    state.oldest = numbers[at + OLDEST]!;
    state.entries = entries[record & IN_PAGE];
  }

  write(record: number, state: CounterRecord): void {
    const { numbers, entries } = this.pageOf(record);
    const at = (record & IN_PAGE) * DOUBLES;
    numbers[at + EXPIRES_AT] = state.expiresAt;
    numbers[at + SINCE] = state.since;
    numbers[at + STAMP] = state.stamp;
    numbers[at + USED] = state.used;
    numbers[at + EXTRA] = state.extra;
    numbers[at + OLDEST] = state.oldest;
    if (entries[record & IN_PAGE] !== state.entries) entries[record & IN_PAGE] = state.entries;
  }

  expiresAt(record: number): number {
    return this.pageOf(record).numbers[(record & IN_PAGE) * DOUBLES + EXPIRES_AT]!;
  }

  rank(record: number): number {
    return this.get(record, RANK);
  }

  setRank(record: number, rank: number): void {
    this.set(record, RANK, rank);
  }

  private chainOf(low: number): number {
    const mask = 0x7fffffff >>> (Math.clz32(this.size) - 1);
    const chain = low & mask;
    return chain < this.size ? chain : chain & (mask >> 1);
  }

  private chain(record: number): void {
    const chain = this.chainOf(this.get(record, LOW));
    this.set(record, NEXT, this.head(chain));
    this.setHead(chain, record);
  }

  private unchain(record: number): void {
    const chain = this.chainOf(this.get(record, LOW));
    let before = this.head(chain);
    if (before === record) return this.setHead(chain, this.get(record, NEXT));
    while (this.get(before, NEXT) !== record) before = this.get(before, NEXT);
    this.set(before, NEXT, this.get(record, NEXT));
  }

  /** Moves a chain's records to where they belong at the present size. */
  private rechain(chain: number): void {
    let record = this.head(chain);
    this.setHead(chain, NONE);
    while (record !== NONE) {
      const next = this.get(record, NEXT);
      this.chain(record);
      record = next;
    }
  }

  private head(chain: number): number {
    return this.pageOf(chain).heads[chain & IN_PAGE]!;
  }

  private setHead(chain: number, record: number): void {
    this.pageOf(chain).heads[chain & IN_PAGE] = record;
  }

  private get(record: number, field: number): number {
    return this.pageOf(record).integers[(record & IN_PAGE) * DOUBLES * 2 + field]!;
  }

  private set(record: number, field: number, value: number): void {
    this.pageOf(record).integers[(record & IN_PAGE) * DOUBLES * 2 + field] = value;
  }
}
