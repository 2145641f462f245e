import { Client } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import type { StoreContract } from '../../packages/core/src/store';
import { PgBouncer } from '../../scripts/pgbouncer';
import { PostgresServer } from '../../scripts/postgres-server';
import { snippetsIn } from '../docs/manual';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { afterTest, limiterIn, newTable, poolOn } from './rig';

let server: PostgresServer;
beforeAll(async () => (server = await PostgresServer.start()));
afterAll(() => server.stop());

test('a single client is refused in place of a pool', () => {
  expect(() => postgresStore({ pool: new Client() as never })).toThrow(/must be a pool/);
});

test.each([
  ['postgres://app:se@cret@db:5432/app', "'postgres://app:***@db:5432/app'"],
  [`postgres://app:${'secret'.repeat(10)}@db/app`, "'postgres://app:***'"],
  ['postgres://app@db:5432/app', "'postgres://app@db:5432/app'"],
  ['postgres://db:5432/app', "'postgres://db:5432/app'"],
  [{ user: 'app', password: 'secret' }, "{ user: 'app', password: '***' }"],
])('%j is refused in place of a pool, and no password is shown', (pool, shown) => {
  expect(() => postgresStore({ pool: pool as never })).toThrow(`new pg.Pool(); got ${shown}`);
});

test("a busy store takes one of the pool's connections", async () => {
  const pool = poolOn(server.url);
  const { limiter } = limiterIn(postgresStore({ pool, table: newTable() }));
  await Promise.all(
    Array.from({ length: 200 }, async (_, caller) => {
      for (let i = 0; i < 10; i++) await limiter.consume(`${caller} ${i}`);
      if (caller % 50 === 0) await limiter.blocked();
    }),
  );
  expect(pool.totalCount).toBe(1);
});

test.each(['directly', 'through PgBouncer'])('connected %s, it leaves no setting behind', async (how) => {
  const bouncer = how === 'directly' ? undefined : await PgBouncer.start(server);
  afterTest(() => bouncer?.stop());
  const pool = poolOn((bouncer ?? server).url, { max: 1 });
  const { limiter } = limiterIn(postgresStore({ pool, table: newTable() }));
  await limiter.block('bob', '1h');
  expect(await limiter.blocked()).toMatchObject([{ key: 'bob' }]);
  for (const remaining of [4, 3, 2]) {
    expect(await limiter.consume('ann')).toMatchObject({ remaining });
    const { rows } = await pool.query(`
      SELECT name FROM pg_settings WHERE source = 'session' AND name LIKE '%timeout'
      UNION ALL SELECT name FROM pg_prepared_statements
      UNION ALL SELECT state FROM pg_stat_activity WHERE state = 'idle in transaction'`);
    expect(rows).toEqual([]);
  }
});

test("the pool's own isolation level, string syntax and type parsers change nothing", async () => {
  const options = '-c default_transaction_isolation=serializable -c standard_conforming_strings=off';
  const getTypeParser = () => (text: string) => ({ text });
  const table = newTable();
  const limiters = [0, 1].map(() => {
    const pool = poolOn(server.url, { options, types: { getTypeParser } as never });
    return limiterIn(postgresStore({ pool, table }), { limit: 30 }).limiter;
  });
  let admitted = 0;
  for (let i = 0; i < 20; i++)
    for (const { allowed } of await Promise.all(limiters.map((limiter) => limiter.consume("\\'"))))
      admitted += Number(allowed);
  expect(admitted).toBe(30);
});

test.each(['WIN1252', 'LATIN1', 'SQL_ASCII', 'UTF8'])('a %s database takes any text', async (encoding) => {
  await poolOn(server.url).query(`CREATE DATABASE "${encoding}" ENCODING '${encoding}' TEMPLATE template0`);
  const pool = poolOn(server.url.replace(/postgres$/, encoding));
  const store = postgresStore({ pool });
  const [name, keys] = ['登录 \\é \\u00E9', ['李雷', 'zoë 😀', '\\u674E', '\\李']];
  const { limiter, events } = limiterIn(store, { name });
  for (const remaining of [4, 3])
    for (const key of keys) expect(await limiter.consume(key)).toMatchObject({ remaining });
  for (const key of keys) await limiter.block(key, '1h');
  expect((await limiter.blocked()).map(({ rule, key }) => [rule, key]).sort()).toEqual(
    keys.map((key) => [name, key]).sort(),
  );

  const { documents } = store as unknown as StoreContract;
  const text = JSON.stringify({ note: keys });
  await documents.write('notes', [{ name, text }], 20_000);
  expect((await documents.read('notes', [name], 20_000)).texts).toEqual([text]);
  // An earlier release reads the columns as plain JSON.
  const { rows } = await pool.query(`SELECT key, state FROM rate_limits WHERE rule LIKE '_notes'`);
  expect(rows.map(({ key, state }) => [JSON.parse(key), JSON.parse(state)])).toEqual([
    [name, { note: keys }],
  ]);
  expect(events).toEqual([]);
});

