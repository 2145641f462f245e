import type { CompiledRule } from 'rate-limiter-core/rules';
import type { KnownClient, KnownCounter } from '../figures/types';
import { keyParts } from '../rule-summary';
import type { Candidates } from './candidates';
import { type Counter, idOf } from './counter';
import { partsOfKey } from './stored-key';

type Seen = readonly [rule: CompiledRule, last: KnownCounter];

/** Many clients can share an address, so it is not part of who a client is. */
function isAddress([rule, { key }]: Seen): boolean {
  return key.startsWith('~ip:') || keyParts(rule.definition).every((part) => part === 'ip');
}

/**
 * Adds what remembered requests tell: the terms of each counter, the combined keys that the client is part of, and the
 * other counters of its last request. Clients are taken by `label` only if none has one of the keys.
 */
export function withRemembered(
  { counters: candidates, parts }: Candidates,
  clients: readonly KnownClient[],
  rules: readonly CompiledRule[],
  label: string | undefined,
): Counter[] {
  const counters = new Map(candidates.map((counter) => [idOf(counter.rule.name, counter.key), counter]));
  const requests = [...clients]
    .sort((a, b) => b.atMs - a.atMs)
    .map((client) => ({
      label: client.label ?? undefined,
      seen: client.counters.flatMap((last): Seen[] => {
        const rule = rules.find(
          ({ name, stored }) => name === last.rule && stored.algorithm === last.algorithm,
        );
        return rule === undefined ? [] : [[rule, last]];
      }),
    }));
  const ids = new Set(counters.keys());
  const hasKey = ([rule, { key }]: Seen): boolean =>
    ids.has(idOf(rule.name, key)) ||
    (keyParts(rule.definition).length > 1 && partsOfKey(key).some((part) => parts.includes(part)));
  const byKey = requests.filter(({ seen }) => seen.some(hasKey));
  const byLabel = requests.filter(
    (each) => label !== undefined && each.label?.toLowerCase() === label.toLowerCase(),
  );

  (byKey.length > 0 ? byKey : byLabel).forEach((request, position) => {
    const named = request.seen.filter(([rule]) => !rule.global);
    const personal = named.some((seen) => !isAddress(seen))
      ? named.filter((seen) => !isAddress(seen))
      : named;
    const own = byKey.length > 0 ? request.seen.filter(hasKey) : personal;
    // The last request under a global rule may be anyone's.
    const bringsOthers = position === 0 && own.some(([rule]) => !rule.global);
    for (const seen of request.seen) {
      const [rule, last] = seen;
      if (!own.includes(seen) && !bringsOthers) continue;
      const id = idOf(rule.name, last.key);
      const counter = counters.get(id) ?? {
        rule,
        key: last.key,
        relation: rule.global ? 'global' : 'request',
      };
      if (own.includes(seen)) counter.relation = 'own';
      counter.last ??= last;
      if (personal.includes(seen)) counter.label ??= request.label;
      counters.set(id, counter);
    }
  });
  return [...counters.values()];
}
