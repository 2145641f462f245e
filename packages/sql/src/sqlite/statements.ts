import { quoted } from '../table-name';

interface Statement {
  run(...parameters: unknown[]): { changes: number | bigint };
  /** Each row is an object or an array, as the connection is set up. */
  all(...parameters: unknown[]): object[];
}

export interface Database {
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
}

export type Statements = Record<
  'read' | 'readWhole' | 'write' | 'list' | 'listBlocked' | 'deleteExpired',
  Statement
>;

export function rowsOf(statement: Statement, ...parameters: unknown[]): unknown[][] {
  return statement.all(...parameters).map((row): unknown[] => Object.values(row));
}

/** Creates the table if it is missing. */
export function prepareStatements(database: Database, name: string): Statements {
  const table = quoted(name);
  database.exec(`
    CREATE TABLE IF NOT EXISTS ${table} (
      id TEXT PRIMARY KEY,
      format INTEGER NOT NULL,
      rule TEXT NOT NULL,
      algorithm TEXT NOT NULL,
      key TEXT NOT NULL,
      state TEXT NOT NULL,
      blocked_until INTEGER NOT NULL,
      expires_at INTEGER NOT NULL
    ) WITHOUT ROWID;
    CREATE INDEX IF NOT EXISTS ${quoted(`${name}_expiry`)} ON ${table} (expires_at);
    CREATE INDEX IF NOT EXISTS ${quoted(`${name}_blocked`)} ON ${table} (id) WHERE blocked_until > 0`);
  const select = (columns: string, condition: string): Statement =>
    database.prepare(`SELECT ${columns} FROM ${table} WHERE ${condition}`);
  const values = 'id, format, state, blocked_until, expires_at';
  const whole = `${values}, rule, algorithm, key`;
  const listing = (live: string): Statement => select(whole, `id > ? AND ${live} > ? ORDER BY id LIMIT ?`);
  return {
    read: select(values, 'id = ?'),
    readWhole: select(whole, 'id = ?'),
    write: database.prepare(`
      INSERT INTO ${table} (id, format, rule, algorithm, key, state, blocked_until, expires_at)
      VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
      SET state = excluded.state, blocked_until = excluded.blocked_until, expires_at = excluded.expires_at`),
    list: listing('expires_at'),
    // The comparison with 0 lets the planner use the index of blocked rows.
    listBlocked: listing('blocked_until > 0 AND blocked_until'),
    deleteExpired: database.prepare(
      `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE expires_at <= ? LIMIT ?)`,
    ),
  };
}
