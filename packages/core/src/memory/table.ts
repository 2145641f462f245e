import type { State } from '../algorithms/algorithm';
import type { Fingerprint } from './fingerprint';

// A Map of a million keys stops the event loop for tens of milliseconds each time it grows or shrinks, and an
// object per key triples the memory. This is a linear hash table in typed arrays: it has as many chains as
// records, so each insert splits one chain and each removal merges one. Records stay dense, so pages are freed.

const PAGE_BITS = 10;
const PAGE_SIZE = 1 << PAGE_BITS;
const IN_PAGE = PAGE_SIZE - 1;
export const NONE = -1;

const [EXPIRES_AT, STAMP, USED, EXTRA] = [0, 1, 2, 3];
// HEAD belongs to the chain of this number, not to the record.
const [HIGH, LOW, NEXT, HEAD] = [0, 1, 2, 3];

class Page {
  readonly numbers = new Float64Array(PAGE_SIZE * 4);
  readonly links = new Int32Array(PAGE_SIZE * 4);
  readonly ranks = new Uint8Array(PAGE_SIZE);
  readonly entries = new Array<number[] | undefined>(PAGE_SIZE).fill(undefined);
}

/** The chain that `chain` was split from. */
function parentOf(chain: number): number {
  return chain ^ (1 << (31 - Math.clz32(chain)));
}

/** Records are numbered from 0 to `size - 1`. A removal renumbers the last one. */
export class Table {
  size = 0;
  private readonly pages: Page[] = [];

  find({ high, low }: Fingerprint): number {
    if (this.size === 0) return NONE;
    let record = this.link(this.chainOf(low), HEAD);
    while (record !== NONE) {
      const { links } = this.pages[record >> PAGE_BITS]!;
      const at = (record & IN_PAGE) * 4;
      if (links[at + LOW] === low && links[at + HIGH] === high) break;
      record = links[at + NEXT]!;
    }
    return record;
  }

  add({ high, low }: Fingerprint): number {
    const record = this.size++;
    if (record >> PAGE_BITS === this.pages.length) this.pages.push(new Page());
    this.setLink(record, HEAD, NONE);
    if (record > 0) this.rechain(parentOf(record));
    this.setLink(record, HIGH, high);
    this.setLink(record, LOW, low);
    this.setRank(record, 0);
    this.chain(record);
    return record;
  }

  remove(record: number): void {
    const last = this.size - 1;
    const from = this.pages[last >> PAGE_BITS]!;
    const at = last & IN_PAGE;
    this.unchain(record);
    if (record !== last) {
      this.unchain(last);
      const to = this.pages[record >> PAGE_BITS]!;
      for (let field = 0; field < 4; field++)
        to.numbers[(record & IN_PAGE) * 4 + field] = from.numbers[at * 4 + field]!;
      to.entries[record & IN_PAGE] = from.entries[at];
      this.setRank(record, this.rank(last));
      this.setLink(record, HIGH, this.link(last, HIGH));
      this.setLink(record, LOW, this.link(last, LOW));
      this.chain(record);
    }
    from.entries[at] = undefined;
    this.size = last;
    this.rechain(last);
    // One spare page, so that a size that hovers at a page's edge does not allocate each time.
    if (this.pages.length > (last >> PAGE_BITS) + 2) this.pages.pop();
  }

  read(record: number, state: State): void {
    const { numbers, entries } = this.pages[record >> PAGE_BITS]!;
    const at = (record & IN_PAGE) * 4;
    state.stamp = numbers[at + STAMP]!;
    state.used = numbers[at + USED]!;
    state.extra = numbers[at + EXTRA]!;
    state.entries = entries[record & IN_PAGE];
  }

  write(record: number, state: State, expiresAt: number): void {
    const { numbers, entries } = this.pages[record >> PAGE_BITS]!;
    const at = (record & IN_PAGE) * 4;
    numbers[at + EXPIRES_AT] = expiresAt;
    numbers[at + STAMP] = state.stamp;
    numbers[at + USED] = state.used;
    numbers[at + EXTRA] = state.extra;
    entries[record & IN_PAGE] = state.entries;
  }

  expiresAt(record: number): number {
    return this.pages[record >> PAGE_BITS]!.numbers[(record & IN_PAGE) * 4 + EXPIRES_AT]!;
  }

  rank(record: number): number {
    return this.pages[record >> PAGE_BITS]!.ranks[record & IN_PAGE]!;
  }

  setRank(record: number, rank: number): void {
    this.pages[record >> PAGE_BITS]!.ranks[record & IN_PAGE] = rank;
  }

  private chainOf(low: number): number {
    const mask = 0x7fffffff >>> (Math.clz32(this.size) - 1);
    const chain = low & mask;
    return chain < this.size ? chain : chain & (mask >> 1);
  }

  private chain(record: number): void {
    const chain = this.chainOf(this.link(record, LOW));
    this.setLink(record, NEXT, this.link(chain, HEAD));
    this.setLink(chain, HEAD, record);
  }

  private unchain(record: number): void {
    let before = this.chainOf(this.link(record, LOW));
    let field = HEAD;
    while (this.link(before, field) !== record) {
      before = this.link(before, field);
      field = NEXT;
    }
    this.setLink(before, field, this.link(record, NEXT));
  }

  /** Moves a chain's records to where they belong at the present size. */
  private rechain(chain: number): void {
    let record = this.link(chain, HEAD);
    this.setLink(chain, HEAD, NONE);
    while (record !== NONE) {
      const next = this.link(record, NEXT);
      this.chain(record);
      record = next;
    }
  }

  private link(record: number, field: number): number {
    return this.pages[record >> PAGE_BITS]!.links[(record & IN_PAGE) * 4 + field]!;
  }

  private setLink(record: number, field: number, value: number): void {
    this.pages[record >> PAGE_BITS]!.links[(record & IN_PAGE) * 4 + field] = value;
  }
}
