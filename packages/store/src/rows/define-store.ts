import type { StoreBackend, StoreRow } from './backend';
import { type Driver, type ListedRow, type Row, type Tried, TRY_AGAIN } from './driver';
import { platform, sleep } from 'rate-limiter-core/platform';
import { RowStore } from './store';

export interface RowStoreSettings {
  /** As `stats().store` gives it. */
  readonly kind: string;
  /** The user's pool or connection, and the table on it. */
  readonly client: object;
  readonly namespace: string;
  readonly clock: (() => number) | undefined;
}

/** `defineStore` for our own backends, whose options have been checked. */
export function storeOver(
  backend: StoreBackend,
  { kind, client, namespace, clock }: RowStoreSettings,
): RowStore {
  const driver: Driver = {
    name: backend.name,
    mostCharges: 250,
    async transact({ names, writes, decide, signal }): Tried<void> {
      const change = (rows: readonly StoreRow[], nowMs: number): readonly StoreRow[] =>
        decide({ rows: rows as unknown as Row[], held: new Set(), nowMs }).rows as unknown as StoreRow[];
      const ids = names.map(({ id }) => id).sort();
      if ((await backend.transact(ids, change, { signal, readOnly: !writes })) === 'done') return undefined;
      await sleep(1);
      return TRY_AGAIN;
    },
    async list({ afterId, most, onlyBlocked, signal, atMs = platform.epochMs() }): Tried<ListedRow[]> {
      const rows = await backend.list({ afterId, limit: most, blockedOnly: onlyBlocked, signal });
      return rows
        .filter((row) => (onlyBlocked ? row.blockedUntil : row.expiresAt) > atMs)
        .map((row) => ({ ...(row as unknown as Row), blockedMs: row.blockedUntil - atMs }));
    },
    deleteExpired: async ({ most, signal, atMs }) =>
      (await backend.deleteExpired?.({ limit: most, signal, nowMs: atMs })) ?? 0,
    adviceOn: (cause) => backend.adviceOn?.(cause),
  };
  return new RowStore(kind, driver, client, namespace, clock);
}
