import ipaddr from 'ipaddr.js';
import { platform } from '../platform/platform';
import { cachedByText } from './text-cache';

/** IPv4 stays text: it has one valid spelling, and parsing it would cost more than the whole decision. */
export type Address = string | ipaddr.IPv6;

const { isIPv4, isIPv6 } = platform;

const MAPPED_PREFIX = '::ffff:';
const NAT64_PREFIX = [0x64, 0xff9b, 0, 0, 0, 0];
const LONGEST_SPELLING = 100;
const DECORATED = /^(?:\[(.+)\](?::\w+)?|([\d.]+):\w+)$/;

/** It remembers its prefix as text, because the same address comes again and again. */
class ParsedIPv6 extends ipaddr.IPv6 {
  subnet = 0;
  client = '';
}

const parseWithColon = cachedByText((text): Address | undefined => {
  const decorated = DECORATED.exec(text);
  const host = decorated?.[1] ?? decorated?.[2] ?? text;
  // A copy, because the cache must not keep the header that `host` is a part of.
  if (isIPv4(host)) return host.split('.').join('.');
  const bare = host.split('%', 1)[0]!;
  if (!isIPv6(bare)) return undefined;
  // ipaddr.js would read `::1.2.3.4` as if it were `::ffff:1.2.3.4`.
  const address = new ParsedIPv6(ipaddr.IPv6.parse(bare.replace(/^::(?=\d+\.)/, '0:0:0:0:0:0:')).parts);
  return address.parts[0] === 0 && address.isIPv4MappedAddress()
    ? address.toIPv4Address().toString()
    : address;
});

/** Reads an address by value: no port, no zone, and IPv4-mapped as IPv4. */
export function parseAddress(text: string | undefined): Address | undefined {
  if (text === undefined || text.length > LONGEST_SPELLING) return undefined;
  // A server that listens on both families sees every IPv4 client with this prefix.
  const plain = text.startsWith(MAPPED_PREFIX) ? text.slice(MAPPED_PREFIX.length) : text;
  if (isIPv4(plain)) return plain;
  return text.includes(':') ? parseWithColon(text) : undefined;
}

/** For a socket's own address, which needs no check when it is IPv4. */
export function parsePeer(text: string | undefined): Address | undefined {
  if (!text) return undefined;
  if (!text.includes(':')) return text;
  return text.startsWith(MAPPED_PREFIX) && text.includes('.')
    ? text.slice(MAPPED_PREFIX.length)
    : parseWithColon(text);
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

function prefixOf(address: ipaddr.IPv6, subnet: number): string {
  const parts = address.parts.map(
    (part, i) => part & ~(0xffff >> Math.min(16, Math.max(0, subnet - i * 16))),
  );
  if (subnet > 64) return `${new ipaddr.IPv6(parts).toRFC5952String()}/${subnet}`;
  // The zeros at the end are then the longest run, so the library's search for it can be skipped.
  const groups = parts
    .slice(0, parts.findLastIndex((part) => part !== 0) + 1)
    .map((part) => part.toString(16));
  return [groups.join(':'), subnet].join('::/');
}

/** One client: an IPv4 address, or an IPv6 prefix in CIDR form. */
export function clientOf(address: Address, ipv6Subnet: number): string {
  if (typeof address === 'string') return address;
  const parsed = address as ParsedIPv6;
  if (parsed.subnet !== ipv6Subnet) {
    parsed.client = embeddedIPv4(address) ?? prefixOf(address, ipv6Subnet);
    parsed.subnet = ipv6Subnet;
  }
  return parsed.client;
}
