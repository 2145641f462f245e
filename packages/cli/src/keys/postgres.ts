import type { Pool } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { Failure, UsageError } from '../failure';
import { isStoreFault, loadDriver, TIMEOUT_MS, type Work, type LastingStore } from './connection';
import { checkTableName, sqlConnection } from './sql';

const MISSING: Record<string, 'table' | 'column'> = { '42P01': 'table', '42703': 'column' };

/** The server and database, for messages. Never quotes the whole URL, which may hold a password. */
function locationOf(text: string): string {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // A password with a bare / ? or # ends the host early, and its parts would be printed as the host and database.
  if (url && /^postgres(ql)?:\/\//i.test(text) && !url.hash && !(url.pathname + url.search).includes('@'))
    return `${url.searchParams.get('host') ?? (url.host || 'the default host')}${url.pathname}`;
  throw new UsageError(
    'The PostgreSQL URL must look like postgres://[USER:PASSWORD@]HOST[:PORT][/DATABASE][?OPTIONS]. ' +
      'Percent-encode any @ : / ? # or % in the password.',
  );
}

function pgDriver(): Promise<{ default: { Pool: typeof Pool } }> {
  return loadDriver(() => import('pg'), '--postgres needs the pg package. Install it with: npm install pg');
}

export async function withPostgres(url: string, table: string, work: Work): Promise<void> {
  const location = locationOf(url);
  checkTableName(table, { schemas: true });
  const { default: pg } = await pgDriver();
  const pool = new pg.Pool({
    connectionString: url,
    max: 1,
    connectionTimeoutMillis: TIMEOUT_MS,
    query_timeout: TIMEOUT_MS,
  });
  // If an idle connection breaks, the next call opens another, or fails with the cause.
  pool.on('error', () => undefined);
  try {
    const connection = await sqlConnection(work, {
      name: 'PostgreSQL',
      table,
      query: (sql) => pool.query(sql),
      missing: ({ code = '' }) => MISSING[code],
      createStore: () => postgresStore({ pool, table }),
    });
    await work(connection);
  } catch (error) {
    throw isStoreFault(error) ? new Failure(`Cannot use PostgreSQL at ${location}: ${error.message}`) : error;
  } finally {
    await pool.end();
  }
}

export async function openPostgres(url: string, table: string): Promise<LastingStore> {
  locationOf(url);
  checkTableName(table, { schemas: true });
  const { default: pg } = await pgDriver();
  // The limiter reports an outage once.
  const pool = new pg.Pool({ connectionString: url }).on('error', () => undefined);
  return { store: postgresStore({ pool, table }), close: () => pool.end() };
}
