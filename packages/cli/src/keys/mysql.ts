import type { createPool } from 'mysql2';
import { mysqlStore } from 'rate-limiter-kit/mysql';
import { mysqlName } from 'rate-limiter-sql/internal';
import { Failure } from '../failure';
import { isStoreFault, loadDriver, storeFault, TIMEOUT_MS, type Work, type LastingStore } from './connection';
import { parseDatabaseUrl } from './database-url';
import { checkTableName, sqlConnection } from './sql';

const MISSING: Record<string, 'table' | 'column'> = {
  ER_NO_SUCH_TABLE: 'table',
  ER_BAD_FIELD_ERROR: 'column',
};

function mysqlDriver(): Promise<{ default: { createPool: typeof createPool } }> {
  return loadDriver(
    () => import('mysql2'),
    '--mysql needs the mysql2 package. Install it with: npm install mysql2',
  );
}

export async function withMysql(uri: string, table: string, work: Work): Promise<void> {
  const { location, hasPassword } = parseDatabaseUrl(uri, 'MySQL', ['mysql', 'mariadb']);
  checkTableName(table, { schemas: true });
  const { default: mysql } = await mysqlDriver();
  const password = hasPassword ? undefined : process.env.MYSQL_PWD;
  const open = async (): Promise<ReturnType<typeof mysql.createPool>> =>
    mysql.createPool({ uri, ...(password && { password }), connectionLimit: 1, connectTimeout: TIMEOUT_MS });
  try {
    const pool = await open().catch(storeFault);
    try {
      const connection = await sqlConnection(work, {
        name: 'MySQL',
        table,
        select: `SELECT id, version, expected_version, blocked_until, expires_at, data FROM ${mysqlName(...table.split('.'))}`,
        query: (sql) => pool.promise().query({ sql, timeout: TIMEOUT_MS }),
        missing: ({ code = '' }) => MISSING[code],
        createStore: () => mysqlStore({ pool, table }),
      });
      await work(connection);
    } finally {
      // It is not awaited, because the server may have stopped answering.
      pool.end(() => undefined);
    }
  } catch (error) {
    throw isStoreFault(error) ? new Failure(`Cannot use MySQL at ${location}: ${error.message}`) : error;
  }
}

export async function openMysql(uri: string, table: string): Promise<LastingStore> {
  const { hasPassword } = parseDatabaseUrl(uri, 'MySQL', ['mysql', 'mariadb']);
  checkTableName(table, { schemas: true });
  const { default: mysql } = await mysqlDriver();
  const password = hasPassword ? undefined : process.env.MYSQL_PWD;
  const pool = mysql.createPool({ uri, ...(password && { password }) });
  return { store: mysqlStore({ pool, table }), close: () => pool.end(() => undefined) };
}
