// How each process of a run uses the store.
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import type { Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

/** Twice the default, so that a busy machine is not taken for an outage. */
export const STORE_TIMEOUT_MS = 500;
export const TABLE = 'rate_limits';
const RECONNECT_MS = 100;

export interface RedisAccess {
  sentinelPort: number;
  /** The proxy for each address that the Sentinel may give. */
  natMap: Record<string, { host: string; port: number }>;
}

export type StoreAccess = RedisAccess | { postgresUrl: string } | { sqlitePath: string };

interface Connection {
  store: Store;
  /** Resolves once the server has answered the client. */
  answered: Promise<unknown>;
  close(): unknown;
}

export function connect(access: StoreAccess): Connection {
  if ('sqlitePath' in access) {
    const database = new Database(access.sqlitePath);
    return {
      store: sqliteStore({ database, table: TABLE }),
      answered: Promise.resolve(),
      close: () => database.close(),
    };
  }
  if ('postgresUrl' in access) {
    const pool = new Pool({ connectionString: access.postgresUrl, connectionTimeoutMillis: 5000 }).on(
      'error',
      () => undefined,
    );
    return {
      store: postgresStore({ pool, table: TABLE }),
      answered: pool.query('SELECT 1'),
      close: () => pool.end(),
    };
  }
  const client = new Redis({
    name: 'main',
    sentinels: [{ host: '127.0.0.1', port: access.sentinelPort }],
    natMap: access.natMap,
    // With the client's own back-off, the end of an outage would not be known to within the checker's allowance.
    retryStrategy: (): number => RECONNECT_MS,
    sentinelRetryStrategy: (): number => RECONNECT_MS,
  }).on('error', () => undefined);
  return { store: redisStore({ client }), answered: client.ping(), close: () => client.disconnect() };
}
