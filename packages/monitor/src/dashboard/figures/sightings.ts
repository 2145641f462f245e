import type { Sighting } from './types';

/** The rest of the room goes to the heaviest, so that a flood of refused keys does not hide every customer. */
const REFUSED_SHARE = 0.75;

function idOf({ label, refusal, counters }: Sighting): string {
  return JSON.stringify([label, refusal, counters.map(({ rule, key }) => [rule, key])]);
}

/** One entry for each label, refusal and set of counters, with the terms of its latest request. */
export function mergeSightings(sightings: readonly Sighting[]): Sighting[] {
  const merged = new Map<string, Sighting>();
  for (const sighting of sightings) {
    const id = idOf(sighting);
    const other = merged.get(id);
    if (other === undefined) merged.set(id, sighting);
    else {
      const newer = other.atMs <= sighting.atMs ? sighting : other;
      const refused = other.refused || sighting.refused;
      merged.set(id, { ...newer, refused, weight: other.weight + sighting.weight });
    }
  }
  return [...merged.values()];
}

export function trimSightings<T extends Pick<Sighting, 'weight' | 'atMs' | 'refused'>>(
  sightings: readonly T[],
  most: number,
): readonly T[] {
  if (sightings.length <= most) return sightings;
  const sorted = [...sightings].sort((a, b) => b.weight - a.weight || b.atMs - a.atMs);
  const kept = new Set(sorted.filter(({ refused }) => refused).slice(0, Math.ceil(most * REFUSED_SHARE)));
  for (const sighting of sorted) if (kept.size < most) kept.add(sighting);
  return [...kept];
}
