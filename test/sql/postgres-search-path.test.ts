import type { Pool } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { PostgresServer } from '../../scripts/postgres-server';
import { limiterIn, newTable, poolOn } from './rig';

let server: PostgresServer;
let table: string;
beforeAll(async () => (server = await PostgresServer.start()));
afterAll(() => server.stop());
beforeEach(async () => {
  table = newTable();
  await poolOn(server.url).query('CREATE SCHEMA IF NOT EXISTS a; CREATE SCHEMA IF NOT EXISTS b');
});

/** A process with one connection. Before each request, the app may leave a tenant's path on it. */
function start(pool: Pool = poolOn(server.url, { max: 1 }), name = table) {
  const { limiter } = limiterIn(postgresStore({ pool, table: name }));
  return async (tenant?: string) => {
    if (tenant) await pool.query(`SET search_path TO ${tenant}`);
    return (await limiter.consume('ann')).remaining;
  };
}

async function schemasWithTable() {
  const sql = `SELECT schemaname FROM pg_tables WHERE tablename = '${table}' ORDER BY 1`;
  return (await poolOn(server.url).query(sql)).rows.map(({ schemaname }) => schemaname);
}

const useTableIn = (schema: string) => start(undefined, `${schema}.${table}`)();

test("tenants share one table, whichever comes first, and keep their connection's path", async () => {
  const pool = poolOn(server.url, { max: 1 });
  const [first, second] = [start(pool), start()];
  expect([await first('a'), await second('b'), await first('b'), await second('a'), await start()()]).toEqual(
    [4, 3, 2, 1, 0],
  );
  expect(await schemasWithTable()).toEqual(['public']);
  expect((await pool.query('SHOW search_path')).rows).toEqual([{ search_path: 'b' }]);
});

test("of the tables in tenants' schemas, the first that is met stays in use for all", async () => {
  await useTableIn('a');
  await useTableIn('b');
  await useTableIn('b');
  expect([await start()('b'), await start()('a'), await start()()]).toEqual([2, 1, 0]);
  expect(await schemasWithTable()).toEqual(['a', 'b']);
});

test('a user who may create tables only for tenants gets one table too', async () => {
  await poolOn(server.url).query(
    `CREATE ROLE app LOGIN; REVOKE CREATE ON SCHEMA public FROM PUBLIC; GRANT ALL ON SCHEMA a, b TO app`,
  );
  const asApp = () => start(poolOn(server.url.replace('postgres@', 'app@'), { max: 1 }));
  expect([await asApp()('b'), await asApp()('a'), await asApp()()]).toEqual([4, 3, 2]);
  expect(await schemasWithTable()).toEqual(['b']);
});

const SERVICES: Record<string, (schema: string) => Pool | Promise<Pool>> = {
  options: (schema) => poolOn(server.url, { max: 1, options: `-c search_path=${schema}` }),
  "a 'connect' listener": (schema) =>
    poolOn(server.url, { max: 1 }).on(
      'connect',
      (client) => void client.query(`SET search_path TO ${schema}`),
    ),
  async 'a role'(schema) {
    const role = newTable();
    await poolOn(server.url).query(
      `CREATE ROLE ${role} LOGIN SUPERUSER; ALTER ROLE ${role} SET search_path TO ${schema}`,
    );
    return poolOn(server.url.replace('postgres@', `${role}@`), { max: 1 });
  },
};

test.each(Object.keys(SERVICES))('services with a path of their own from %s stay apart', async (how) => {
  await useTableIn('public');
  await useTableIn('a');
  await useTableIn('a');
  const [a, b] = [start(await SERVICES[how]!('a')), start(await SERVICES[how]!('b'))];
  expect([await a(), await b('tenant')]).toEqual([2, 4]);
  expect(await schemasWithTable()).toEqual(['a', 'b', 'public']);
});
