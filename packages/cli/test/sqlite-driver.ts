import BetterSqlite from 'better-sqlite3';

const builtIn = process.getBuiltinModule?.('node:sqlite') as
  { DatabaseSync: typeof BetterSqlite } | undefined;

/**
 * The driver that the command picks. The tests run the command in their own process, where two copies of SQLite would
 * not see each other's locks on a file.
 */
export const Database = builtIn?.DatabaseSync ?? BetterSqlite;
export type Database = BetterSqlite.Database;
