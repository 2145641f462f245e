import { type Limiter, RateLimiterError, type RuleResult, type Usage } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import { attrNamedBy, attrsOfLimit } from 'rate-limiter-core/rules';
import { timeLeft } from '../duration';
import type { NamedRule } from '../named-rules';
import { figure } from '../numbers';
import { table } from '../terminal';
import { StoreFault } from './connection';
import type { Counters, Target } from './counters';

const NO_ANSWER = 'it did not answer the look-up, or refused it';

async function peek(limiter: Limiter, key: string, cost?: number): Promise<RuleResult> {
  const { degraded, results } = await limiter.peek({ key }, { cost });
  if (degraded) throw new StoreFault(NO_ANSWER);
  return results[0]!;
}

async function usageOf(limiter: Limiter, key: string): Promise<Usage> {
  try {
    return (await limiter.usage({ key }))[0]!;
  } catch (error) {
    throw error instanceof RateLimiterError && error.code === 'STORE_UNAVAILABLE'
      ? new StoreFault(NO_ANSWER)
      : error;
  }
}

/** The rule as it is for a client whose attribute `by` has this value, and who has no other. */
function tierOf(rule: NamedRule, by?: string, value = ''): NamedRule {
  const pick = (field: NamedRule['limit']): NamedRule['limit'] => {
    if (typeof field !== 'object') return field;
    if (field.by === by && Object.hasOwn(field.values, value)) return field.values[value]!;
    return field.default ?? Math.min(...Object.values(field.values).filter((each) => each !== 'unlimited'));
  };
  return { ...rule, limit: pick(rule.limit), burst: rule.burst === undefined ? undefined : pick(rule.burst) };
}

/** The store does not know a client's plan, so a rule with a table is shown once for each of its values. */
function tiersOf(rule: NamedRule): [label: string, rule: NamedRule][] {
  const tables = [rule.limit, rule.burst].filter((field) => typeof field === 'object');
  const tiers = new Map<string, NamedRule>();
  for (const { by, values } of tables)
    for (const value of Object.keys(values)) tiers.set(` (${by} ${value})`, tierOf(rule, by, value));
  return [...tiers, [tables.length > 0 ? ' (otherwise)' : '', tierOf(rule)]];
}

type Next = Pick<RuleResult, 'blocked' | 'retryAfterMs'> & Partial<Pick<RuleResult, 'soft' | 'delayMs'>>;

function outlook(rule: NamedRule, { blocked, soft, retryAfterMs, delayMs = 0 }: Next): string {
  if (retryAfterMs === 0 && delayMs > 0) return `delayed by ${timeLeft(delayMs)}`;
  if (retryAfterMs === 0) return `admitted${soft ? ' on the overdraft' : ''}`;
  if (retryAfterMs === Infinity) return 'always refused';
  if (blocked) return `blocked for ${timeLeft(retryAfterMs)}`;
  if (traitsOf(rule.algorithm).holdsSlots && rule.maxWait)
    return `waits up to ${timeLeft(rule.maxWait)} for a slot`;
  return `refused for ${timeLeft(retryAfterMs)}`;
}

/** It also says how much is used where what is left does not show that. */
function remainingCell({ limit, used, remaining }: Usage): string | number {
  if (limit === null) return `unknown (${figure(used)} used)`;
  if (remaining === Infinity) return `unlimited (${figure(used)} used)`;
  return used > limit && limit > 0 && remaining === 0 ? `0 (${figure(used)} used)` : remaining!;
}

function fullIn({ algorithm }: NamedRule, { limit, used, resetAfterMs }: Usage): string {
  // A bucket refills at the pace of its limit.
  if (limit === null && used > 0 && traitsOf(algorithm).refills) return 'unknown';
  return resetAfterMs > 0 ? timeLeft(resetAfterMs) : 'now';
}

async function usageCells(limiter: Limiter, rule: NamedRule, key: string): Promise<(string | number)[]> {
  const usage = await usageOf(limiter, key);
  // A peek with a bare key would take an absent limit for 0, and an absent anchor for the calendar.
  const next = attrsOfLimit(rule).length > 0 ? usage : await peek(limiter, key);
  const { limit, blocked } = usage;
  return [
    remainingCell(usage),
    limit === Infinity ? 'unlimited' : (limit ?? `by ${attrNamedBy(rule.burst) ?? attrNamedBy(rule.limit)}`),
    fullIn(rule, usage),
    (limit === null && !blocked ? 'depends on the limit' : outlook(rule, next)) +
      (rule.mode === 'shadow' ? ' (shadow)' : ''),
  ];
}

/** What is left of each limit, and what the next request would meet. */
export async function usageTable(counters: Counters, targets: readonly Target[]): Promise<string> {
  const rows: (string | number)[][] = [];
  for (const { rule, key } of targets) {
    for (const [label, tier] of tiersOf(rule)) {
      // With `blockFor`, a peek would also report a block that only the next request starts.
      const cells = await counters.using([{ ...tier, blockFor: undefined }], (limiter) =>
        usageCells(limiter, tier, key),
      );
      rows.push([rule.name + label, key, ...cells]);
    }
  }
  return table(['Rule', 'Key', 'Remaining', 'Limit', 'Full in', 'Next request'], rows);
}

/** All that can be said without the rules' limits and windows. */
export async function presenceTable(counters: Counters, targets: readonly Target[]): Promise<string> {
  const rows: string[][] = [];
  for (const { rule, key } of targets) {
    const { blocked, retryAfterMs } = await counters.using([rule], (limiter) => peek(limiter, key, 0));
    rows.push([rule.name, rule.algorithm, key, blocked ? `for ${timeLeft(retryAfterMs)}` : 'no']);
  }
  return table(['Rule', 'Algorithm', 'Key', 'Blocked'], rows);
}
