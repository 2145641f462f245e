import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { memoryStore, type Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { postgresDatabase, redisDatabase } from './shared-servers';

export interface StoreUnderTest {
  name: string;
  /** Whether it is a remote store that decides with the memory store's code. */
  sharesEvaluator?: boolean;
  /** A store that shares no counter with any made before it. */
  create(clock: () => number): Store;
}

let client: Redis;
let pool: Pool;
let directory: string;
let database: Database.Database;
let made = 0;

// Importing this file gives a test file a database of its own in Redis, PostgreSQL and SQLite.
beforeAll(async () => {
  client = new Redis((await redisDatabase()).url);
  await client.ping();
  pool = new Pool({ connectionString: (await postgresDatabase()).url }).on('error', () => undefined);
  directory = mkdtempSync(join(tmpdir(), 'sqlite-'));
  database = new Database(join(directory, 'limits.db'));
  database.exec('PRAGMA synchronous = OFF');
});

afterAll(async () => {
  client.disconnect();
  database.close();
  rmSync(directory, { recursive: true });
  await pool.end();
});

export const memory: StoreUnderTest = { name: 'memory', create: (clock) => memoryStore({ clock }) };
const redis: StoreUnderTest = {
  name: 'Redis',
  create: (clock) => redisStore({ client, prefix: `test${made++}:`, clock }),
};
const postgres: StoreUnderTest = {
  name: 'PostgreSQL',
  sharesEvaluator: true,
  create: (clock) => postgresStore({ pool, table: `test${made++}`, clock }),
};
const sqlite: StoreUnderTest = {
  name: 'SQLite',
  sharesEvaluator: true,
  create: (clock) => sqliteStore({ database, table: `test${made++}`, clock }),
};

export const remoteStores = [redis, postgres, sqlite];

/** Every file in test/stores runs over each entry. */
export const stores = [memory, ...remoteStores];
