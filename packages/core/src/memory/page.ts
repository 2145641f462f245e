// How the table's records lie in memory.

export const PAGE_BITS = 10;
const PAGE_SIZE = 1 << PAGE_BITS;
export const IN_PAGE = PAGE_SIZE - 1;

// A record is eight doubles, of which the last two are read as four integers: one trip to memory fetches it all.
export const DOUBLES = 8;
export const [EXPIRES_AT, STAMP, USED, EXTRA, OLDEST, SINCE] = [0, 1, 2, 3, 4, 5];
export const [HIGH, LOW, NEXT, RANK] = [12, 13, 14, 15];

export class Page {
  readonly numbers = new Float64Array(PAGE_SIZE * DOUBLES);
  readonly integers = new Int32Array(this.numbers.buffer);
  /** The first record of the chain with this number. */
  readonly heads = new Int32Array(PAGE_SIZE);
  readonly entries = new Array<unknown>(PAGE_SIZE).fill(undefined);
}
