import type { Figures } from './figures/types';

/** A search gives a limited number of clients, and one key can belong to several. */
const KEYS_PER_SEARCH = 20;

/** The names of stored keys, as far as recent requests tell. A key that several clients share has none. */
export async function labelsOf(
  figures: Figures,
  keys: readonly string[],
): Promise<Map<string, string | undefined>> {
  const labels = new Map<string, string | undefined>();
  const distinct = [...new Set(keys)];
  for (let at = 0; at < distinct.length; at += KEYS_PER_SEARCH) {
    const wanted = distinct.slice(at, at + KEYS_PER_SEARCH);
    for (const { label, counters } of (await figures.findClients({ keys: wanted })).clients)
      for (const { key } of counters)
        if (label !== null && key !== 'global' && wanted.includes(key))
          labels.set(key, labels.has(key) && labels.get(key) !== label ? undefined : label);
  }
  return labels;
}

export type Labeller = (keys: readonly string[]) => Promise<Map<string, string | undefined>>;
