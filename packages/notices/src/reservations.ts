import type { Charge, StoreRule } from 'rate-limiter-core';
import { traitsOf, UNLIMITED } from 'rate-limiter-core/algorithms';
import { type DecisionRequest, markerRule } from 'rate-limiter-core/kernel';
import { type Cancel, platform } from 'rate-limiter-core/platform';

// Beside its rule's count, an estimate is added to a second count, from which its settlement takes it again. The
// difference between the two is the settled usage, which every process can read.

/** In a sliding window, the estimate of a process that has died leaves by itself. */
const ALGORITHM = 'sliding-window';
const LONGEST_MS = 86_400_000;
/** How long a settlement may take to follow its response. */
const LINGER_MS = 3000;

const rules = new WeakMap<StoreRule, StoreRule>();

export function reservationRuleOf(rule: StoreRule): StoreRule {
  if (!rules.has(rule))
    rules.set(rule, {
      ...markerRule(rule, 'reserved'),
      algorithm: ALGORITHM,
      traits: traitsOf(ALGORITHM),
      shadow: true,
      onStoreError: rule.onStoreError,
      reconcilesFromMs: rule.reconcilesFromMs,
      followsResponse: true,
    });
  return rules.get(rule)!;
}

/** It has the estimate's key, which puts both in one hash slot. */
export function reservationOf({ rule, key, cost, limit, windowMs }: Charge): Charge {
  const heldMs = Math.min(windowMs, LONGEST_MS);
  return { rule: reservationRuleOf(rule), key, cost, limit, capacity: UNLIMITED, windowMs: heldMs };
}

export function isEstimate({ isEstimate, costs, rules }: DecisionRequest, { rule, cost }: Charge): boolean {
  if (!isEstimate || cost === 0) return false;
  return (
    costs?.has(rule.name) ||
    rules.rules.some(({ name, definition }) => name === rule.name && definition.cost !== undefined)
  );
}

/** One limiter's reservations whose work is over, and which wait a little for their settlement. */
export class Reservations {
  private readonly lingering = new Map<() => Promise<unknown>, Cancel>();
  private closed = false;

  reserve(estimate: Charge): Charge {
    return { ...reservationOf(estimate), reservation: { estimate, linger: this.linger } };
  }

  async close(): Promise<void> {
    this.closed = true;
    await Promise.all([...this.lingering.keys()].map(this.end));
  }

  private readonly linger = (end: () => Promise<unknown>): void => {
    if (this.closed) return void end();
    // A Worker has no `close` to end it at, and may get no further request.
    const start = platform.worker ? 'after' : 'inBackground';
    this.lingering.set(
      end,
      platform.appClock[start](LINGER_MS, () => void this.end(end)),
    );
  };

  private readonly end = (end: () => Promise<unknown>): Promise<unknown> => {
    this.lingering.get(end)!();
    this.lingering.delete(end);
    return end();
  };
}
