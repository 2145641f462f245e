import { createHash } from 'node:crypto';
import { addresses } from './addresses';

/** What tells clients apart. */
export type KeyKind = 'IPv4' | 'IPv6' | 'API key';

export const API_KEY_HEADER = 'x-api-key';

/** Each in a /56 of its own, and written as a socket gives it. */
function ipv6Addresses(count: number): string[] {
  return Array.from({ length: count }, (_, index) => {
    const bits = Math.imul(index + 1, 0x9e3779b1) >>> 0;
    const groups = [0x2a02, 0x1000 + (index >>> 12), 0x1000 + (index & 0xfff), 0x100 + (bits & 255)];
    const host = [bits >>> 16, bits & 0xffff, (bits >>> 8) & 0xffff, index & 0xffff].map(
      (group) => group || 1,
    );
    return [...groups, ...host].map((group) => group.toString(16)).join(':');
  });
}

/**
 * Keeps texts outside the heap, where a million of them would make every full collection long and rare. Each read makes a
 * new string, as a new socket or the HTTP parser does, so V8 has not hashed it yet.
 */
function outsideHeap(texts: string[]): (index: number) => string {
  const bytes = Buffer.from(texts.join(''), 'latin1');
  const offsets = new Uint32Array(texts.length + 1);
  for (const [index, text] of texts.entries()) offsets[index + 1] = offsets[index]! + text.length;
  return (index) => bytes.toString('latin1', offsets[index], offsets[index + 1]);
}

/** The clients of a load. They take turns, so each comes back only after all the others. */
export class Clients {
  readonly addressOf: (client: number) => string;
  readonly apiKeyOf: (client: number) => string | undefined;

  constructor(
    readonly count: number,
    kind: KeyKind,
  ) {
    const all = kind === 'IPv6' ? ipv6Addresses(count) : addresses(count);
    this.addressOf = outsideHeap(all);
    this.apiKeyOf = kind === 'API key' ? outsideHeap(all.map(apiKeyFor)) : (): undefined => undefined;
  }
}

function apiKeyFor(address: string): string {
  return createHash('sha1').update(address).digest('hex');
}
