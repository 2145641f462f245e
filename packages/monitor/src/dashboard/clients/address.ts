import { parseAddress, parseRange } from 'rate-limiter-core/keys';
import type { Parts } from 'rate-limiter-limiter';

/** The address that the text names. A range counts only if it is exactly one client, as an IPv6 prefix is. */
export function addressIn(text: string, { kernel: { settings } }: Parts): string | undefined {
  if (parseAddress(text) !== undefined) return text;
  if (parseRange(text) === undefined) return undefined;
  const [host, bits] = text.split('/') as [string, string];
  const oneClient = host.includes(':') ? [settings.ipv6Subnet, 128] : [32];
  return oneClient.includes(Number(bits)) ? host : undefined;
}

export function isRange(text: string, engine: Parts): boolean {
  return parseRange(text) !== undefined && addressIn(text, engine) === undefined;
}
