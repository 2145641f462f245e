import { partsOfKey } from 'rate-limiter-limiter/admin';
import { mergeSightings } from '../figures/sightings';
import type { CounterId, Seen, Sighting } from '../figures/types';
import { conflict, MOST_COMPARED, type Who } from '../figures/who';
import type { Named } from './named';
import type { SeenRow } from './types';
import { RECENT_MS } from './verdict';

/** The sightings that the operator means. A colleague's come in only if the text names what the two share. */
export function sightingsOf(who: Who, { sightings, nowMs }: Seen, named: Named, text: string): Sighting[] {
  const touching =
    (counters: readonly CounterId[]) =>
    (sighting: Sighting): boolean =>
      counters.some((each) => who.isIn(sighting, each));
  const hasPart = ({ key }: CounterId): boolean =>
    key.startsWith('["') && partsOfKey(key).some((part) => named.parts.includes(part));
  const isNamed = touching(named.counters.filter(({ rule }) => who.kindOf(rule) !== 'global'));
  const isGiven = touching(named.given);
  const identity = who.identityOf([...named.counters, ...named.given]);
  const fits = (each: Sighting): boolean => !conflict(identity, who.identityOf(each.counters));
  const wasTurnedAway = ({ refusal }: Sighting): boolean =>
    refusal !== undefined &&
    !['limit', 'blocked'].includes(refusal.reason) &&
    named.forms.includes(refusal.key!);
  const tests: ((each: Sighting) => boolean)[] = [
    (each): boolean => isNamed(each) || wasTurnedAway(each) || (each.counters.some(hasPart) && fits(each)),
    (each): boolean => isGiven(each) && fits(each),
    ({ label }): boolean => label?.toLowerCase() === text.toLowerCase(),
  ];
  const isMeant = tests.find((test) => sightings.some(test));
  const found = isMeant === undefined ? [] : sightings.filter(isMeant);
  const isUrgent = ({ refusal, atMs }: Sighting): number =>
    Number(refusal !== undefined && nowMs - atMs <= RECENT_MS);
  found.sort((a, b) => isUrgent(b) - isUrgent(a) || b.atMs - a.atMs);
  return mergeSightings(found.slice(0, MOST_COMPARED));
}

export function refusalsOf(sightings: readonly Sighting[], nowMs: number): SeenRow['refusals'] {
  const latest = new Map<string, SeenRow['refusals'][number]>();
  for (const { refusal, atMs } of sightings) {
    if (refusal === undefined) continue;
    const { reason, rule } = refusal;
    const id = `${reason}\n${rule}`;
    if (!latest.has(id)) latest.set(id, { reason, rule, agoMs: Math.max(0, nowMs - atMs) });
  }
  return [...latest.values()];
}