test.each([
  ['true', { degraded: false, remaining: 3 }],
  [`key NOT LIKE '%ann%' OR state = '{}'`, { degraded: true }],
])('under the row-level policy %s, a row is never taken for absent', async (policy, expected) => {
  if (expected.degraded) allowOutage();
  const [admin, table] = [poolOn(server.url), newTable()];
  await limiterIn(postgresStore({ pool: admin, table })).limiter.consume('ann');
  await admin.query(`
    CREATE ROLE ${table} LOGIN; GRANT ALL ON ${table} TO ${table};
    ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY; CREATE POLICY own ON ${table} USING (${policy})`);
  for (const call of ['peek', 'consume'] as const) {
    const pool = poolOn(server.url.replace('postgres@', `${table}@`));
    const { limiter, messages } = limiterIn(postgresStore({ pool, table }));
    expect(await limiter[call]('ann')).toMatchObject(expected);
    expect(messages).toEqual(expected.degraded ? [expect.stringMatching(/row-level security/)] : []);
  }
});

describe('a user who may not create tables', () => {
  const [{ text: manualSql }] = snippetsIn('sql').filter(({ place }) => place.startsWith('docs/sql.md')) as [
    { place: string; text: string },
  ];

  async function open(clock?: () => number) {
    const admin = poolOn(server.url);
    await admin.query('REVOKE CREATE ON SCHEMA public FROM PUBLIC; CREATE ROLE app LOGIN');
    afterTest(() => admin.query('DROP TABLE IF EXISTS rate_limits; DROP ROLE app'));
    const pool = poolOn(server.url.replace('postgres@', 'app@'));
    return { admin, ...limiterIn(postgresStore({ pool, clock })) };
  }

  test('is told what is missing, and has all that the store needs after the SQL in the manual', async () => {
    allowOutage();
    let nowMs = 1e12;
    const { admin, limiter, messages } = await open(() => nowMs);
    expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
    expect(messages).toEqual([expect.stringMatching(/permission denied.*SQL in the manual/)]);

    await admin.query(manualSql);
    expect(await limiter.consume('ann')).toMatchObject({ remaining: 4, degraded: false });
    await limiter.block('bob', '1d');
    expect(await limiter.blocked()).toMatchObject([{ key: 'bob' }]);
    nowMs += 2 * 3_600_000;
    await until(
      async () => (await admin.query(`SELECT FROM rate_limits WHERE key LIKE '%ann%'`)).rowCount === 0,
    );
  });

  test('is warned if expired rows cannot be deleted', async () => {
    const { admin, limiter, events, messages } = await open();
    await admin.query(`${manualSql}; REVOKE DELETE ON rate_limits FROM app`);
    await until(
      async () => (await limiter.consume('ann', { cost: 0 }), await limiter.reset('ann'), events.length > 0),
    );
    expect(events).toEqual(['CLEANUP_FAILED']);
    expect(messages[0]).toMatch(/keeps growing.*permission denied/);
  });

  test.each(['the store', "the manual's SQL"])(
    'keeps its grants on a table from %s, and public roles get none',
    async (maker) => {
      const { admin } = await open();
      await admin.query(`CREATE ROLE anon; CREATE ROLE authenticated;
      ALTER DEFAULT PRIVILEGES GRANT ALL ON TABLES TO PUBLIC, anon, authenticated, app`);
      afterTest(() =>
        admin.query(`ALTER DEFAULT PRIVILEGES REVOKE ALL ON TABLES FROM PUBLIC, anon, authenticated, app;
        DROP TABLE rate_limits; DROP ROLE anon, authenticated`),
      );
      if (maker === 'the store') await limiterIn(postgresStore({ pool: admin })).limiter.consume('ann');
      else await admin.query(manualSql);
      const { rows } = await admin.query(
        `SELECT DISTINCT grantee FROM information_schema.table_privileges WHERE table_name = 'rate_limits' ORDER BY 1`,
      );
      expect(rows).toEqual([{ grantee: 'app' }, { grantee: 'postgres' }]);
    },
  );

  test("gets from the manual's SQL the table that the store would create", async () => {
    const { admin } = await open();
    const describeTable = async () =>
      (
        await admin.query(`
          SELECT concat_ws(' ', ordinal_position, column_name, data_type, is_nullable)
            FROM information_schema.columns WHERE table_name = 'rate_limits'
          UNION SELECT indexdef FROM pg_indexes WHERE tablename = 'rate_limits'
          UNION SELECT reloptions::text FROM pg_class WHERE relname = 'rate_limits' ORDER BY 1`)
      ).rows;
    await limiterIn(postgresStore({ pool: admin })).limiter.consume('ann');
    const created = await describeTable();
    await admin.query(`DROP TABLE rate_limits; ${manualSql}`);
    expect(created).toHaveLength(12);
    expect(await describeTable()).toEqual(created);
  });
});

test("the private field that holds a connection's process id has not moved", async () => {
  const client = await poolOn(server.url).connect();
  const { rows } = await client.query('SELECT pg_backend_pid() AS id');
  client.release();
  expect(client).toHaveProperty('processID', rows[0].id);
});
