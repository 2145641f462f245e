import { isIPv4 } from 'node:net';
import ipaddr from 'ipaddr.js';
import type { BlockedKey } from 'rate-limiter-core';
import { FALLBACK_MARK, keyPartsOf, type NamedRule, rangeOf } from 'rate-limiter-limiter/admin';
import type { Selection } from './counters';

interface Element {
  readonly text: string;
  readonly first: bigint;
  readonly last: bigint;
  readonly leftMs: number;
}

const TABLE = 'inet rate_limiter';

/** An IPv6 client only as the limiter itself spells one. */
function prefixLengthOf(text: string): number | undefined {
  if (!/^[\da-f:]+\/\d+$/.test(text) || !ipaddr.IPv6.isValidCIDR(text)) return undefined;
  const [, length] = ipaddr.IPv6.parseCIDR(text);
  const network = ipaddr.IPv6.networkAddressFromCIDR(text);
  return text === `${network.toRFC5952String()}/${length}` && !network.isIPv4MappedAddress()
    ? length
    : undefined;
}

/** The block's address, or the reason to leave it out. */
function elementOf({ key, retryAfterMs }: BlockedKey, rule: NamedRule, ipv6Subnet: number): Element | string {
  if (rule.mode === 'shadow') return 'of a shadow rule';
  // A client can write anyone's address in a header, but cannot forge the mark.
  const marked = key.startsWith(FALLBACK_MARK);
  if (!marked && keyPartsOf(rule).join() !== 'ip') return 'not counted by address';
  const text = marked ? key.slice(FALLBACK_MARK.length) : key;
  if (!isIPv4(text)) {
    const length = prefixLengthOf(text);
    if (length === undefined) return 'with no address for a key';
    if (length < ipv6Subnet) return `wider than --ipv6-subnet ${ipv6Subnet}`;
  }
  const [first, last] = rangeOf(text)!;
  return { text, first, last, leftMs: retryAfterMs };
}

/** nftables refuses overlaps. Of equal ranges the longest block stays; a range inside another gives way to it. */
function disjoint(elements: Element[]): Element[] {
  let end = -1n;
  return elements
    .sort((a, b) => Number(a.first - b.first) || Number(b.last - a.last) || b.leftMs - a.leftMs)
    .filter(({ first, last }) => {
      if (first <= end) return false;
      end = last;
      return true;
    });
}

function refill(set: string, elements: Element[]): string {
  // Rounded up, since a timeout of 0 means for ever.
  const lines = disjoint(elements).map(
    ({ text, leftMs }) => `  ${text} timeout ${Math.ceil(leftMs / 1000)}s`,
  );
  const add = lines.length > 0 ? `add element ${TABLE} ${set} {\n${lines.join(',\n')}\n}\n` : '';
  return `flush set ${TABLE} ${set}\n${add}`;
}

/** A script for `nft -f` that replaces the content of two sets, and how many blocks it left out, by reason. */
export function nftScript(
  blocks: readonly BlockedKey[],
  rules: readonly NamedRule[],
  { policy, ipv6Subnet }: Pick<Selection, 'policy' | 'ipv6Subnet'>,
): { script: string; leftOut: Map<string, number> } {
  const byName = new Map(rules.map((rule) => [rule.name, rule]));
  const exempt = (policy?.exempt ?? []).map((text) => rangeOf(text)!);
  const isExempt = ({ first, last }: Element): boolean =>
    exempt.some(([from, to]) => from <= last && first <= to);
  const v4: Element[] = [];
  const v6: Element[] = [];
  const leftOut = new Map<string, number>();
  for (const block of blocks) {
    let element = elementOf(block, byName.get(block.rule)!, ipv6Subnet);
    if (typeof element !== 'string' && isExempt(element)) element = 'on the exempt list';
    if (typeof element === 'string') leftOut.set(element, (leftOut.get(element) ?? 0) + 1);
    else (isIPv4(element.text) ? v4 : v6).push(element);
  }
  const declaration = `table ${TABLE} {
  set blocked_v4 { type ipv4_addr; flags timeout; }
  set blocked_v6 { type ipv6_addr; flags interval, timeout; }
}
`;
  return { script: declaration + refill('blocked_v4', v4) + refill('blocked_v6', v6), leftOut };
}
