// Each `use…` gives the test file that calls it, at its top level, a database of its own.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type Database from 'better-sqlite3';
import type { Redis } from 'ioredis';
import type { Pool } from 'pg';
import { memoryStore, type Store } from 'rate-limiter-kit';
import { defineStore, type StoreBackend } from 'rate-limiter-kit/store';
import type { Client, DatabaseKind } from './databases';
import { matrix } from './matrix';
import { plainBackend } from './plain-backend';
import { postgresDatabase, redisDatabase } from './shared-servers';

export interface StoreUnderTest {
  name: string;
  /** Whether it is a remote store that decides with the memory store's code. */
  sharesEvaluator?: boolean;
  /** A store that shares no counter with any made before it. */
  create(clock: () => number): Store;
}

/** Every test file loads its modules afresh, so it loads only the clients that it uses. */
const load = jest.requireActual;

let made = 0;

export const memory: StoreUnderTest = { name: 'memory', create: (clock) => memoryStore({ clock }) };

export const plain: StoreUnderTest = {
  name: 'a plain backend',
  sharesEvaluator: true,
  create: (clock) => defineStore(plainBackend(new Map(), { maxRows: 12 }), { clock }),
};

export function useRedis(): StoreUnderTest {
  const [ioredis, { redisStore }] = [load('ioredis'), load('rate-limiter-kit/redis')];
  let client: Redis;
  beforeAll(async () => {
    client = new ioredis.Redis((await redisDatabase()).url);
    await client.ping();
  });
  afterAll(() => client.disconnect());
  return { name: 'Redis', create: (clock) => redisStore({ client, prefix: `test${made++}:`, clock }) };
}

export function usePostgres(): StoreUnderTest {
  const [pg, { postgresStore }] = [load('pg'), load('rate-limiter-kit/postgres')];
  let pool: Pool;
  beforeAll(async () => {
    pool = new pg.Pool({ connectionString: (await postgresDatabase()).url }).on('error', () => undefined);
  });
  afterAll(() => pool.end());
  return {
    name: 'PostgreSQL',
    sharesEvaluator: true,
    create: (clock) => postgresStore({ pool, table: `test${made++}`, clock }),
  };
}

/** The backend that the manual prints. Each database is a schema. */
export function useManualBackend(): StoreUnderTest & { connector(): () => StoreBackend } {
  const pg = load('pg');
  const { myBackend, TABLE } = load('../docs/run-snippet').runSnippet('docs/own-store.md', 'A whole backend');
  const pools: Pool[] = [];
  let url: string;
  beforeAll(async () => {
    ({ url } = await postgresDatabase());
  });
  afterAll(() => Promise.all(pools.map((pool) => pool.end())));
  const connector = () => {
    const schema = `test${made++}`;
    let created: Promise<unknown> | undefined;
    const onConnect = (client) => (created ??= client.query(`CREATE SCHEMA ${schema}; ${TABLE}`));
    const options = `-c search_path=${schema}`;
    const pool = new pg.Pool({ connectionString: url, options, onConnect, max: 4, idleTimeoutMillis: 100 });
    pools.push(pool.on('error', () => undefined));
    return () => myBackend(pool);
  };
  return {
    name: "the manual's backend",
    connector,
    create: (clock) => defineStore(connector()(), { clock }),
  };
}

export function useSqlite(): StoreUnderTest {
  const [sqlite, { sqliteStore }] = [load('./better-sqlite3'), load('rate-limiter-kit/sqlite')];
  let directory: string;
  let database: Database.Database;
  beforeAll(() => {
    directory = mkdtempSync(join(tmpdir(), 'sqlite-'));
    database = new sqlite.default(join(directory, 'limits.db'));
    database.exec('PRAGMA synchronous = OFF');
  });
  afterAll(() => {
    database.close();
    rmSync(directory, { recursive: true });
  });
  return {
    name: 'SQLite',
    sharesEvaluator: true,
    create: (clock) => sqliteStore({ database, table: `test${made++}`, clock }),
  };
}

export function useDatabase({ name, shared, connect }: DatabaseKind): StoreUnderTest {
  let client: Client;
  beforeAll(async () => void (client = connect((await shared()).url)), 120_000);
  afterAll(() => client.close());
  return { name, sharesEvaluator: true, create: (clock) => client.store(`test${made++}`, clock) };
}

/** TypeScript and Lua each have a copy of the algorithms. The SQL stores run the memory store's. */
export const useMatrixStores = () =>
  matrix(
    () => [memory, useRedis()],
    () => [usePostgres(), useSqlite(), plain],
  )();
