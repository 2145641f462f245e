import { sqliteStore } from 'rate-limiter-kit/sqlite';
import { allowOutage } from '../support/outages';
import { connect, limiterOn, newPath } from './sqlite-rig';

test('the store sets WAL mode and its busy timeout, and leaves the connection open', async () => {
  const database = connect(newPath());
  const { limiter, events } = limiterOn(database);
  await limiter.consume('a');
  await limiter.close();

  expect(database.prepare('PRAGMA journal_mode').all()).toEqual([{ journal_mode: 'wal' }]);
  expect(database.prepare('PRAGMA busy_timeout').all()).toEqual([{ timeout: 1 }]);
  expect(events).toEqual([]);
});

test("a database without a path is refused, but ':memory:' limits", async () => {
  expect(() => sqliteStore({ database: connect('') })).toThrow(/without a path.*':memory:'/);
  const { limiter, events } = limiterOn(connect(':memory:'));
  await limiter.consume('a');
  expect(await limiter.consume('a')).toMatchObject({ remaining: 8 });
  expect(events).toEqual([]);
});

test('a connection that gives integers as BigInts works', async () => {
  const { limiter } = limiterOn(connect(newPath()).defaultSafeIntegers(), { clock: () => 1e12 });
  await limiter.consume('a');
  await limiter.block('b', '1m');
  expect(await limiter.consume('a')).toMatchObject({ remaining: 8 });
  expect(await limiter.blocked()).toMatchObject([{ retryAfterMs: 60_000 }]);
});

/** A real connection whose statements are set up by `adapt`. */
function adapted(adapt: (statement) => unknown) {
  const database = connect(newPath());
  const prepare = (sql: string) => {
    const statement = database.prepare(sql);
    return statement.reader ? adapt(statement) : statement;
  };
  return { exec: (sql: string) => database.exec(sql), prepare };
}

test('a connection that gives rows as arrays, as node:sqlite can, holds the limit', async () => {
  const { limiter, events } = limiterOn(
    adapted((statement) => statement.raw()),
    { limit: 2 },
  );
  const decisions = [await limiter.consume('a'), await limiter.consume('a'), await limiter.consume('a')];
  expect(decisions.map(({ allowed }) => allowed)).toEqual([true, true, false]);
  await limiter.block('b', '1m');
  expect(await limiter.blocked()).toMatchObject([{ key: 'b' }]);
  expect(events).toEqual([]);
});

test('a row that cannot be read is an outage that says so', async () => {
  allowOutage();
  const { limiter, events } = limiterOn(
    adapted((statement) => statement.expand(/WHERE id = /.test(statement.source))),
  );
  await limiter.consume('a');
  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  expect(events).toEqual([expect.stringMatching(/cannot be read/)]);
});

test.each([
  ...['3.44.5', '3.47.2', '3.50.6', '3.51.2'].map((version) => [version, 1] as const),
  ...['3.44.6', '3.50.7', '3.51.3', '3.53.0'].map((version) => [version, 0] as const),
])('SQLite %s gets %i warning of the WAL bug', async (version, warnings) => {
  const { limiter, events } = limiterOn(connect(newPath()).function('sqlite_version', () => version));
  await limiter.consume('a');
  await limiter.consume('a');
  expect(events).toEqual(Array(warnings).fill(expect.stringMatching(/^SQLITE_WAL_BUG: .*3\.51\.3 or later/)));
});

test('a closed connection is refused at start-up', () => {
  const database = connect(newPath());
  database.close();
  expect(() => sqliteStore({ database })).toThrow(/"database" must be open, but this connection is closed/);
});

test.each([
  ['a path', 'limits.db', 'INVALID_OPTION'],
  ['null', null, 'INVALID_OPTION'],
  ['a promise', Promise.resolve(), 'INVALID_OPTION'],
  ['a connection of the package "sqlite3"', { exec() {}, prepare() {}, parallelize() {} }, 'INVALID_OPTION'],
  ['nothing', undefined, 'MISSING_OPTION'],
])('%s as the database is refused at start-up', (_, database, code) => {
  expect(() => sqliteStore({ database } as never)).toThrow(
    expect.objectContaining({
      code,
      option: 'database',
      message: expect.stringContaining('must be a better-sqlite3 or node:sqlite connection'),
    }),
  );
});
