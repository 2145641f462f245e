import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import type { Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { PostgresServer } from '../../../scripts/postgres-server';
import { RedisServer } from '../../../scripts/redis-server';
import { until } from '../../../test/support/until';

interface FailingStore {
  store: Store;
  /** Makes every call fail at once, until `recover`. */
  fail(): Promise<unknown>;
  recover(): Promise<unknown>;
  stop(): Promise<unknown>;
}

async function redis(): Promise<FailingStore> {
  const server = await RedisServer.start();
  const client = new Redis(server.port, '127.0.0.1', { retryStrategy: () => 20 }).on(
    'error',
    () => undefined,
  );
  await client.ping();
  return {
    store: redisStore({ client }),
    fail: () => server.kill().then(() => until(() => client.status !== 'ready')),
    recover: () => server.restart(),
    async stop() {
      client.disconnect();
      await server.stop();
    },
  };
}

async function postgres(): Promise<FailingStore> {
  const server = await PostgresServer.start();
  const pool = new Pool({ connectionString: server.url }).on('error', () => undefined);
  return {
    store: postgresStore({ pool }),
    fail: () => server.kill(),
    recover: () => server.restart(),
    stop: () => pool.end().then(() => server.stop()),
  };
}

async function sqlite(): Promise<FailingStore> {
  const folder = mkdtempSync(join(tmpdir(), 'monitor-'));
  const database = new Database(join(folder, 'limits.db'));
  return {
    store: sqliteStore({ database }),
    // The store cannot begin a transaction while the app has one open on its connection.
    fail: async () => database.exec('BEGIN'),
    recover: async () => database.exec('ROLLBACK'),
    async stop() {
      database.close();
      rmSync(folder, { recursive: true });
    },
  };
}

/** Every store that can have an outage, under the name that users see, with words of its error in that outage. */
export const failingStores = [
  { name: 'Redis', start: redis, cause: /Redis/ },
  { name: 'PostgreSQL', start: postgres, cause: /ECONNREFUSED|PostgreSQL/ },
  { name: 'SQLite', start: sqlite, cause: /transaction/ },
];
