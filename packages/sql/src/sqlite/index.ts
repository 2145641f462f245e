import * as z from 'zod/mini';
import type { Store } from 'rate-limiter-core';
import { callback, fields, refuseOnWorkers, validate } from 'rate-limiter-core/options';
import { platform } from 'rate-limiter-core/platform';
import { storeOver } from 'rate-limiter-store';
import { tableSchema } from '../table-name';
import { SqliteBackend } from './backend';
import { type Database, rowsOf } from './statements';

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
  const { exec, prepare, parallelize } = (value ?? {}) as Record<string, unknown>;
  // The package "sqlite3" has the same two methods, but they answer by callback.
  return typeof exec === 'function' && typeof prepare === 'function' && parallelize === undefined;
}

function isOpen(database: Database): boolean {
  // Each library has its own name for it.
  const { open, isOpen } = database as { open?: unknown; isOpen?: unknown };
  return open !== false && isOpen !== false;
}

/** What an empty or undefined path opens, as when a variable is not set. Only ':memory:' says that no file is meant. */
function isTemporary(database: Database): boolean {
  const firstRow = (sql: string): unknown[] => rowsOf(database.prepare(sql))[0]!;
  try {
    const [, , file] = firstRow('PRAGMA database_list');
    // eslint-disable-next-line no-restricted-syntax -- this is SQLite's journal mode, not a store's kind
    return !file && firstRow('PRAGMA journal_mode')[0] !== 'memory';
  } catch {
    // A locked or damaged file is an outage, which the first call reports.
    return false;
  }
}

const TEMPORARY_ADVICE =
  "was opened without a path, so no other process would share its counts, and a restart would forget them. Give the path of a file, or ':memory:' if that is meant";

const optionsSchema = fields({
  database: z
    .custom<Database>(isDatabase, {
      error: "must be a better-sqlite3 or node:sqlite connection, as from new Database('limits.db')",
      abort: true,
    })
    .check(
      z.refine(isOpen, 'must be open, but this connection is closed'),
      z.refine((database) => !isTemporary(database), TEMPORARY_ADVICE),
    ),
  table: tableSchema({ schemas: false }),
  clock: z.optional(callback<() => number>()),
});

/** Counts in an SQLite file, so that the processes of one machine share a limit, and it survives a restart. */
export function sqliteStore(options: SqliteStoreOptions): Store {
  refuseOnWorkers('store');
  const { database, table, clock } = validate(optionsSchema, options);
  const warn = (code: string, message: string): void => store.health.notify('warning', { code, message });
  const backend = new SqliteBackend(database, table, () => clock?.() ?? platform.epochMs(), warn);
  const store = storeOver(backend, { kind: 'sqlite', client: database, namespace: table, clock });
  return store;
}
