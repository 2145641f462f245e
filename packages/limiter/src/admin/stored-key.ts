import { parseAddress, parseRange } from 'rate-limiter-core/keys';
import { platform } from 'rate-limiter-core/platform';

// What can be told of a stored key, or of typed text, by its form alone.

export type KeyShape = 'address' | 'fallback' | 'digest' | 'list' | 'global' | 'text';

/** Starts the key of a request that lacked the rule's header or attribute, and was counted by its address. */
export const FALLBACK_MARK = '~ip:';

export function isCidr(text: string): boolean {
  const address = /^(.*)\/\d+$/.exec(text)?.[1] ?? '';
  return platform.isIPv4(address) || platform.isIPv6(address);
}

export function shapeOf(storedKey: string): KeyShape {
  if (storedKey === 'global') return 'global';
  if (/^~h:[\w-]{22}$/.test(storedKey)) return 'digest';
  if (storedKey.startsWith(FALLBACK_MARK)) return 'fallback';
  if (/^\[".*"\]$/s.test(storedKey)) return 'list';
  return platform.isIPv4(storedKey) || isCidr(storedKey) ? 'address' : 'text';
}

/** Whether only the limiter writes keys of this form. */
export function isStoredForm(text: string): boolean {
  const shape = shapeOf(text);
  if (shape === 'address') return text.includes('/');
  return shape === 'text' ? /^~(~|unknown$)/.test(text) : shape !== 'global';
}

/** The parts of a combined key. Any other key is its own only part. */
export function partsOfKey(key: string): string[] {
  if (!/^\[\s*"/.test(key)) return [key];
  try {
    const parts = JSON.parse(key) as unknown[];
    return parts.length > 1 && parts.every((part) => typeof part === 'string') ? parts : [key];
  } catch {
    // A client's own text can start as a combined key does.
    return [key];
  }
}

/** The address that the text names. A range counts only if it is exactly one client, as an IPv6 prefix is. */
export function addressIn(text: string, ipv6Subnet: number): string | undefined {
  if (parseAddress(text) !== undefined) return text;
  if (parseRange(text) === undefined) return undefined;
  const [host, bits] = text.split('/') as [string, string];
  const oneClient = host.includes(':') ? [ipv6Subnet, 128] : [32];
  return oneClient.includes(Number(bits)) ? host : undefined;
}

/** Whether the text is a range of addresses that is not one client. */
export function isWideRange(text: string, ipv6Subnet: number): boolean {
  return parseRange(text) !== undefined && addressIn(text, ipv6Subnet) === undefined;
}

/** The first and the last address of an address or a range, as numbers. */
export function rangeOf(text: string): ReturnType<typeof parseRange> {
  return parseRange(text);
}
