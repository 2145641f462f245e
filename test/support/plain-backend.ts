import type { StoreBackend, StoreRow } from 'rate-limiter-kit/store';

/** Each row as JSON, with the number of its last write. */
export type Rows = Map<string, { json: string; version: number }>;

interface Options {
  maxRows?: number;
  /** Stands for the way to the database, once before the read and once before the write. */
  travel?: () => Promise<unknown>;
}

/**
 * An optimistic backend with only the two methods, which takes every liberty that the interface gives: it keeps
 * expired rows, reads in any order and ignores the hint and the signal.
 */
export function plainBackend(rows: Rows = new Map(), { maxRows, travel }: Options = {}): StoreBackend {
  const load = (id: string): StoreRow => JSON.parse(rows.get(id)!.json);
  return {
    name: 'Plain',
    maxRows,
    async transact(ids, change) {
      if (ids.length > (maxRows ?? Infinity)) throw new Error(`${ids.length} ids are too many.`);
      await travel?.();
      const versions = new Map(ids.map((id) => [id, rows.get(id)?.version]));
      const stored = ids.filter((id) => rows.has(id)).map(load);
      const changed = change(stored.reverse(), Date.now());
      if (changed.length === 0) return 'done';
      await travel?.();
      if (ids.some((id) => rows.get(id)?.version !== versions.get(id))) return 'conflict';
      for (const row of changed) {
        if (!versions.has(row.id)) throw new Error('A row was written that was not named.');
        rows.set(row.id, { json: JSON.stringify(row), version: (versions.get(row.id) ?? 0) + 1 });
      }
      return 'done';
    },
    async list({ afterId, limit }) {
      const ids = [...rows.keys()].filter((id) => id > afterId);
      return ids.sort().slice(0, limit).map(load);
    },
  };
}
