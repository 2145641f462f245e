import { PERIOD_MS } from '../algorithms/calendar';
import { traitsOf } from '../algorithms/registry';
import { RateLimiterError } from '../errors';
import type { OnStoreError } from '../store';
import type { ParsedRule } from './schema';
import { dormantFields } from './unlimited';

// What a rule needs of its limiter's options. The schema checks all that a rule shows by itself.

interface LimiterTraits {
  readonly store?: object | undefined;
  readonly overrides: boolean;
  readonly onStoreError?: OnStoreError | undefined;
  readonly fallbackRules?: readonly ParsedRule[] | undefined;
}

function outlastsADay(window: ParsedRule['window'] | undefined): boolean {
  const windowMs = typeof window === 'string' ? PERIOD_MS[window] : window;
  return typeof windowMs === 'number' && windowMs > PERIOD_MS.day;
}

export function checkRuleFits(rule: ParsedRule & { name: string }, limiter: LimiterTraits): void {
  const name = JSON.stringify(rule.name);
  // The window of a slot is a lease, which rightly ends with the process.
  const isQuota = !traitsOf(rule.algorithm).holdsSlots && [rule.window, rule.soft?.window].some(outlastsADay);
  if (isQuota && limiter.store === undefined) {
    const message =
      `Rule ${name} has a window longer than a day, but the limiter has no "store", so each restart or deploy ` +
      'would renew the quota. Give it a store that keeps its counts, such as redisStore(), or write ' +
      'store: memoryStore() if that is meant.';
    throw new RateLimiterError('MISSING_OPTION', message, { option: 'store' });
  }
  const [option] = limiter.overrides ? [] : dormantFields(rule);
  if (option !== undefined) {
    const message =
      `Rule ${name} is unlimited, so its "${option}" has no effect. Give the rule a limit, or remove "${option}". ` +
      'If overrides are to give the limits, set overrides: true on the limiter.';
    throw new RateLimiterError('INVALID_OPTION', message, { option });
  }
}

/** Routes declare their rules later, so a limiter whose fallback rules are only for those has to say so. */
export function checkFallbackRulesApply(rules: readonly ParsedRule[], limiter: LimiterTraits): void {
  if (!limiter.fallbackRules?.length || limiter.onStoreError === 'fallback' || rules.length === 0) return;
  if (rules.some((rule) => (rule.onStoreError ?? limiter.onStoreError ?? 'fallback') === 'fallback')) return;
  const message =
    `"fallbackRules" have no effect: they replace only rules whose "onStoreError" is 'fallback' or not set, and ` +
    'there is none. Take "onStoreError" off the rules that they should replace, or remove "fallbackRules". ' +
    "If they are for the rules of routes, set onStoreError: 'fallback' on the limiter, and other values on its rules.";
  throw new RateLimiterError('INVALID_OPTION', message, { option: 'fallbackRules' });
}
