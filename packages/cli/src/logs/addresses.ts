import { isIP } from 'node:net';
import { AddressSet, parseAddress } from 'rate-limiter-core/keys';
import type { LogRecord } from './entry';

/** Private, shared, loopback and link-local ranges, which no client on the internet connects from. */
const PRIVATE = new AddressSet([
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  '::1',
  'fc00::/7',
  'fe80::/10',
]);

export function isPrivate(text: string): boolean {
  return PRIVATE.has(parseAddress(text));
}

/** One spelling for each address, with no port. */
export function addressText(text: string): string | undefined {
  return parseAddress(text.trim())?.toString();
}

/** Of a forwarded list, only the last address was not written by the client. */
export function lastOf(list: string): string {
  return list.slice(list.lastIndexOf(',') + 1).trim();
}

/** For a field with no name. A lone address with a port is more likely a host or an upstream server. */
export function looksForwarded(text: string): boolean {
  return text.includes(',') ? parseAddress(lastOf(text)) !== undefined : isIP(text) !== 0;
}

/** Takes the peer out of a list to which the logging server has added it, so that it is not two hops. */
export function splitOffPeer(record: LogRecord, list: unknown): void {
  if (typeof list !== 'string') return;
  const hops = list.split(',');
  record.remote_addr ??= lastOf(list);
  const peer = typeof record.remote_addr === 'string' ? addressText(record.remote_addr) : undefined;
  const place = peer === undefined ? -1 : hops.map(addressText).lastIndexOf(peer);
  // Envoy gives port 0 to an address that it took from the list. Otherwise only the last entry can be the peer.
  const isPeer = place === hops.length - 1 || (place >= 0 && (record.remote_addr as string).endsWith(':0'));
  record.http_x_forwarded_for ??= isPeer ? hops.slice(0, place).join(',') : list;
}
