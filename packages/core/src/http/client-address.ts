import parseForwarded from 'forwarded-parse';
import { type Address, parseAddress, parsePeer } from '../keys/address';
import { AddressSet } from '../keys/address-set';
import type { Events } from '../limiter/events';
import { show } from '../rules/validate';
import type { RequestAccess } from './framework';
import type { HttpSettings } from './options';

const WARNINGS = {
  SPOOFABLE_ADDRESS:
    'Every proxy hop is trusted, so a client can choose its address and dodge its limit. Set "trustProxy" to the number of proxies, or to their addresses.',
  UNTRUSTED_PROXY:
    'A request came through a proxy that is not trusted, so all of its clients share one limit. Set "trustProxy" to the number of proxies (0 if there are none), or to their addresses.',
  NO_ADDRESS:
    'A request has no client address, and all such requests share one limit. Set "trustProxy" behind a proxy, or use another "key".',
};

/** Nearest hop last. Only the entries that are reached get parsed, so a client's junk on the left does no harm. */
function hopsOf(header: string | string[] | undefined): string[] {
  return header === undefined ? [] : String(header).split(',');
}

function forwardedFor(element: string): string | undefined {
  try {
    return parseForwarded(element)[0]?.for;
  } catch {
    return undefined;
  }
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
  private setUpChecked = false;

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
    if (!this.setUpChecked) this.checkSetUp(request);
    const peer = framework.peer(request);
    const address =
      this.trusts === undefined ? this.byFramework(request, peer) : this.byTrust(request, parsePeer(peer));
    if (address === undefined && framework.isConnected(request)) {
      framework.onNoAddress?.(request);
      this.warn('NO_ADDRESS');
    }
    return address;
  }

  private byFramework(request: Req, peer: string | undefined): Address | undefined {
    const forwarded =
      this.framework.header(request, 'x-forwarded-for') ?? this.framework.header(request, 'forwarded');
    const ip = this.framework.ip(request, peer, forwarded !== undefined);
    if (ip !== peer) {
      const address = ip ? parseEntry(ip, 'x-forwarded-for') : undefined;
      if (address === undefined && ip)
        this.warnUnreadable(`The framework gave ${show(ip)}, which is no address`);
      return address ?? parsePeer(peer);
    }
    if (forwarded !== undefined && !forwarded.includes(peer ?? '')) this.warn('UNTRUSTED_PROXY');
    return parsePeer(peer);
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

  private checkSetUp(request: Req): void {
    this.setUpChecked = true;
    const { trustProxy } = this.settings;
    const spoofable =
      trustProxy === undefined
        ? this.framework.trustsEveryHop(request)
        : Array.isArray(trustProxy) && trustProxy.some((range) => range.endsWith('/0'));
    if (spoofable) this.warn('SPOOFABLE_ADDRESS');
  }

  private warnUnreadable(cause: string): void {
    const message = `${cause}, so all such requests share the proxy's limit. Check what the proxy sends, and "ipHeader" and "trustProxy".`;
    this.events.warnOnce('UNREADABLE_ADDRESS', message);
  }

  private warn(code: keyof typeof WARNINGS): void {
    this.events.warnOnce(code, WARNINGS[code]);
  }
}
