import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { createLimiter, type Limiter, type Rule, type Store } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { PostgresServer } from '../../../scripts/postgres-server';
import { RedisServer } from '../../../scripts/redis-server';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { Database } from './sqlite-driver';

interface Backend {
  flags(): string[];
  /** `namespace` is a prefix or a table. */
  store(namespace?: string): Store;
  /** Everything that is stored in the default namespace, read without the product. */
  contents(): Promise<string[]>;
}

/** Each function starts its store for the suite that calls it, and empties it before each test. */
export function redis(): Backend {
  let server: RedisServer;
  let client: Redis;
  beforeAll(async () => {
    server = await RedisServer.start();
    client = new Redis(server.port, '127.0.0.1');
  });
  beforeEach(() => client.flushall());
  afterAll(async () => {
    client.disconnect();
    await server.stop();
  });
  return {
    flags: () => ['--redis', `redis://127.0.0.1:${server.port}`],
    store: (prefix) => redisStore({ client, prefix }),
    // A call's own key is gone within seconds.
    contents: async () => (await client.keys('*')).filter((key) => !key.includes(':call:')),
  };
}

/** Has the store create its table, as an app's first request does. */
export async function createTable(store: Store) {
  const limiter = createLimiter({ limit: 1, window: '1h', store, storeTimeout: '5s' });
  await limiter.reset('nobody');
  await limiter.close();
}

/** A table for a test that does not use the default. */
export const OTHER_TABLE = 'Other-app';
const EMPTY_TABLES = `DELETE FROM rate_limits; DROP TABLE IF EXISTS "${OTHER_TABLE}"`;
// An emptied row stays until it is swept.
const LIVE_ROWS = 'SELECT * FROM rate_limits WHERE expires_at > 0';

export function postgres(): Backend {
  let server: PostgresServer;
  let pool: Pool;
  beforeAll(async () => {
    server = await PostgresServer.start();
    pool = new Pool({ connectionString: server.url }).on('error', () => undefined);
    await createTable(postgresStore({ pool }));
  });
  beforeEach(() => pool.query(EMPTY_TABLES));
  afterAll(async () => {
    await pool.end();
    await server.stop();
  });
  return {
    flags: () => ['--postgres', server.url],
    store: (table) => postgresStore({ pool, table }),
    contents: async () => (await pool.query(LIVE_ROWS)).rows.map((row) => JSON.stringify(row)),
  };
}

export function sqlite(): Backend {
  let database: Database;
  afterAll(() => database.close());
  const file = scratchFolder()('', 'limits.db');
  beforeAll(() => createTable(sqliteStore({ database: (database = new Database(file)) })));
  beforeEach(() => void database.exec(EMPTY_TABLES));
  return {
    flags: () => ['--sqlite', file],
    store: (table) => sqliteStore({ database, table }),
    contents: async () =>
      database
        .prepare(LIVE_ROWS)
        .all()
        .map((row) => JSON.stringify(row)),
  };
}

/** Limiters that stand for the app, and the command, aimed at their store. */
export function storeApp({ flags, store, contents }: Backend) {
  const limiters: Limiter[] = [];
  afterEach(() => Promise.all(limiters.splice(0).map((limiter) => limiter.close())));
  return {
    contents,
    keys: (...args: string[]) => rateLimiter(['keys', ...args, ...flags()]),
    app(
      rules: Rule[],
      { namespace, ...options }: { namespace?: string; ipv6Subnet?: number; hashKeys?: boolean } = {},
    ) {
      const limiter = createLimiter({ rules, store: store(namespace), storeTimeout: '5s', ...options });
      limiters.push(limiter);
      return limiter;
    },
  };
}
