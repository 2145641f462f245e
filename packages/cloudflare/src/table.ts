import type { Row } from 'rate-limiter-store';
import type { ObjectStorage } from './runtime';

export type ObjectRow = Row & {
  /** When the sweep takes it, by the object's clock. That is `expiresAt`, unless a clock is injected. */
  readonly deleteAt: number;
  /** See `CallLog`. */
  readonly calls: string;
};

// Every index row is billed as a written row, so there is no index, not even a rowid's.
const CREATE = `CREATE TABLE IF NOT EXISTS rate_limits (
  id TEXT PRIMARY KEY, rule TEXT NOT NULL, algorithm TEXT NOT NULL, key TEXT NOT NULL, format INTEGER NOT NULL,
  state TEXT NOT NULL, blockedUntil INTEGER NOT NULL, expiresAt INTEGER NOT NULL, deleteAt INTEGER NOT NULL,
  calls TEXT NOT NULL
) WITHOUT ROWID`;

const COLUMNS = [
  'id',
  'rule',
  'algorithm',
  'key',
  'format',
  'state',
  'blockedUntil',
  'expiresAt',
  'deleteAt',
  'calls',
] as const;

const PUT = `INSERT OR REPLACE INTO rate_limits (${COLUMNS.join()}) VALUES (${COLUMNS.map(() => '?').join()})`;

/** An injected clock may stand still, so its rows stay at least this long. */
const INJECTED_LIFE_MS = 86_400_000;

export function deleteAtOf({ expiresAt }: Row, atMs: number | undefined, nowMs: number): number {
  if (atMs === undefined) return expiresAt;
  return Math.min(nowMs + Math.max(expiresAt - atMs, INJECTED_LIFE_MS), Number.MAX_SAFE_INTEGER);
}

/** One object's rows. The table exists only while there are any, so reading an empty object writes nothing. */
export class Table {
  private exists: boolean | undefined;

  constructor(private readonly storage: ObjectStorage) {}

  get(id: string): ObjectRow | undefined {
    return this.query<ObjectRow>('SELECT * FROM rate_limits WHERE id = ?', id)[0];
  }

  /** Writes all or none. */
  write(rows: readonly ObjectRow[], deletedIds: readonly string[]): void {
    const { storage } = this;
    if (rows.length + deletedIds.length === 0) return;
    storage.transactionSync(() => {
      if (!this.exists) storage.sql.exec(CREATE);
      for (const row of rows) storage.sql.exec(PUT, ...COLUMNS.map((column) => row[column]));
      for (const id of deletedIds) storage.sql.exec('DELETE FROM rate_limits WHERE id = ?', id);
    });
    this.exists = true;
  }

  /** Gives no rows while there is no table. */
  query<Result>(statement: string, ...values: (string | number)[]): Result[] {
    const { sql } = this.storage;
    this.exists ??= sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'rate_limits'").toArray().length > 0;
    return this.exists ? (sql.exec(statement, ...values).toArray() as Result[]) : [];
  }

  /** An empty table is still billed as stored data. */
  async dropIfEmpty(): Promise<void> {
    if (this.query('SELECT 1 FROM rate_limits LIMIT 1').length > 0) return;
    await this.storage.deleteAll();
    this.exists = undefined;
  }
}
