import { traitsOf } from 'rate-limiter-core/algorithms';
import {
  type CounterStatus,
  type NamedRule,
  ruleFor,
  type StoreAdmin,
  type StoredCounter,
  tiersOf,
} from 'rate-limiter-limiter/admin';
import { formatCount, formatLimit, timeLeft } from 'rate-limiter-report/format';
import { table } from '../terminal';

/** The store does not know a client's plan, so a rule with a table is shown once for each of its values. */
function variantsOf(rule: NamedRule): [label: string, rule: NamedRule][] {
  const listed = tiersOf(rule).map(({ label, attrs }): [string, NamedRule] => [
    ` (${label})`,
    ruleFor(rule, attrs),
  ]);
  return [...listed, [listed.length > 0 ? ' (otherwise)' : '', ruleFor(rule, {})]];
}

function outlook(rule: NamedRule, { blockedMs, limit }: CounterStatus): string {
  if (limit?.retryAfterMs === Infinity) return 'always refused';
  if (blockedMs > 0) return `blocked for ${timeLeft(Math.max(blockedMs, limit?.retryAfterMs ?? 0))}`;
  if (limit === undefined) return 'depends on the limit';
  const { retryAfterMs, delayMs, soft } = limit;
  if (retryAfterMs === 0 && delayMs > 0) return `delayed by ${timeLeft(delayMs)}`;
  if (retryAfterMs === 0) return `admitted${soft ? ' on the overdraft' : ''}`;
  if (traitsOf(rule.algorithm).holdsSlots && rule.maxWait)
    return `waits up to ${timeLeft(rule.maxWait)} for a slot`;
  return `refused for ${timeLeft(retryAfterMs)}`;
}

/** It also says how much is used where what is left does not show that. */
function remainingCell({ limit, used, blockedMs }: CounterStatus): string | number {
  if (limit === undefined) return `unknown (${formatCount(used)} used)`;
  const remaining = blockedMs > 0 ? 0 : limit.remaining;
  const isOverdrawn = used > limit.amount && limit.amount > 0 && remaining === 0;
  return remaining === Infinity || isOverdrawn
    ? `${formatLimit(remaining)} (${formatCount(used)} used)`
    : remaining;
}

function limitCell(rule: NamedRule, { limit }: CounterStatus): string {
  if (limit !== undefined) return formatLimit(limit.amount);
  const attr = [rule.burst, rule.limit].map(String).find((amount) => amount.startsWith('attr:'));
  return `by ${attr?.slice('attr:'.length)}`;
}

function fullIn({ used, usedKnown, resetAfterMs }: CounterStatus): string {
  if (used > 0 && !usedKnown) return 'unknown';
  return resetAfterMs > 0 ? timeLeft(resetAfterMs) : 'now';
}

/** What is left of each limit, and what the next request would meet. */
export async function usageTable(admin: StoreAdmin, targets: readonly StoredCounter[]): Promise<string> {
  const rows: (string | number)[][] = [];
  for (const { rule, key } of targets) {
    for (const [label, tier] of variantsOf(rule)) {
      const status = await admin.status({ rule: tier, key });
      const next = outlook(tier, status) + (rule.mode === 'shadow' ? ' (shadow)' : '');
      rows.push([
        rule.name + label,
        key,
        remainingCell(status),
        limitCell(tier, status),
        fullIn(status),
        next,
      ]);
    }
  }
  return table(['Rule', 'Key', 'Remaining', 'Limit', 'Full in', 'Next request'], rows);
}

/** All that can be said without the rules' limits and windows. */
export async function presenceTable(admin: StoreAdmin, targets: readonly StoredCounter[]): Promise<string> {
  const rows: string[][] = [];
  for (const { rule, key } of targets) {
    const { blockedMs } = await admin.status({ rule, key });
    rows.push([rule.name, rule.algorithm, key, blockedMs > 0 ? `for ${timeLeft(blockedMs)}` : 'no']);
  }
  return table(['Rule', 'Algorithm', 'Key', 'Blocked'], rows);
}
