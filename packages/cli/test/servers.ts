import { Redis } from 'ioredis';
import { Pool } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { redisStore } from 'rate-limiter-kit/redis';
import type { Client, DatabaseKind } from '../../../test/support/databases';
import { postgresDatabase, redisDatabase } from '../../../test/support/shared-servers';
import { type Backend, createTable, EMPTY_TABLES, LIVE_ROWS, OTHER_TABLE } from './store-app';

/** Each function opens a store for the suite that calls it, and empties it before each test. */
export function redis(): Backend {
  let url: string;
  let client: Redis;
  beforeAll(async () => {
    ({ url } = await redisDatabase());
    client = new Redis(url);
  });
  beforeEach(() => client.flushdb());
  afterAll(() => client.disconnect());
  return {
    flags: () => ['--redis', url],
    store: (prefix) => redisStore({ client, prefix }),
    // A call's own key is gone within seconds.
    contents: async () => (await client.keys('*')).filter((key) => !key.includes(':call:')),
  };
}

export function postgres(): Backend {
  let url: string;
  let pool: Pool;
  beforeAll(async () => {
    ({ url } = await postgresDatabase());
    pool = new Pool({ connectionString: url }).on('error', () => undefined);
    await createTable(postgresStore({ pool }));
  });
  beforeEach(() => pool.query(EMPTY_TABLES));
  afterAll(() => pool.end());
  return {
    flags: () => ['--postgres', url],
    store: (table) => postgresStore({ pool, table }),
    contents: async () => (await pool.query(LIVE_ROWS)).rows.map((row) => JSON.stringify(row)),
  };
}

export function database({ kind, shared, connect }: DatabaseKind): Backend {
  let url: string;
  let client: Client;
  beforeAll(async () => void (client = connect(({ url } = await shared()).url)), 120_000);
  beforeEach(async () => {
    for (const name of ['rate_limits', OTHER_TABLE]) await client.drop(name);
    await createTable(client.store());
  });
  afterAll(() => client.close());
  return {
    flags: () => [`--${kind}`, url],
    store: (name) => client.store(name),
    contents: async () =>
      (await client.rows()).filter(({ expiresAt }) => expiresAt > 0).map((row) => JSON.stringify(row)),
  };
}
