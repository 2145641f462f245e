import { setImmediate as travel } from 'node:timers/promises';
import type { StoreBackend, StoreRow } from 'rate-limiter-kit/store';

export interface Faults {
  /** The ids to lock before reading, of those that are named. */
  locks?(ids: readonly string[], exists: (id: string) => boolean): readonly string[];
  /** Has no locks, and checks these ids at the commit instead. */
  checks?(ids: readonly string[], changed: readonly StoreRow[]): readonly string[];
  keyOf?(id: string): string;
  stores?(rows: readonly StoreRow[]): readonly StoreRow[];
  timeFirst?: true;
  /** Changes one connection's backend. */
  wrap?(backend: StoreBackend, index: number): Partial<StoreBackend>;
}

/** Gives `connect` for a new database. Without faults, it is a correct backend with row locks. */
export function database({
  checks,
  locks = (ids) => ids,
  keyOf = (id) => id,
  stores = (rows) => rows,
  ...faults
}: Faults = {}) {
  const [table, locked] = [new Map<string, string>(), new Set<string>()];
  const load = (key: string): StoreRow => JSON.parse(table.get(key)!);
  const backend: StoreBackend = {
    name: 'Test',
    async transact(ids, change) {
      const startMs = Date.now();
      await travel();
      const own = checks ? [] : locks(ids, (id) => table.has(keyOf(id))).map(keyOf);
      while (own.some((key) => locked.has(key))) await travel();
      for (const key of own) locked.add(key);
      try {
        const seen = new Map(ids.map((id) => [id, table.get(keyOf(id))]));
        const rows = ids.filter((id) => seen.get(id)).map((id) => load(keyOf(id)));
        const changed = change(rows, faults.timeFirst ? startMs : Date.now());
        await travel();
        if (checks?.(ids, changed).some((id) => table.get(keyOf(id)) !== seen.get(id))) return 'conflict';
        for (const row of stores(changed)) table.set(keyOf(row.id), JSON.stringify(row));
        return 'done';
      } finally {
        for (const key of own) locked.delete(key);
      }
    },
    async list({ afterId, limit }) {
      return [...table.keys()]
        .filter((id) => id > afterId)
        .sort()
        .slice(0, limit)
        .map(load);
    },
    async deleteExpired({ limit }) {
      const expired = [...table.keys()].filter(
        (key) => !locked.has(key) && load(key).expiresAt <= Date.now(),
      );
      return expired.slice(0, limit).filter((key) => table.delete(key)).length;
    },
  };
  let connections = 0;
  return Object.assign((): StoreBackend => ({ ...backend, ...faults.wrap?.(backend, connections++) }), {
    rows: () => [...table.keys()].map(load),
  });
}
