import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { postgresDatabase } from '../support/shared-servers';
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
}

// Importing this file gives a test file a PostgreSQL database and an SQLite file of its own.
let url: string;
let directory: string;

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), 'sqlite-'));
  ({ url } = await postgresDatabase());
});

afterAll(() => rmSync(directory, { recursive: true }));

export const postgres: SqlDatabase = {
  name: 'PostgreSQL',
  kind: 'postgres',
  address: () => url,
  connect() {
    const pool = poolOn(url);
    return {
      store: (options) => postgresStore({ pool, ...options }),
      query: async (sql) => (await pool.query(sql)).rows,
      exec: (sql) => pool.query(sql),
    };
  },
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
};

export const databases = [postgres, sqlite];
