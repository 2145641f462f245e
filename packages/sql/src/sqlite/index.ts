import type { Store } from 'rate-limiter-core';
import { callback, fields, validate } from 'rate-limiter-core/internal';
import { z } from 'zod';
import { SqlStore } from '../store';
import { tableSchema } from '../table-name';
import { type Database, SqliteDriver } from './driver';

type SqliteStoreOptions = {
  /**
   * A better-sqlite3 or `node:sqlite` connection for the store's own use. The store sets WAL mode and a busy timeout on
   * it, and never closes it.
   */
  database: { exec(sql: string): unknown; prepare(sql: string): unknown };
  /** Created on first use. Services that must not share counts need their own. Default `'rate_limits'`. */
  table?: string;
  /** Epoch milliseconds, for tests and replays. Default `Date.now`. */
  clock?: () => number;
};

function isDatabase(value: unknown): boolean {
  const { exec, prepare, serialize, parallelize } = (value ?? {}) as Record<string, unknown>;
  // The package "sqlite3" has the same two methods, but they answer by callback.
  const isAsynchronous = serialize !== undefined && parallelize !== undefined;
  return typeof exec === 'function' && typeof prepare === 'function' && !isAsynchronous;
}

const optionsSchema = fields({
  database: z.custom<Database>(isDatabase, 'must be an open better-sqlite3 or node:sqlite connection'),
  table: tableSchema({ schemas: false }),
  clock: callback<() => number>().optional(),
});

/** Counts in an SQLite file, so that the processes of one machine share a limit, and it survives a restart. */
export function sqliteStore(options: SqliteStoreOptions): Store {
  const { database, table, clock } = validate(optionsSchema, options);
  return new SqlStore('sqlite', new SqliteDriver(database, table), database, table, clock);
}
