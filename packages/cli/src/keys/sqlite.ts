import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { Failure, UsageError } from '../failure';
import { isStoreFault, loadDriver, storeFault, TIMEOUT_MS, type Work, type LastingStore } from './connection';
import { checkTableName, sqlConnection } from './sql';

interface Database {
  exec(sql: string): unknown;
  prepare(sql: string): unknown;
  close(): unknown;
}

type Driver = new (path: string) => Database;

async function sqliteDriver(): Promise<Driver> {
  // Early releases of Node 20 have no `getBuiltinModule`.
  const builtIn = process.getBuiltinModule?.('node:sqlite') as { DatabaseSync: Driver } | undefined;
  if (builtIn !== undefined) return builtIn.DatabaseSync;
  const advice =
    '--sqlite needs Node 22.13 or later, or the better-sqlite3 package. Install it with: npm install better-sqlite3';
  return (await loadDriver(() => import('better-sqlite3'), advice)).default;
}

function openFile(Driver: Driver, file: string, { createsStore }: Work): Database {
  try {
    // Both drivers would create a missing file.
    if (!createsStore && !statSync(file, { throwIfNoEntry: false })?.isFile())
      throw new Error('There is no such file.');
    // In an absolute path, names such as ":memory:" have no special meaning.
    return new Driver(resolve(file));
  } catch (error) {
    storeFault(error);
  }
}

export async function withSqlite(file: string, table: string, work: Work): Promise<void> {
  if (file === '') throw new UsageError('--sqlite needs the path of a file.');
  checkTableName(table, { schemas: false });
  const Driver = await sqliteDriver();
  let opened: Database | undefined;
  try {
    const database = (opened = openFile(Driver, file, work));
    const connection = await sqlConnection(work, {
      name: 'SQLite',
      table,
      query: (sql) => database.exec(`PRAGMA busy_timeout = ${TIMEOUT_MS}; ${sql}`),
      missing: ({ message }) => /no such (table|column)/.exec(message)?.[1] as 'table' | 'column' | undefined,
      createStore: () => sqliteStore({ database, table }),
    });
    await work(connection);
  } catch (error) {
    throw isStoreFault(error) ? new Failure(`Cannot use SQLite at ${file}: ${error.message}`) : error;
  } finally {
    opened?.close();
  }
}

export async function openSqlite(file: string, table: string): Promise<LastingStore> {
  if (file === '') throw new UsageError('--sqlite needs the path of a file.');
  checkTableName(table, { schemas: false });
  const Driver = await sqliteDriver();
  try {
    const database = new Driver(resolve(file));
    return { store: sqliteStore({ database, table }), close: () => database.close() };
  } catch (error) {
    throw new Failure(`Cannot use SQLite at ${file}: ${(error as Error).message}`);
  }
}
