import { RateLimiterError } from 'rate-limiter-core';
import type { Events } from 'rate-limiter-core/kernel';
import { type Address, AddressSet, parseAddress, parsePeer } from 'rate-limiter-core/keys';
import { show } from 'rate-limiter-core/options';
import { forwardedFor } from './forwarded';
import type { RequestAccess } from './framework';
import type { HttpSettings } from './options';

const WARNINGS = {
  UNTRUSTED_PROXY:
    'A request came through a proxy that is not trusted, so all of its clients share one limit. Set "trustProxy" to the number of proxies (0 if there are none), or to their addresses.',
  NO_ADDRESS:
    'A request has no client address, and all such requests share one limit. Set "trustProxy" behind a proxy, or use another "key".',
};

/** Private, shared, loopback and link-local ranges. No client on the internet has such an address. */
const INTERNAL_RANGES = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '127.0.0.0/8',
  '169.254.0.0/16',
  'fc00::/7',
  '::1',
  'fe80::/10',
];

/** Nearest hop last. Only the entries that are reached get parsed, so a client's junk on the left does no harm. */
function hopsOf(header: string | string[] | undefined): string[] {
  return header === undefined ? [] : String(header).split(',');
}

/** Some proxies append a port to an IPv6 address without brackets. CloudFront always does, so there it is no guess. */
function parseEntry(entry: string, header: string): Address | undefined {
  if (header === 'forwarded') return parseAddress(forwardedFor(entry));
  const withoutPort = (): Address | undefined => parseAddress(entry.replace(/:\d{1,5}$/, ''));
  return header === 'cloudfront-viewer-address'
    ? (withoutPort() ?? parseAddress(entry))
    : (parseAddress(entry) ?? withoutPort());
}

/** Whether to believe what a hop says of the one before it. The peer is hop 0. */
export type HopTrust = (address: Address | undefined, hop: number) => boolean;

export function hopTrustOf(trustProxy: number | readonly string[]): HopTrust {
  if (typeof trustProxy === 'number') return (_address, hop) => hop < trustProxy;
  const everyone = trustProxy.find((range) => /\/0+$/.test(range));
  if (everyone !== undefined) {
    const message = `"trustProxy" cannot hold ${show(everyone)}, because any client could then choose its own address. Give the number of proxies before the app, or their own ranges, such as ['10.0.0.0/8'].`;
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'trustProxy' });
  }
  const proxies = new AddressSet(trustProxy);
  return (address) => proxies.has(address);
}

/** Goes from the peer to the first hop that is not trusted. The address is missing if that entry is unreadable. */
export function firstUntrusted(
  peer: Address | undefined,
  hops: readonly string[],
  trusts: HopTrust,
  header: string,
): { address: Address | undefined; hop: number } {
  let address = peer;
  let hop = 0;
  for (; hop < hops.length && trusts(address, hop); hop++) {
    address = parseEntry(hops[hops.length - 1 - hop]!.trim(), header);
  }
  return { address, hop };
}

/** Finds out who a request is from, and warns once of a set-up that gets it wrong. */
export class ClientAddress<Req> {
  private readonly trusts: HopTrust | undefined;
  private internal: AddressSet | undefined = undefined;

  constructor(
    private readonly framework: RequestAccess<Req>,
    private readonly settings: HttpSettings,
    private readonly events: Events,
  ) {
    const { trustProxy } = settings;
    if (trustProxy !== undefined) this.trusts = hopTrustOf(trustProxy);
  }

  of(request: Req): Address | undefined {
    const { framework } = this;
    const peer = framework.peer(request);
    const address =
      this.trusts === undefined ? this.byFramework(request, peer) : this.byTrust(request, parsePeer(peer));
    if (address !== undefined || !framework.isConnected(request)) return address;
    this.events.warnOnce('NO_ADDRESS', framework.whyAddressIsLost?.(request) ?? WARNINGS.NO_ADDRESS);
    return address;
  }

  private byFramework(request: Req, peer: string | undefined): Address | undefined {
    const { framework } = this;
    const header = framework.proxyHeader?.(request) ?? 'x-forwarded-for';
    const chain = framework.header(request, header);
    if (chain !== undefined && framework.trustsEveryHop(request))
      return this.pastInternalHops(request, peer, chain, header);
    const forwarded = chain ?? framework.header(request, 'forwarded');
    const ip = framework.ip(request, peer, forwarded !== undefined);
    if (ip !== peer) {
      const address = ip ? parseEntry(ip, 'x-forwarded-for') : undefined;
      if (address === undefined && ip)
        this.warnUnreadable(`The framework gave ${show(ip)}, which is no address`);
      return address ?? parsePeer(peer);
    }
    if (forwarded !== undefined && !forwarded.includes(peer ?? '')) this.warn('UNTRUSTED_PROXY');
    return parsePeer(peer);
  }

  /** The framework would take the leftmost entry, which the client writes. A public peer is a client like any other. */
  private pastInternalHops(
    request: Req,
    peer: string | undefined,
    chain: string | string[],
    header: string,
  ): Address | undefined {
    const internal = (this.internal ??= new AddressSet(INTERNAL_RANGES));
    // An open connection with no address is a Unix socket.
    const trusts: HopTrust = (address, hop) =>
      address === undefined ? hop === 0 && this.framework.isConnected(request) : internal.has(address);
    const hops = hopsOf(chain);
    const { address, hop } = firstUntrusted(parsePeer(peer), hops, trusts, header);
    if (hop === 0 && !chain.includes(peer ?? '')) this.warn('UNTRUSTED_PROXY');
    if (hop > 0 && address === undefined)
      this.warnUnreadable(`The ${header} header held ${show(hops[hops.length - hop])}, which is no address`);
    return address ?? parsePeer(peer);
  }

  private byTrust(request: Req, peer: Address | undefined): Address | undefined {
    const { ipHeader = 'x-forwarded-for', trustProxy } = this.settings;
    const hops = hopsOf(this.framework.header(request, ipHeader));
    const { address, hop } = firstUntrusted(peer, hops, this.trusts!, ipHeader);
    if (hop > 0 && address === undefined) {
      this.warnUnreadable(
        `The ${ipHeader} header held ${show(hops[hops.length - hop])}, which is no address`,
      );
    } else if (
      hops.length === 0 &&
      this.framework.header(request, 'x-forwarded-for') !== undefined &&
      this.trusts!(peer, 0)
    ) {
      this.warnUnreadable(`A trusted proxy sent x-forwarded-for, but no ${ipHeader} header`);
    }
    if (hop === 0 && hops.length > 0 && trustProxy !== 0) this.warn('UNTRUSTED_PROXY');
    return address ?? peer;
  }

  private warnUnreadable(cause: string): void {
    const message = `${cause}, so all such requests share the proxy's limit. Check what the proxy sends, and "ipHeader" and "trustProxy".`;
    this.events.warnOnce('UNREADABLE_ADDRESS', message);
  }

  private warn(code: keyof typeof WARNINGS): void {
    this.events.warnOnce(code, WARNINGS[code]);
  }
}
