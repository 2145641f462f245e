import type { Charge, Override, StoreRule } from 'rate-limiter-core';
import { type Calendar, UNLIMITED } from 'rate-limiter-core/algorithms';
import { MAX_LIMIT } from 'rate-limiter-core/options';

/** What the rule would have in use at once under the override's limit. */
function capacityOf({ rule, limit: configured, capacity }: Charge, { limit, burst }: Override): number {
  if (rule.traits.delays) return (rule.queue ?? limit) + 1;
  if (burst !== null && rule.traits.ownFields.includes('burst')) return burst;
  // A limit of 0 or an unlimited one gives no proportion to keep.
  if (configured === 0 || configured === MAX_LIMIT || capacity === configured) return limit;
  if (capacity === UNLIMITED) return Infinity;
  return Math.min(MAX_LIMIT, Math.max(1, Math.round((capacity * limit) / configured)));
}

/** A charge under an override. Copying the fields by name takes a fraction of the time that spreading does. */
export class OverriddenCharge implements Charge {
  readonly rule: StoreRule;
  readonly key: string;
  readonly cost: number;
  readonly limit: number;
  readonly capacity: number;
  readonly windowMs: number;
  readonly aligned: boolean;
  readonly calendar: Calendar | undefined;
  readonly holder: number;
  readonly overridden = true;

  constructor(
    readonly configured: Charge,
    override: Override,
  ) {
    const limit = configured.rule.unpriced ? 0 : override.limit;
    const capacity = limit === 0 || limit === Infinity ? limit : capacityOf(configured, override);
    this.rule = configured.rule;
    this.key = configured.key;
    this.cost = configured.cost;
    this.limit = Math.min(limit, MAX_LIMIT);
    this.capacity = capacity === Infinity ? UNLIMITED : capacity;
    this.windowMs = configured.windowMs;
    this.aligned = configured.aligned === true;
    this.calendar = configured.calendar;
    this.holder = configured.holder ?? 0;
  }
}
