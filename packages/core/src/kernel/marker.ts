import { traitsOf } from '../algorithms/registry';
import type { Charge, StoreRule } from '../store';

// A marker lets something happen once among all processes, on any store: it is a counter with a limit of 1.

const ALGORITHM = 'fixed-window';
/** Clocks differ, and a call takes time to arrive. */
const SPARE_MS = 60_000;

/** No rule of a user's has a tab in its name. */
export function markerRule({ name }: Pick<StoreRule, 'name'>, purpose: string): StoreRule {
  return {
    name: `${name}\t${purpose}`,
    algorithm: ALGORITHM,
    traits: traitsOf(ALGORITHM),
    shadow: false,
    maxWaitMs: Infinity,
    overdraft: undefined,
    blockMs: 0,
    confirms: false,
    reconcilesFromMs: Infinity,
    followsResponse: false,
  };
}

export function isMarkerRule(name: string): boolean {
  return name.includes('\t');
}

/**
 * A charge that is admitted only once until `endMs`. Its window runs from the epoch to then, so that it has the same
 * length for every process, whenever that asks.
 */
export function markerUntil(rule: StoreRule, key: string, endMs: number): Charge {
  return { ...markerCharge(rule, key, endMs), aligned: true };
}

/** A charge that is admitted only once within `lifeMs`. Send the same charge each time. */
export function markerCharge(rule: StoreRule, key: string, lifeMs: number): Charge {
  return { rule, key, cost: 1, limit: 1, capacity: 1, windowMs: Math.max(0, Math.ceil(lifeMs)) + SPARE_MS };
}
