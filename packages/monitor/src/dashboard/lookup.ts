import { isIP } from 'node:net';
import type { Decision, Limiter, RuleResult, Subject } from 'rate-limiter-core';
import type { RuleInForce } from '../limiter';
import { type Client, isInUse, type Lookup, type Standing } from './protocol';
import { belongsToRoute, isGlobal, keyParts, summarize } from './rule-summary';
import type { TopClients } from './top-clients';

export function subjectOf(client: Client): Subject {
  return 'text' in client ? client.text : { key: client.key };
}

/** At no cost, so that `remaining` is what is left now, and no `cost` function is called without its request. */
async function peek(limiter: Limiter<unknown>, client: Client): Promise<Decision | undefined> {
  const names = limiter.rules.map(({ name }) => name);
  const freeOf = (rules: string[]): Promise<Decision> =>
    limiter.peek(subjectOf(client), { cost: Object.fromEntries(rules.map((rule) => [rule, 0])) });
  return (
    freeOf(names)
      // `peek` knows no rules of routes.
      .catch(() => freeOf(names.filter((name) => !belongsToRoute(name))))
      // A `limit` or `window` function may throw when it is given a bare key.
      .catch(() => undefined)
  );
}

/** The forms in which the client may be stored. Rules that `peek` leaves out mostly use one of the others'. */
function storedKeys(client: Client, decision: Decision | undefined): string[] {
  return 'key' in client ? [client.key] : [client.text, ...(decision?.results.map(({ key }) => key) ?? [])];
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
  return typeof limit !== 'number' || typeof burst !== 'number' || typeof window === 'function';
}

function countOf({ limit, remaining, resetAfterMs }: RuleResult): Standing['count'] {
  return { limit, remaining, resetAfterMs };
}

function notesOn(decision: Decision | undefined): string[] {
  if (decision === undefined) return ["A rule's function needs a real request, so the store was not read."];
  if (decision.denied) return ['This address is on the deny list, so it is always refused.'];
  if (decision.degraded) return ['The store is unreachable. These are not its counts.'];
  return decision.results.length === 0 ? ['No rule limits this client. It may be on the exempt list.'] : [];
}

/** Where a client stands under each rule that can count it. */
export async function lookUp(
  limiter: Limiter<unknown>,
  clients: TopClients,
  client: Client,
): Promise<Lookup> {
  const { rules } = limiter;
  const decision = await peek(limiter, client);
  const keys = storedKeys(client, decision);

  const liveOf = (rule: RuleInForce): RuleResult | undefined =>
    decision?.results.find((result) => result.rule === rule.name);
  // `peek` also reports a block that `blockFor` has yet to start. Only the list, which is dearer, tells them apart.
  const unsure = (rule: RuleInForce): boolean => {
    const live = liveOf(rule);
    return live === undefined || (live.blocked && rule.blockFor !== undefined);
  };
  const blocks = rules.some(unsure) ? await limiter.blocked().catch(() => undefined) : undefined;

  function standing(rule: RuleInForce): Standing {
    const live = liveOf(rule);
    const ownKeys = live === undefined ? keys : [live.key];
    const block =
      blocks !== undefined
        ? blocks.find((blocked) => blocked.rule === rule.name && ownKeys.includes(blocked.key))
        : live?.blocked && live;
    const blockedMs = block ? block.retryAfterMs : 0;
    const row = { rule: rule.name, by: summarize(rule).key, shadow: rule.mode === 'shadow', blockedMs };
    if (live !== undefined && !dependsOnRequest(rule)) return { ...row, count: countOf(live) };
    // A bare key has no plan, so its limit would be the wrong one. The client's last request had the right one.
    const seen = ownKeys.map((key) => clients.lastSeen(rule.name, key)).find(Boolean);
    return seen ? { ...row, count: countOf(seen.latest), ageMs: Date.now() - seen.atMs } : row;
  }

  const anyFits = rules.some((rule) => !isGlobal(rule) && fits(rule, client, rules));
  const rows = rules.flatMap((rule) => {
    if (isGlobal(rule) && !('rule' in client && client.rule === rule.name)) return [];
    const row = standing(rule);
    const shown = fits(rule, client, rules) || ('text' in client && (isInUse(row) || !anyFits));
    return shown ? [row] : [];
  });
  return { notes: notesOn(decision), rows };
}

export async function reset(
  limiter: Limiter<unknown>,
  clients: TopClients,
  client: Client,
  rules: readonly string[],
): Promise<void> {
  await Promise.all(rules.map((rule) => limiter.reset(subjectOf(client), { rule })));
  for (const key of storedKeys(client, await peek(limiter, client))) {
    for (const rule of rules) clients.outdate(rule, key);
  }
}
