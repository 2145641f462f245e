import { counterId } from 'rate-limiter-core';
import { partsOfKey, type RuleInfo } from 'rate-limiter-limiter/admin';
import type { KnownClient, KnownCounter } from '../figures/types';
import type { Candidates } from './candidates';
import type { Counter } from './counter';

type Seen = readonly [rule: RuleInfo, last: KnownCounter];

/** Many clients can share an address, so it is not part of who a client is. */
function isAddress([rule, { key }]: Seen): boolean {
  return key.startsWith('~ip:') || rule.keyParts.every((part) => part === 'ip');
}

/**
 * Adds what remembered requests tell: the terms of each counter, the combined keys that the client is part of, and the
 * other counters of its last request. Clients are taken by `label` only if none has one of the keys.
 */
export function withRemembered(
  { counters: candidates, parts }: Candidates,
  clients: readonly KnownClient[],
  rules: readonly RuleInfo[],
  label: string | undefined,
): Counter[] {
  const counters = new Map(candidates.map((counter) => [counterId(counter.rule.name, counter.key), counter]));
  const requests = [...clients]
    .sort((a, b) => b.atMs - a.atMs)
    .map((client) => ({
      label: client.label ?? undefined,
      seen: client.counters.flatMap((last): Seen[] => {
        const rule = rules.find(
          ({ name, definition }) => name === last.rule && definition.algorithm === last.algorithm,
        );
        return rule === undefined ? [] : [[rule, last]];
      }),
    }));
  const ids = new Set(counters.keys());
  const hasKey = ([rule, { key }]: Seen): boolean =>
    ids.has(counterId(rule.name, key)) ||
    (rule.keyParts.length > 1 && partsOfKey(key).some((part) => parts.includes(part)));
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
      const id = counterId(rule.name, last.key);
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
