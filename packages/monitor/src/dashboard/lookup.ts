import { isIP } from 'node:net';
import { type Limiter, RateLimiterError, type Subject } from 'rate-limiter-core';
import { engineOf, resultOf, traitsOf, type Usage } from 'rate-limiter-core/internal';
import type { RuleInForce } from '../limiter';
import type { Figures, KnownCounter } from './figures/types';
import { type Client, isInUse, type Lookup, type Standing } from './protocol';
import { isGlobal, keyParts, summarize } from './rule-summary';

export function subjectOf(client: Client): Subject {
  return 'text' in client ? client.text : { key: client.key };
}

/** Each rule's count, or the reason why there is none. */
async function read(limiter: Limiter<unknown>, client: Client): Promise<{ usage: Usage[]; fault?: string }> {
  try {
    return { usage: await limiter.usage(subjectOf(client)) };
  } catch (error) {
    // A `window` function may throw when it is given a bare key.
    const fault =
      error instanceof RateLimiterError && error.code === 'STORE_UNAVAILABLE'
        ? 'The store is unreachable. These are not its counts.'
        : "A rule's function needs a real request, so the store was not read.";
    return { usage: [], fault };
  }
}

/** The client's key under each rule. It needs no store, and no `key` function is called. */
async function storedKeys(limiter: Limiter<unknown>, client: Client): Promise<Map<string, string>> {
  const engine = engineOf(limiter)!;
  const context = engine.contextOf(subjectOf(client));
  return new Map(
    await Promise.all(
      engine.activeRules.all.map(async (rule) => [rule.name, await rule.key(context)] as const),
    ),
  );
}

/** Whether a rule counts clients of this kind. It keeps a block from storing an API key, unhashed, as an address. */
function fits(rule: RuleInForce, client: Client, rules: readonly RuleInForce[]): boolean {
  const parts = keyParts(rule);
  if ('text' in client) {
    const [part] = parts;
    return parts.length === 1 && (typeof part === 'function' || (part === 'ip') === isIP(client.text) > 0);
  }
  const origin = rules.find(({ name }) => name === client.rule);
  const wanted = origin === undefined ? [] : keyParts(origin);
  return parts.length === wanted.length && parts.every((part, i) => part === wanted[i]);
}

function dependsOnRequest({ limit, burst = 0, window }: RuleInForce): boolean {
  const isFixed = (amount: unknown): boolean => typeof amount === 'number' || amount === 'unlimited';
  return !isFixed(limit) || !isFixed(burst) || typeof window === 'function';
}

function countOf({ limit, remaining, resetAfterMs }: Usage): Standing['count'] {
  if (limit === null || remaining === null) return undefined;
  return limit === Infinity ? 'unlimited' : { limit, remaining, resetAfterMs };
}

/** A bucket refills at the pace of its limit, and a `window` function may have given a bare key the wrong window. */
function showsUsed(rule: RuleInForce): boolean {
  return traitsOf(rule.algorithm).refills ? !dependsOnRequest(rule) : typeof rule.window !== 'function';
}

function listNote(limiter: Limiter<unknown>, client: Client): string | undefined {
  const engine = engineOf(limiter)!;
  const list = engine.activeRules.listOf(engine.contextOf(subjectOf(client)));
  if (list === 'deny') return 'This address is on the deny list, so it is always refused.';
  return list && 'This address is on the exempt list, so no rule limits it.';
}

/** Where a client stands under each rule that can count it. */
export async function lookUp(limiter: Limiter<unknown>, figures: Figures, client: Client): Promise<Lookup> {
  const { rules } = limiter;
  const [keys, { usage, fault }] = await Promise.all([storedKeys(limiter, client), read(limiter, client)]);
  // A count may outlast its block. Only the list, which is dearer to read, tells when the block itself ends.
  const mayBeBlocked = fault !== undefined || usage.some(({ blocked }) => blocked);
  const blocks = mayBeBlocked ? await limiter.blocked().catch(() => []) : [];

  const known = await figures.findClients({ keys: [...keys.values()] });

  async function standing(rule: RuleInForce): Promise<Standing> {
    const key = keys.get(rule.name)!;
    const live = usage.find((each) => each.rule === rule.name);
    const block =
      blocks.find((each) => each.rule === rule.name && each.key === key) ??
      (live?.blocked ? live : undefined);
    const row = {
      rule: rule.name,
      by: summarize(rule).key,
      shadow: rule.mode === 'shadow',
      blockedMs: block?.retryAfterMs ?? 0,
      used: showsUsed(rule) ? live?.used : undefined,
    };
    if (live !== undefined && !dependsOnRequest(rule)) return { ...row, count: countOf(live) };
    // A bare key has no plan, so its limit would be the wrong one. The client's last request had the right one.
    const isOwn = (counter: KnownCounter): boolean => counter.rule === rule.name && counter.key === key;
    const seen = known.clients.find(({ counters }) => counters.some(isOwn));
    if (seen === undefined) return row;
    const { activeRules, store, settings } = engineOf(limiter)!;
    const { stored } = activeRules.all.find(({ name }) => name === rule.name)!;
    const charge = { ...seen.counters.find(isOwn)!, rule: stored, cost: 0 };
    const [answer] = await store.decide([charge], 'peek', settings.storeTimeout);
    return { ...row, count: answer && countOf(resultOf(charge, answer)), ageMs: known.nowMs - seen.atMs };
  }

  const anyFits = rules.some((rule) => !isGlobal(rule) && fits(rule, client, rules));
  const standings = await Promise.all(rules.map(standing));
  const rows = rules.flatMap((rule, i) => {
    if (isGlobal(rule) && !('rule' in client && client.rule === rule.name)) return [];
    const row = standings[i]!;
    const shown = fits(rule, client, rules) || ('text' in client && (isInUse(row) || !anyFits));
    return shown ? [row] : [];
  });
  return { notes: [listNote(limiter, client), fault].filter((note) => note !== undefined), rows };
}

export async function reset(
  limiter: Limiter<unknown>,
  client: Client,
  rules: readonly string[],
): Promise<void> {
  await Promise.all(rules.map((rule) => limiter.reset(subjectOf(client), { rule })));
}
