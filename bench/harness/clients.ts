import { createHash } from 'node:crypto';
import { addresses } from './addresses';

/** What tells clients apart. */
export type KeyKind = 'IPv4' | 'IPv6' | 'API key';

export const API_KEY_HEADER = 'x-api-key';
const API_KEY_LENGTH = 40;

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

/** The clients of a load. They take turns, so each comes back only after all the others. */
export class Clients {
  private readonly addresses: string[];
  private readonly apiKeys: Buffer | undefined;

  constructor(
    readonly count: number,
    kind: KeyKind,
  ) {
    this.addresses = kind === 'IPv6' ? ipv6Addresses(count) : addresses(count);
    if (kind === 'API key') {
      const keys = this.addresses.map((address) => createHash('sha1').update(address).digest('hex'));
      this.apiKeys = Buffer.from(keys.join(''), 'latin1');
    }
  }

  addressOf(client: number): string {
    return this.addresses[client]!;
  }

  /** A new string every time, as from the HTTP parser, so that V8 has not hashed it yet. */
  apiKeyOf(client: number): string | undefined {
    return this.apiKeys?.toString('latin1', client * API_KEY_LENGTH, (client + 1) * API_KEY_LENGTH);
  }
}
