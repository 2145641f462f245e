import type { AddressInHeaders } from 'rate-limiter-core/keys';
import { firstUntrusted, hopTrustOf } from './client-address';
import type { HttpSettings } from './options';

/** A subject has no connection whose other end could be checked against a list, so this needs a number of proxies. */
export function addressInHeaders({
  trustProxy,
  ipHeader = 'x-forwarded-for',
}: HttpSettings): AddressInHeaders | undefined {
  if (typeof trustProxy !== 'number' || trustProxy === 0) return undefined;
  const trusts = hopTrustOf(trustProxy);
  return (header) =>
    firstUntrusted(undefined, String(header(ipHeader) ?? '').split(','), trusts, ipHeader).address;
}
