import { traitsOf } from 'rate-limiter-core/algorithms';
import { MAX_LIMIT } from 'rate-limiter-core/options';
import type { ParsedRule } from 'rate-limiter-core/rules';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { durationText } from 'rate-limiter-report/format';

/** Why the rule's limit cannot be fitted, if it cannot. */
export function whyFixed({ algorithm, limit }: NamedRule): string | undefined {
  if (traitsOf(algorithm).holdsSlots) return 'replay cannot run a concurrency rule';
  if (traitsOf(algorithm).delays) return 'a queue delays clients at any limit';
  if (limit === 'unlimited') return 'it is unlimited on purpose';
  if (typeof limit === 'string') return 'its limit is an attribute';
  if (typeof limit !== 'number') return 'its limit is a table';
  return limit === 0 ? 'it refuses everything on purpose' : undefined;
}

/** Whether leaving requests out can only lower what a client has in use. It can shift a window, or lose a reset. */
export function isMonotonic({ algorithm, resetOnSuccess }: NamedRule): boolean {
  const { history, refills, followsCalendar } = traitsOf(algorithm);
  return (history !== 'counts' || refills || followsCalendar) && !resetOnSuccess;
}

/**
 * The rule with no limit, so that what it has in use is the least limit that admits the request. What a bucket uses
 * depends on its limit, but it admits all that a sliding window of the same limit does.
 */
export function gauge(rule: NamedRule): NamedRule {
  const { name, window, key, cost, match, count, resetOnSuccess, align, timeZone, anchor } = rule;
  const algorithm = traitsOf(rule.algorithm).refills ? 'sliding-window' : rule.algorithm;
  return {
    name,
    algorithm,
    limit: MAX_LIMIT,
    window,
    key,
    cost,
    match,
    count,
    resetOnSuccess,
    align,
    timeZone,
    anchor,
  };
}

export function withMargin(peak: number, marginPercent: number): number {
  return Math.ceil((peak * (100 + marginPercent)) / 100);
}

export function withLimit(rule: NamedRule, peak: number, marginPercent: number): NamedRule {
  const limit = withMargin(peak, marginPercent);
  // With `count`, a block starts on reaching the limit, not on passing it.
  const blocksEarly = (rule.blockFor ?? rule.lockout) !== undefined && (rule.count ?? 'all') !== 'all';
  return { ...rule, limit: Math.min(MAX_LIMIT, limit + Number(blocksEarly)), burst: undefined };
}

/** The rule as a file holds it. */
export function written({ name, algorithm, limit, window, ...rest }: ParsedRule): object {
  const text = (value: unknown): unknown => (typeof value === 'number' ? durationText(value) : value);
  const soft = rest.soft && { ...rest.soft, window: text(rest.soft.window) };
  const lockout = Array.isArray(rest.lockout) ? rest.lockout.map(text) : text(rest.lockout);
  const durations = { soft, lockout, blockFor: text(rest.blockFor), maxWait: text(rest.maxWait) };
  return { name, algorithm, limit, window: text(window), ...rest, ...durations };
}

export function keyKind({ key = 'ip' }: NamedRule): string {
  return [key]
    .flat()
    .map((part) => String(part).replace(/^header:.*/, (header) => header.toLowerCase()))
    .join(' and ');
}
