import { join } from 'node:path';
import type { Store } from 'rate-limiter-kit';
import type { RateLimiterAbstract } from 'rate-limiter-flexible';
import { OURS, WINDOW_MS } from './app';

const LIMIT = 1e9;

export interface SqlSetup {
  database: 'PostgreSQL' | 'MySQL' | 'MongoDB' | 'SQLite';
  limiter: typeof OURS | 'rate-limiter-flexible';
  /** The server's URL, or the directory for SQLite's file. */
  location: string;
  inFlight: number;
  keys: number;
}

/** Counts one hit, and rejects unless the database admitted it. */
type SqlHit = (key: string) => Promise<unknown>;
type Contender = (location: string) => Promise<SqlHit>;

/** Every launch starts from an empty table. */
const table = `limits_${process.pid}`;

async function ours(store: Store): Promise<SqlHit> {
  const { createLimiter } = await import('rate-limiter-kit');
  // The peer has no deadline, and a slow disk must not end the run.
  const limiter = createLimiter({ limit: LIMIT, window: WINDOW_MS, store, storeTimeout: '10s' });
  return async (key) => {
    const { allowed, degraded } = await limiter.consume(key);
    if (degraded || !allowed) throw new Error('The database did not admit a hit.');
  };
}

async function flexible(
  name: 'RateLimiterPostgres' | 'RateLimiterMySQL' | 'RateLimiterSQLite',
  storeClient: unknown,
  storeType: string,
): Promise<SqlHit> {
  const Limiter = (await import('rate-limiter-flexible'))[name];
  const options = {
    storeClient,
    storeType,
    dbName: 'app',
    tableName: table,
    points: LIMIT,
    duration: WINDOW_MS / 1000,
  };
  const limiter = await new Promise<RateLimiterAbstract>((resolve, reject) => {
    const created: RateLimiterAbstract = new Limiter(options, (error) =>
      error ? reject(error) : resolve(created),
    );
  });
  return (key) => limiter.consume(key);
}

async function openPool(connectionString: string): Promise<import('pg').Pool> {
  const { Pool } = await import('pg');
  return new Pool({ connectionString });
}

async function openMysql(url: string): Promise<import('mysql2').Pool> {
  return (await import('mysql2')).createPool(url);
}

async function openMongo(url: string): Promise<import('mongodb').MongoClient> {
  return (await import('mongodb')).MongoClient.connect(url);
}

async function openFile(directory: string): Promise<import('better-sqlite3').Database> {
  const { default: Database } = await import('better-sqlite3');
  return new Database(join(directory, `${table}.db`)).exec('PRAGMA journal_mode = WAL');
}

export const SQL_CONTENDERS = {
  PostgreSQL: {
    async [OURS](url): Promise<SqlHit> {
      const { postgresStore } = await import('rate-limiter-kit/postgres');
      return ours(postgresStore({ pool: await openPool(url), table }));
    },
    'rate-limiter-flexible': async (url): Promise<SqlHit> =>
      flexible('RateLimiterPostgres', await openPool(url), 'pool'),
  },
  MySQL: {
    async [OURS](url): Promise<SqlHit> {
      const { mysqlStore } = await import('rate-limiter-kit/mysql');
      return ours(mysqlStore({ pool: await openMysql(url), table }));
    },
    'rate-limiter-flexible': async (url): Promise<SqlHit> =>
      flexible('RateLimiterMySQL', await openMysql(url), 'pool'),
  },
  MongoDB: {
    async [OURS](url): Promise<SqlHit> {
      const { mongoStore } = await import('rate-limiter-kit/mongodb');
      return ours(mongoStore({ db: (await openMongo(url)).db(), collection: table }));
    },
    async 'rate-limiter-flexible'(url): Promise<SqlHit> {
      const { RateLimiterMongo } = await import('rate-limiter-flexible');
      const storeClient = await openMongo(url);
      const limiter = new RateLimiterMongo({
        storeClient,
        dbName: 'app',
        tableName: table,
        points: LIMIT,
        duration: WINDOW_MS / 1000,
        disableIndexesCreation: true,
      });
      await limiter.createIndexes();
      return (key) => limiter.consume(key);
    },
  },
  SQLite: {
    async [OURS](directory): Promise<SqlHit> {
      const { sqliteStore } = await import('rate-limiter-kit/sqlite');
      return ours(sqliteStore({ database: await openFile(directory), table }));
    },
    'rate-limiter-flexible': async (directory): Promise<SqlHit> =>
      flexible('RateLimiterSQLite', await openFile(directory), 'better-sqlite3'),
  },
} satisfies Record<SqlSetup['database'], Record<SqlSetup['limiter'], Contender>>;
