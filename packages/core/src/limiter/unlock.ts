import { RateLimiterError } from '../errors';
import { compileKey, digest } from '../keys/key';
import { RecentMap } from '../recent-map';
import type { CompiledRule } from '../rules/compiled-rule';
import { show } from '../rules/validate';
import type { Amendment, StoreRule } from '../store';
import type { Engine } from './engine';
import { markerRule } from './marker';

/** Enough for the logins in flight, whose failures may start a lockout. */
const MOST_HASHED_KEYS = 20_000;

function indexRuleOf(rule: StoreRule): StoreRule {
  return markerRule(rule, 'locked out');
}

/**
 * Under `hashKeys: true`, a combined key does not show its parts. So its lockout comes with a marker, which is blocked
 * for as long, and whose key lists the stored key and a digest of each part.
 */
export class LockoutIndex {
  private readonly textByKey = new RecentMap<string, string>(MOST_HASHED_KEYS);

  readonly noteCombinedKey = (key: string, text: string): void => void this.textByKey.set(key, text);

  /** The markers for the blocks that these amendments found. */
  markersFor(amendments: readonly Amendment[], blockedMs: readonly number[]): Amendment[] {
    return amendments.flatMap(({ action, charge: { rule, key } }, i) => {
      const text = action === 'confirm' && blockedMs[i]! > 0 ? this.textByKey.get(key) : undefined;
      if (text === undefined) return [];
      const parts = (JSON.parse(text) as string[]).map((part) => digest(part));
      const marker = { rule: indexRuleOf(rule), key: JSON.stringify([key, ...parts]) };
      return { action: 'block', charge: marker, amount: blockedMs[i]! };
    });
  }
}

/** A quota may have a `count` too, and must not be renewed. */
function countsFailures({ definition: { count = 'all', lockout }, stored }: CompiledRule): boolean {
  return (
    lockout !== undefined ||
    count === 'failed' ||
    (typeof count === 'function' && !stored.traits.followsCalendar)
  );
}

/** How each part of the rule's key stores the account, before `hashKeys: true`. An address cannot be the account. */
function partsFor(engine: Engine, rule: CompiledRule, account: string): Promise<(string | undefined)[]> {
  const { ipv6Subnet, hashKeys } = engine.settings;
  const settings = { ipv6Subnet, hashKeys: hashKeys !== true && hashKeys };
  return Promise.all(
    [rule.definition.key ?? 'ip']
      .flat()
      .map(async (part) =>
        part === 'ip' || part === 'global'
          ? undefined
          : compileKey(part, settings, rule.name)(engine.contextOf(account)),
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
export async function unlock(engine: Engine, account: unknown): Promise<void> {
  if (typeof account !== 'string' || account === '')
    throw new RateLimiterError('INVALID_ARGUMENT', `unlock() takes an account's name; got ${show(account)}.`);
  const { activeRules, store, settings } = engine;
  const all = activeRules.all.filter(countsFailures);
  const allParts = await Promise.all(all.map((rule) => partsFor(engine, rule, account)));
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
  await engine.amend(resets);
}
