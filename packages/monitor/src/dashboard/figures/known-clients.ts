import { partsOfKey } from 'rate-limiter-limiter/admin';
import type { ClientQuery, FoundClients, KnownClient } from './types';

const MOST_FOUND = 50;
/** The rest of the room goes to the heaviest, so that a flood of refused keys does not hide every customer. */
const REFUSED_SHARE = 0.75;

export interface RememberedClient extends Readonly<KnownClient> {
  /** About how many requests it sent. It decides who is kept. */
  readonly weight: number;
}

function idOf({ counters }: KnownClient): string {
  return counters.map(({ rule, key }) => `${rule}\n${key.length}\n${key}`).join('\n');
}

/** One entry for each set of rules and keys, with the terms of its latest request. */
export function mergeClients(lists: readonly (readonly RememberedClient[])[]): readonly RememberedClient[] {
  const merged = new Map<string, RememberedClient>();
  for (const client of lists.flat()) {
    const id = idOf(client);
    const other = merged.get(id);
    if (other === undefined) {
      merged.set(id, client);
      continue;
    }
    const [older, newer] = other.atMs <= client.atMs ? [other, client] : [client, other];
    merged.set(id, {
      ...newer,
      label: newer.label ?? older.label,
      refused: newer.refused || older.refused,
      weight: newer.weight + older.weight,
    });
  }
  return [...merged.values()];
}

export function trimClients<T extends Pick<RememberedClient, 'weight' | 'atMs' | 'refused'>>(
  clients: readonly T[],
  most: number,
): readonly T[] {
  if (clients.length <= most) return clients;
  const sorted = [...clients].sort((a, b) => b.weight - a.weight || b.atMs - a.atMs);
  const kept = new Set(sorted.filter(({ refused }) => refused).slice(0, Math.ceil(most * REFUSED_SHARE)));
  for (const client of sorted) if (kept.size < most) kept.add(client);
  return [...kept];
}

export function searchClients(
  lists: readonly (readonly RememberedClient[])[],
  { keys = [], label = '' }: ClientQuery,
): Pick<FoundClients, 'clients' | 'more'> {
  const wanted = label.trim().toLowerCase();
  const parts = keys.map((key) => JSON.stringify(key));
  // Searching the text first spares most keys the parsing.
  const hasPart = (key: string): boolean =>
    key.startsWith('["') && parts.some((part) => key.includes(part)) && partsOfKey(key).some(isWanted);
  const isWanted = (key: string): boolean => keys.includes(key);
  const closeness = (client: KnownClient): number => {
    if (client.counters.some(({ key }) => isWanted(key) || hasPart(key))) return 2;
    const own = client.label?.toLowerCase();
    if (wanted === '' || own === undefined) return 0;
    return own === wanted ? 2 : Number(own.includes(wanted));
  };
  const found = [...mergeClients(lists.map((list) => list.filter((client) => closeness(client) > 0)))].sort(
    (a, b) => closeness(b) - closeness(a) || b.atMs - a.atMs,
  );
  return {
    clients: found
      .slice(0, MOST_FOUND)
      .map(({ label, atMs, refused, counters }) => ({ label, atMs, refused, counters })),
    more: found.length > MOST_FOUND,
  };
}
