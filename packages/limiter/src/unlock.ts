import { type Amendment, RateLimiterError, type StoreRule } from 'rate-limiter-core';
import type { Kernel } from 'rate-limiter-core/kernel';
import { compileKey, digest } from 'rate-limiter-core/keys';
import { show } from 'rate-limiter-core/options';
import type { CompiledRule } from 'rate-limiter-core/rules';
import { indexRuleOf } from './lockout-index';

/** A quota may have a `count` too, and must not be renewed. */
function countsFailures({ definition: { count = 'all', lockout }, stored }: CompiledRule): boolean {
  return (
    lockout !== undefined ||
    count === 'failed' ||
    (typeof count === 'function' && !stored.traits.followsCalendar)
  );
}

/** How each part of the rule's key stores the account, before `hashKeys: true`. An address cannot be the account. */
function partsFor(kernel: Kernel, rule: CompiledRule, account: string): Promise<(string | undefined)[]> {
  const { ipv6Subnet, hashKeys } = kernel.settings;
  const settings = { ipv6Subnet, hashKeys: hashKeys !== true && hashKeys };
  return Promise.all(
    [rule.definition.key ?? 'ip']
      .flat()
      .map(async (part) =>
        part === 'ip' || part === 'global'
          ? undefined
          : compileKey(part, settings, rule.name)(kernel.subjects.contextOf(account)),
      ),
  );
}

function partsOf(key: string): unknown[] {
  try {
    return key.startsWith('["') ? (JSON.parse(key) as unknown[]) : [];
  } catch {
    return [];
  }
}

/** Clears an account's failures under the rules that count it alone, and lifts its lockouts under combined keys. */
export async function unlock(kernel: Kernel, account: unknown): Promise<void> {
  if (typeof account !== 'string' || account === '')
    throw new RateLimiterError('INVALID_ARGUMENT', `unlock() takes an account's name; got ${show(account)}.`);
  const { activeRules, store, settings } = kernel;
  const all = activeRules.all.filter(countsFailures);
  const allParts = await Promise.all(all.map((rule) => partsFor(kernel, rule, account)));
  const rules = all
    .map((rule, i) => ({ rule, parts: allParts[i]! }))
    .filter(({ parts }) => parts.some(Boolean));
  if (rules.length === 0) {
    const message = `unlock() needs a rule that counts failures by account, such as { key: ['attr:account', 'ip'], count: 'failed' }.`;
    throw new RateLimiterError('INVALID_ARGUMENT', message);
  }

  const hashed = settings.hashKeys === true;
  const listedRuleOf = ({ stored }: CompiledRule): StoreRule => (hashed ? indexRuleOf(stored) : stored);
  const combined = rules.filter(({ parts }) => parts.length > 1);
  const listed = combined.map(({ rule }) => listedRuleOf(rule));
  const blocked = listed.length === 0 ? [] : await store.blocked(listed, settings.storeTimeout);
  const resets: Amendment[] = [];
  const reset = (rule: StoreRule, key: string): number =>
    resets.push({ action: 'reset', charge: { rule, key }, amount: 0 });
  for (const { rule, parts } of rules) {
    if (parts.length === 1) reset(rule.stored, hashed ? digest(parts[0]!) : parts[0]!);
    const listedRule = listedRuleOf(rule);
    const wanted = hashed ? [undefined, ...parts.map((part) => part && digest(part))] : parts;
    for (const { key } of blocked.filter((block) => block.rule === listedRule.name)) {
      const stored = partsOf(key);
      if (!wanted.some((part, i) => part !== undefined && part === stored[i])) continue;
      reset(listedRule, key);
      if (hashed) reset(rule.stored, String(stored[0]));
    }
  }
  await kernel.amend(resets);
}
