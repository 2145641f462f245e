import { isIPv4, isIPv6 } from 'node:net';
import ipaddr from 'ipaddr.js';

/** IPv4 stays text: it has one valid spelling, and parsing it would cost more than the whole decision. */
export type Address = string | ipaddr.IPv6;

const MAPPED_PREFIX = '::ffff:';
const NAT64_PREFIX = [0x64, 0xff9b, 0, 0, 0, 0];
const LONGEST_SPELLING = 100;
const DECORATED = /^(?:\[(.+)\](?::\w+)?|([\d.]+):\w+)$/;

/** Reads an address by value: no port, no zone, and IPv4-mapped as IPv4. */
export function parseAddress(text: string | undefined): Address | undefined {
  if (text === undefined || text.length > LONGEST_SPELLING) return undefined;
  // A server that listens on both families sees every IPv4 client with this prefix.
  const plain = text.startsWith(MAPPED_PREFIX) ? text.slice(MAPPED_PREFIX.length) : text;
  if (isIPv4(plain)) return plain;
  if (!text.includes(':')) return undefined;

  const decorated = DECORATED.exec(text);
  const host = decorated?.[1] ?? decorated?.[2] ?? text;
  if (isIPv4(host)) return host;
  const bare = host.split('%', 1)[0]!;
  if (!isIPv6(bare)) return undefined;
  // ipaddr.js would read `::1.2.3.4` as if it were `::ffff:1.2.3.4`.
  const address = ipaddr.IPv6.parse(bare.replace(/^::(?=\d+\.)/, '0:0:0:0:0:0:'));
  return address.isIPv4MappedAddress() ? address.toIPv4Address().toString() : address;
}

/** For a socket's own address, which needs no check when it is IPv4. */
export function parsePeer(text: string | undefined): Address | undefined {
  if (!text) return undefined;
  if (!text.includes(':')) return text;
  return text.startsWith(MAPPED_PREFIX) && text.includes('.')
    ? text.slice(MAPPED_PREFIX.length)
    : parseAddress(text);
}

/**
 * The IPv4 client behind an address of NAT64's well-known prefix, 6to4 or Teredo. An interface identifier that holds an
 * IPv4 address, as ISATAP's does, proves nothing: its sender chooses it.
 */
export function embeddedIPv4(address: Address | undefined): string | undefined {
  if (address === undefined || typeof address === 'string') return undefined;
  const { parts } = address;
  const dotted = (high: number, low: number): string => `${high >> 8}.${high & 255}.${low >> 8}.${low & 255}`;
  if (parts[0] === 0x2002) return dotted(parts[1]!, parts[2]!);
  if (parts[0] === 0x2001 && parts[1] === 0) return dotted(parts[6]! ^ 0xffff, parts[7]! ^ 0xffff);
  return NAT64_PREFIX.every((part, i) => parts[i] === part) ? dotted(parts[6]!, parts[7]!) : undefined;
}

/** One client: an IPv4 address, or an IPv6 prefix in CIDR form. */
export function clientOf(address: Address, ipv6Subnet: number): string {
  if (typeof address === 'string') return address;
  const embedded = embeddedIPv4(address);
  if (embedded !== undefined) return embedded;
  const parts = address.parts.map(
    (part, i) => part & ~(0xffff >> Math.min(16, Math.max(0, ipv6Subnet - i * 16))),
  );
  return `${new ipaddr.IPv6(parts).toRFC5952String()}/${ipv6Subnet}`;
}
