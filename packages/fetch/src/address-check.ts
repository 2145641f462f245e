import { RateLimiterError } from 'rate-limiter-core';
import type { Kernel } from 'rate-limiter-core/kernel';
import type { ParsedRule } from 'rate-limiter-core/rules';
import type { MountSetup } from 'rate-limiter-http';

function countsByAddress({ key = 'ip' }: Pick<ParsedRule, 'key'>): boolean {
  return [key].flat().includes('ip');
}

/** What needs the client's address, in words. */
function needOf({ activeRules, settings }: Kernel): string | undefined {
  if (activeRules.deny !== undefined) return '"deny"';
  if (activeRules.exempt !== undefined) return '"exempt"';
  const rules = [...activeRules.all.map(({ definition }) => definition), ...(settings.fallbackRules ?? [])];
  const rule = rules.find(countsByAddress);
  return rule && `Rule ${JSON.stringify(rule.name ?? 'default')}`;
}

/** The fault in a set-up that has no `peerAddress`, if there is one. */
export function faultWithoutPeer({
  kernel,
  settings: { trustProxy },
  admission,
}: MountSetup): Error | undefined {
  if (Array.isArray(trustProxy)) {
    const message =
      'Without "peerAddress" nothing can be compared with a list in "trustProxy". Give the number of proxies, of which the platform\'s own is the first.';
    return new RateLimiterError('INVALID_OPTION', message, { option: 'trustProxy' });
  }
  const overloadNeed = admission?.needsAddress ? '"overload"' : undefined;
  const need = trustProxy ? undefined : (needOf(kernel) ?? overloadNeed);
  if (need === undefined) return undefined;
  const message =
    `${need} needs the client's address, which a Web Request does not carry. Give "peerAddress", or, behind a ` +
    'platform or proxy that sends the address in a header, give "trustProxy: 1" and perhaps "ipHeader".';
  return new RateLimiterError('MISSING_OPTION', message, { option: 'peerAddress' });
}
