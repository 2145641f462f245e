import { UNLIMITED } from '../algorithms/algorithm';
import { MAX_LIMIT } from '../rules/values';
import type { Charge } from '../store';
import type { Override } from '../types';

/** What the rule would have in use at once under the override's limit. */
function capacityOf({ rule, limit: configured, capacity }: Charge, { limit, burst }: Override): number {
  if (rule.traits.delays) return (rule.queue ?? limit) + 1;
  if (!rule.traits.ownFields.includes('burst')) return limit;
  if (burst !== null) return burst;
  // A limit of 0 or an unlimited one gives no proportion to keep.
  if (configured === 0 || configured === MAX_LIMIT || capacity === configured) return limit;
  if (capacity === UNLIMITED) return Infinity;
  return Math.min(MAX_LIMIT, Math.max(1, Math.round((capacity * limit) / configured)));
}

/** `charge` has the configured limit. */
export function withOverride(charge: Charge, override: Override): Charge {
  const { limit } = override;
  const capacity = limit === Infinity ? limit : capacityOf(charge, override);
  return {
    ...charge,
    limit: Math.min(limit, MAX_LIMIT),
    capacity: limit === 0 ? 0 : capacity === Infinity ? UNLIMITED : capacity,
    overridden: true,
    configured: charge,
  };
}
