import { existsSync, readFileSync } from 'node:fs';
import { Pool } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { PostgresServer } from '../../../scripts/postgres-server';
import { allowOutage } from '../../../test/support/outages';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { Database } from './sqlite-driver';
import { createTable } from './store-app';

const save = scratchFolder();
const FILE = ['--rules', save({ rules: [{ limit: 3, window: '1h' }] })];
const COMMANDS = [['show', 'a'], ['reset', 'a'], ['block', 'a', '1h'], ['blocked']];
const keys = (...args: string[]) => rateLimiter(['keys', ...args, ...FILE]);

let server: PostgresServer;
let pool: Pool;
const url = (access = 'postgres:hunter2%40', rest = '/postgres') =>
  `postgres://${access}@127.0.0.1:${server.port}${rest}`;
const limits = save('', 'limits.db');

beforeAll(async () => {
  server = await PostgresServer.start();
  pool = new Pool({ connectionString: server.url }).on('error', () => undefined);
  await createTable(postgresStore({ pool }));
  await pool.query('CREATE TABLE users (id int); CREATE USER reader; GRANT SELECT ON rate_limits TO reader');
  const database = new Database(limits);
  await createTable(sqliteStore({ database }));
  database.close();
});
afterAll(async () => {
  await pool.end();
  await server.stop();
});
afterEach(() => jest.restoreAllMocks());

test('refuses two stores, and a flag that would have no effect', async () => {
  const [redis, postgres, sqlite] = [
    ['--redis', url()],
    ['--postgres', url()],
    ['--sqlite', limits],
  ];
  expectFailure(await keys('blocked', ...postgres, ...sqlite), 'not --postgres and --sqlite', 2);
  expectFailure(await keys('blocked', ...redis, ...sqlite), 'not --redis and --sqlite', 2);
  expectFailure(await keys('blocked', ...redis, '--table', 'rate_limits'), '--table .* no effect', 2);
  for (const store of [postgres, sqlite]) {
    expectFailure(await keys('blocked', ...store, '--prefix', 'rl:'), '--prefix .* no effect', 2);
    const { code, stderr } = await keys('blocked', ...store, ...store);
    expect([code, stderr]).toEqual([2, expect.stringContaining('only one store')]);
    expect(stderr).not.toContain('hunter2');
  }
});

test('a flag wins over REDIS_URL, also when a shell left its value empty', async () => {
  jest.replaceProperty(process, 'env', { REDIS_URL: 'not a URL' });
  expect((await keys('blocked', '--postgres', url())).code).toBe(0);
  expect((await keys('blocked', '--sqlite', limits)).code).toBe(0);
  expectFailure(await keys('blocked', '--postgres', ''), 'PostgreSQL URL', 2);
  expectFailure(await keys('blocked', '--sqlite', ''), 'path of a file', 2);
});

describe('SQLite', () => {
  test.each(COMMANDS)(
    '%s creates no file and no table, and leaves a file of other data as it is',
    async (...args) => {
      expectFailure(await keys(...args, '--sqlite', `${limits}x`), 'limits.dbx: There is no such file');
      expect(existsSync(`${limits}x`)).toBe(false);

      const other = save('');
      const database = new Database(other);
      database.exec('CREATE TABLE users (id)');
      database.close();
      const before = readFileSync(other);
      expectFailure(await keys(...args, '--sqlite', other), 'no table "rate_limits"');
      expectFailure(await keys(...args, '--sqlite', other, '--table', 'users'), 'something other');
      expect(readFileSync(other).equals(before)).toBe(true);
    },
  );

  test('names what is wrong with the path', async () => {
    expectFailure(await keys('blocked', '--sqlite', FILE[1]), 'not a database');
    for (const path of [':memory:', __dirname, url()])
      expectFailure(await keys('blocked', '--sqlite', path), 'no such file');
  });

  test('a file that stays locked is an error', async () => {
    allowOutage();
    const database = new Database(limits);
    database.exec('BEGIN IMMEDIATE');
    const result = await keys('block', 'a', '1h', '--sqlite', limits);
    database.close();
    expectFailure(result, 'Cannot use SQLite.*locked');
  });
});

describe('PostgreSQL', () => {
  test.each(COMMANDS)('%s creates no table', async (...args) => {
    for (const table of ['typo', 'typo.rate_limits'])
      expectFailure(await keys(...args, '--postgres', url(), '--table', table), `no table "${table}"`);
    expectFailure(await keys(...args, '--postgres', url(), '--table', 'users'), 'something other');
    expect((await pool.query("SELECT to_regclass('typo') AS found")).rows).toEqual([{ found: null }]);
  });

  test('names the cause of a refusal, and never the password', async () => {
    const blocked = (address: string) => keys('blocked', '--postgres', address);
    expectFailure(await blocked(url('nobody:hunter2')), 'role "nobody" does not exist');
    expectFailure(await blocked(url('postgres', '/typo?password=hunter2')), 'database "typo" does not exist');
    const bareCharacters = ['/', '?', '#'].map((mark) => url(`127.0.0.1:${server.port}${mark}hunter2`));
    for (const bad of [...bareCharacters, url().replace('postgres', 'http'), 'password=hunter2'])
      expectFailure(await blocked(bad), 'must look like .*HOST.*Percent-encode', 2);
  });

  test('a user who may only read can look up, and is told why a block fails', async () => {
    allowOutage();
    const reader = ['--postgres', url('reader:hunter2')];
    expect((await keys('show', 'a', ...reader)).stdout).toContain('admitted');
    expectFailure(await keys('block', 'a', '1h', ...reader), 'permission denied');
  });

  test('a frozen server and a stopped one are errors', async () => {
    server.freeze();
    expectFailure(await keys('show', 'a', '--postgres', url()), 'Cannot use PostgreSQL.*timeout');
    await server.kill();
    for (const args of COMMANDS) expectFailure(await keys(...args, '--postgres', url()), 'ECONNREFUSED');
  });
});

test.each([
  ['pg', () => ['--postgres', url()]],
  ['mysql2', () => ['--mysql', `mysql://127.0.0.1:${server.port}/app`]],
  ['mongodb', () => ['--mongodb', `mongodb://127.0.0.1:${server.port}/app`]],
  ['better-sqlite3', () => ['--sqlite', limits]],
])('says how to install a missing %s', async (driver, flags) => {
  jest.resetModules();
  jest.doMock(driver, () => {
    throw Object.assign(new Error('Cannot find package'), { code: 'ERR_MODULE_NOT_FOUND' });
  });
  // As on a Node that has no node:sqlite.
  jest.spyOn(process, 'getBuiltinModule').mockReturnValue(undefined);
  const { rateLimiter: without } = await import('./command-line');
  expectFailure(await without(['keys', 'blocked', ...flags()]), `npm install ${driver}`);
  jest.dontMock(driver);
});
