// How each process of a run uses the store. Every client has its default options.
import Database from 'better-sqlite3';
import { Cluster, Redis } from 'ioredis';
import { Pool } from 'pg';
import type { Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';

export const TABLE = 'rate_limits';

export interface RedisAccess {
  /** A Cluster has none. */
  sentinelPort?: number;
  /** The proxy for each server's address. */
  natMap: Record<string, { host: string; port: number }>;
}

export type StoreAccess = RedisAccess | { postgresUrl: string } | { sqlitePath: string };

interface Connection {
  store: Store;
  pool?: Pool;
  /** Resolves once the server has answered the client. */
  ping(): Promise<unknown>;
  close(): unknown;
}

export function connect(access: StoreAccess): Connection {
  if ('sqlitePath' in access) {
    const database = new Database(access.sqlitePath);
    return {
      store: sqliteStore({ database, table: TABLE }),
      ping: () => Promise.resolve(),
      close: () => database.close(),
    };
  }
  if ('postgresUrl' in access) {
    const pool = new Pool({ connectionString: access.postgresUrl }).on('error', () => undefined);
    return {
      store: postgresStore({ pool, table: TABLE }),
      pool,
      ping: () => pool.query('SELECT 1'),
      close: () => pool.end(),
    };
  }
  const { sentinelPort, natMap } = access;
  const client =
    sentinelPort === undefined
      ? new Cluster(Object.values(natMap), { natMap })
      : new Redis({ name: 'main', sentinels: [{ host: '127.0.0.1', port: sentinelPort }], natMap });
  client.on('error', () => undefined);
  return { store: redisStore({ client }), ping: () => client.ping(), close: () => client.disconnect() };
}
