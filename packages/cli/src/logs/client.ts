import { parseAddress } from 'rate-limiter-core/keys';
import { firstUntrusted, type HopTrust, hopTrustOf } from 'rate-limiter-http';
import { lastOf } from './addresses';
import type { LogRecord } from './entry';
import { factOf, usualGetter } from './fields';
import type { FlagUse, ReadOptions } from './flag-use';

export const FORWARDED_FOR = 'header:x-forwarded-for';

const usualAddress = usualGetter('ip');
const usualPeer = usualGetter('peer');

export interface Client {
  readonly ip: string;
  /** The logged forwarded list, nearest hop last. */
  readonly hops: readonly string[];
  /** How many of the hops were followed to find `ip`. */
  readonly followed: number;
  /** Whether the hop that was reached held no address, so that `ip` is the proxy's. */
  readonly isBadHop: boolean;
}

/** Decides whom a line is from, as the limiter would with the same `trustProxy`. */
export function clientFinder(
  { fields, trustProxy }: ReadOptions,
  use: FlagUse,
): (record: LogRecord, isJson: boolean) => Client | undefined {
  const trusts = trustProxy === undefined ? undefined : hopTrustOf(trustProxy);
  const addressOf = use.getter('ip');
  const forwardedOf = use.getter(FORWARDED_FOR);
  const trustsUnlogged: HopTrust = (address, hop) => hop === 0 || trusts?.(address, hop) === true;

  return (record, isJson) => {
    const asPeer = trusts !== undefined && !fields.has('ip') ? factOf(usualPeer(record)) : undefined;
    // A text line whose named field is empty came straight from its client.
    const logged =
      asPeer ??
      factOf(addressOf(record, isJson)) ??
      (isJson ? undefined : factOf(usualAddress(record))) ??
      '';
    const list = factOf(forwardedOf(record, isJson)) ?? logged.slice(0, Math.max(0, logged.lastIndexOf(',')));
    const hops = list === '' ? [] : list.split(',');
    const ip = lastOf(logged);
    const peer = parseAddress(ip);
    const isPeerUnlogged = !isJson && peer === undefined && (record.remote_addr === null || ip === 'unix:');
    if (peer === undefined && !isPeerUnlogged) return undefined;

    const trust = isPeerUnlogged ? trustsUnlogged : trusts;
    if (trust === undefined) return { ip, hops, followed: 0, isBadHop: false };
    const { address, hop } = firstUntrusted(peer, hops, trust, 'x-forwarded-for');
    if (address === undefined) return isPeerUnlogged ? undefined : { ip, hops, followed: 0, isBadHop: true };
    return { ip: hop === 0 ? ip : address.toString(), hops, followed: hop, isBadHop: false };
  };
}
