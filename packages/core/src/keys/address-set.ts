import { type Address, parseAddress } from './address';

/** Both families on one line of numbers, IPv4 at its mapped place. */
type Range = [first: bigint, last: bigint];

const MAPPED_BASE = 0xffff_0000_0000;

function valueOf(address: Address): bigint {
  if (typeof address !== 'string')
    return address.parts.reduce((value, part) => (value << 16n) | BigInt(part), 0n);
  return BigInt(MAPPED_BASE + address.split('.').reduce((value, octet) => value * 256 + Number(octet), 0));
}

export function parseRange(text: string): Range | undefined {
  const [, host = '', prefix] = /^([^/]+)(?:\/(\d{1,3}))?$/.exec(text) ?? [];
  const address = parseAddress(host);
  if (address === undefined) return undefined;
  const width = /:.*:/.test(host) ? 128 : 32;
  const hostBits = width - Number(prefix ?? width);
  if (hostBits < 0) return undefined;
  const hostMask = (1n << BigInt(hostBits)) - 1n;
  return [valueOf(address) & ~hostMask, valueOf(address) | hostMask];
}

/** Sorted ranges that do not overlap, so that a long list costs a binary search. */
export class AddressSet {
  private readonly ranges: Range[] = [];

  /** Takes texts that `parseRange` accepts. */
  constructor(texts: readonly string[]) {
    const sorted = texts.map((text) => parseRange(text)!).sort(([a], [b]) => Number(a - b));
    for (const range of sorted) {
      const previous = this.ranges.at(-1);
      if (previous === undefined || range[0] > previous[1]) this.ranges.push(range);
      else if (range[1] > previous[1]) previous[1] = range[1];
    }
  }

  has(address: Address | undefined): boolean {
    if (address === undefined) return false;
    const value = valueOf(address);
    let low = 0;
    let high = this.ranges.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      const range = this.ranges[middle]!;
      if (value < range[0]) high = middle;
      else if (value > range[1]) low = middle + 1;
      else return true;
    }
    return false;
  }
}
