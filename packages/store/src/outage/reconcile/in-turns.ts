/** Requests share the store, which has only just come back. */
const MOST_AT_ONCE = 100;

/** Gives the first entries and moves them to the back, so that those of an unreachable shard hold up no others. */
export function nextOf<Key, Value>(entries: Map<Key, Value>): [Key, Value][] {
  const taken: [Key, Value][] = [];
  for (const entry of entries) if (taken.push(entry) === MOST_AT_ONCE) break;
  for (const [key, value] of taken) if (entries.delete(key)) entries.set(key, value);
  return taken;
}
