import type { Limiter, RuleResult } from 'rate-limiter-core';
import { timeLeft } from '../duration';
import type { NamedRule } from '../named-rules';
import { table } from '../terminal';
import { StoreFault } from './connection';
import type { Counters, Target } from './counters';

async function peek(limiter: Limiter, key: string, cost?: number): Promise<RuleResult> {
  const { degraded, results } = await limiter.peek({ key }, { cost });
  if (degraded) throw new StoreFault('it did not answer the look-up, or refused it');
  return results[0]!;
}

/** The store does not know a client's plan, so a rule with a table is shown once for each of its values. */
function tiersOf(rule: NamedRule): [label: string, rule: NamedRule][] {
  const tables = [rule.limit, rule.burst].filter((field) => typeof field === 'object');
  const tiers = new Map<string, [string, NamedRule]>();
  for (const { by, values } of tables) {
    for (const value of Object.keys(values)) {
      const pick = <T extends NamedRule['burst']>(field: T): T | number =>
        typeof field === 'object' && field.by === by && Object.hasOwn(field.values, value)
          ? field.values[value]!
          : field;
      const label = ` (${by} ${value})`;
      tiers.set(label, [label, { ...rule, limit: pick(rule.limit), burst: pick(rule.burst) }]);
    }
  }
  return [...tiers.values(), [tables.length > 0 ? ' (otherwise)' : '', rule]];
}

function outlook({ allowed, blocked, soft, shadow, retryAfterMs, delayMs }: RuleResult): string {
  const mode = shadow ? ' (shadow)' : '';
  if (allowed && delayMs > 0) return `delayed by ${timeLeft(delayMs)}${mode}`;
  if (allowed) return `admitted${soft ? ' on the overdraft' : ''}${mode}`;
  if (retryAfterMs === Infinity) return `always refused${mode}`;
  return `${blocked ? 'blocked' : 'refused'} for ${timeLeft(retryAfterMs)}${mode}`;
}

/** What is left of each limit, and what the next request would meet. */
export async function usageTable(counters: Counters, targets: readonly Target[]): Promise<string> {
  const rows: (string | number)[][] = [];
  for (const { rule, key } of targets) {
    for (const [label, tier] of tiersOf(rule)) {
      // With `blockFor`, a peek would also report a block that only the next request starts.
      await counters.using([{ ...tier, blockFor: undefined }], async (limiter) => {
        const [now, next] = await Promise.all([peek(limiter, key, 0), peek(limiter, key)]);
        const fullIn = now.resetAfterMs > 0 ? timeLeft(now.resetAfterMs) : 'now';
        rows.push([rule.name + label, key, now.remaining, now.limit, fullIn, outlook(next)]);
      });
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
