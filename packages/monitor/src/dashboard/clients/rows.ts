import { counterId } from 'rate-limiter-core';
import { FALLBACK_MARK, type RuleInfo, shapeOf } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import type { CounterId, Seen, Sighting } from '../figures/types';
import type { SeenClient, Who } from '../figures/who';
import type { Reading } from './stored';
import type { CounterRow } from './types';
import { RECENT_MS, refuses } from './verdict';
import { shortKey } from './words';

/** Whom an action on the counter reaches. That follows from the rule, whoever has been seen. */
export function whomItCovers({ global, keyParts, definition }: RuleInfo, key: string): string {
  const by = describeRule(definition).key;
  if (global) return 'everyone';
  if (key.startsWith(FALLBACK_MARK)) return `everyone at this address who has no ${by}`;
  if (shapeOf(key) === 'text') return `all of ${key}`;
  return keyParts.join() === 'ip' ? 'everyone at this address' : `every request with this ${by}`;
}

/** The rows of a look-up. What refuses comes first, and then a client's own counters before those that it shares. */
export function rowsOf(
  who: Who,
  { sightings: all, nowMs }: Seen,
  readings: readonly Reading[],
  sightings: readonly Sighting[],
): { rows: CounterRow[]; ownCounterOf: (client: SeenClient) => CounterId | undefined } {
  const idOf = ({ rule, key }: Reading): CounterId => ({ rule: rule.name, key });
  const usersOf = who.usersOf(readings.filter(({ rule }) => !rule.global).map(idOf), all);
  const keyOf = ({ identity }: SeenClient): string =>
    shortKey([...identity.values()].find(Boolean) ?? 'no key');

  const rows = new Map<string, CounterRow & { rank: number }>();
  // Clients on different plans can share a counter. Its row is that of one whom it refuses.
  for (const reading of [...readings.filter(refuses), ...readings]) {
    const { rule, key, stored } = reading;
    const counter = idOf(reading);
    if (rows.has(counterId(rule.name, key))) continue;
    const { label, clients, more, shared } = usersOf(counter);
    const refusal = sightings.find(
      ({ refusal, counters }) =>
        refusal?.rule === rule.name && counters.some((each) => each.rule === rule.name && each.key === key),
    );
    const refusedAgoMs = refusal && Math.max(0, nowMs - refusal.atMs);
    const isCause = refuses(reading) || (refusedAgoMs ?? Infinity) <= RECENT_MS;
    const names = clients.map((each) => (label === null && each.label) || keyOf(each));
    // From narrow to wide. An organisation may have members who were not seen, so an API key goes before it.
    const reach = [!reading.isDirect, shapeOf(key) !== 'digest', shared, who.isAddress(counter), rule.global];
    rows.set(counterId(rule.name, key), {
      ...counter,
      ...stored,
      label,
      shared: shared || rule.global,
      covers: whomItCovers(rule, key),
      users: shared ? [...new Set(names), ...(more ? ['others'] : [])] : [],
      refusedAgoMs,
      isCause,
      rank: (isCause ? 0 : 20) + (rule.shadow ? 10 : 0) + (reach.lastIndexOf(true) + 1),
    });
  }
  const sorted = [...rows.values()].sort((a, b) => a.rank - b.rank).map(({ rank, ...row }) => row);
  return {
    rows: sorted,
    ownCounterOf({ sightings: own }): CounterId | undefined {
      const isOwn = (row: CounterRow): boolean =>
        !row.shared &&
        own.some(({ counters }) => counters.some(({ rule, key }) => rule === row.rule && key === row.key));
      const row = sorted.find((each) => isOwn(each) && !who.isAddress(each)) ?? sorted.find(isOwn);
      return row && { rule: row.rule, key: row.key };
    },
  };
}
