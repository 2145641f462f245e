import type { Outcome } from 'rate-limiter-core/kernel';
import { type Cancel, platform } from 'rate-limiter-core/platform';

const RENEWALS_PER_LEASE = 3;
const LONGEST_RENEWAL_MS = 3_600_000;

/** Keeps the slots of admitted work until the result is called. There is none if the work holds no slot. */
export function renewLeases({ settlement }: Outcome): Cancel | undefined {
  const { leaseMs } = settlement;
  if (leaseMs === Infinity) return undefined;
  const renewalMs = Math.min(leaseMs / RENEWALS_PER_LEASE, LONGEST_RENEWAL_MS);
  return platform.appClock.every(renewalMs, () => void settlement.renew(), { endsWithRequest: true });
}
