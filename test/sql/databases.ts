import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { PostgresServer } from '../../scripts/postgres-server';
import { afterTest, poolOn } from './rig';

export interface Connection {
  store(options: { table: string; clock?: () => number }): Store;
  query(sql: string): Promise<Record<string, unknown>[]>;
  /** Runs several statements. */
  exec(sql: string): Promise<unknown>;
}

export interface SqlDatabase {
  name: string;
  kind: 'postgres' | 'sqlite';
  /** A URL or a path. */
  address(): string;
  /** It is closed after the test. */
  connect(): Connection;
  /** Crashes the server and starts it again, if there is one. */
  restart(): Promise<void>;
}

// Importing this file gives a test file a PostgreSQL and an SQLite file of its own.
export let server: PostgresServer;
let directory: string;

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), 'sqlite-'));
  server = await PostgresServer.start();
});

afterAll(async () => {
  await server.stop();
  rmSync(directory, { recursive: true });
});

export const postgres: SqlDatabase = {
  name: 'PostgreSQL',
  kind: 'postgres',
  address: () => server.url,
  connect() {
    const pool = poolOn(server.url);
    return {
      store: (options) => postgresStore({ pool, ...options }),
      query: async (sql) => (await pool.query(sql)).rows,
      exec: (sql) => pool.query(sql),
    };
  },
  restart: () => server.restart(),
};

const sqlite: SqlDatabase = {
  name: 'SQLite',
  kind: 'sqlite',
  address: () => join(directory, 'limits.db'),
  connect() {
    const database = new Database(sqlite.address());
    afterTest(() => database.close());
    return {
      store: (options) => sqliteStore({ database, ...options }),
      query: async (sql) => database.prepare(sql).all() as Record<string, unknown>[],
      exec: async (sql) => database.exec(sql),
    };
  },
  restart: async () => undefined,
};

export const databases = [postgres, sqlite];
