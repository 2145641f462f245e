import type { Store } from 'rate-limiter-core';
import { parseWithMessages } from 'rate-limiter-core/options';
import { StoreAdmin } from 'rate-limiter-limiter/admin';
import { quoted, tableSchema } from 'rate-limiter-sql/internal';
import { UsageError } from '../failure';
import { type Connection, StoreFault, storeFault, TIMEOUT_MS, type Work } from './connection';

interface SqlDatabase {
  readonly name: string;
  readonly table: string;
  /** Reads every column of the table, if they are not those of PostgreSQL and SQLite. */
  readonly select?: string;
  query(sql: string): unknown;
  /** What an error says is absent, if it says so. */
  missing(error: NodeJS.ErrnoException): 'table' | 'column' | undefined;
  createStore(): Store;
}

export function checkTableName(table: string, options: { schemas: boolean }): void {
  const { error } = parseWithMessages(tableSchema(options), table);
  if (error !== undefined) throw new UsageError(`--table ${error.issues[0]!.message}.`);
}

/** A store would create a missing table, and a typo would then look like an app with no clients. */
async function checkTable({ table, select, query, missing }: SqlDatabase, work: Work): Promise<void> {
  const usual = `SELECT id, format, rule, algorithm, key, state, blocked_until, expires_at FROM ${quoted(table)}`;
  try {
    await query(`${select ?? usual} LIMIT 0`);
  } catch (error) {
    const absent = missing(error as Error);
    if (absent === undefined) storeFault(error);
    if (absent === 'table' && work.createsStore) return;
    throw new StoreFault(
      absent === 'table'
        ? `There is no table "${table}". Name the app's table with --table. The app creates it on its first request.`
        : `The table "${table}" holds something other than rate limits. Name the app's table with --table.`,
    );
  }
}

/** Rejects unless the table is a store's, or is for `work` to create. */
export async function sqlConnection(work: Work, database: SqlDatabase): Promise<Connection> {
  await checkTable(database, work);
  const { name, table, createStore } = database;
  return {
    name,
    scope: `in the table "${table}"`,
    admin: new StoreAdmin(createStore(), TIMEOUT_MS),
  };
}
