import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createConnection, createPool, type PoolConnection, type PoolOptions } from 'mysql2';
import { mysqlStore } from 'rate-limiter-kit/mysql';
import { MysqlBackend } from '../../packages/sql/src/mysql/backend';
import { createTable } from '../../packages/sql/src/mysql/statements';
import { mariadb, mysql } from '../support/databases';
import { matrix } from '../support/matrix';
import { allowOutage } from '../support/outages';
import { afterTest, limiterIn, newTable } from './rig';

const database = matrix(mariadb, mysql)();
let uri: string;
beforeAll(async () => void ({ url: uri } = await database.shared()), 120_000);

/** `session` is set on each new connection. */
function poolWith({ session, ...options }: PoolOptions & { session?: string } = {}) {
  const pool = createPool({ uri, connectionLimit: 1, ...options });
  if (session) pool.on('connection', (connection) => connection.query(`SET SESSION ${session}`));
  afterTest(() => pool.promise().end());
  const plain = { rowsAsArray: true, nestTables: false, typeCast: (field) => field.string() };
  const query = async (sql: string) => (await pool.promise().query({ sql, ...plain }))[0] as string[][];
  return { pool, query };
}

const KEYS = ['abc', 'ABC', 'ábc', 'abc ', 'a\0b', '😀', '\ud800', '\ud801', '\'\\`"?:name', 'x'.repeat(200)];
const NO_WRITE_BACK = { onStoreError: 'fallback' };
const SESSION =
  'SELECT CONNECTION_ID(), @@autocommit, @@wait_timeout, @@net_write_timeout, @@innodb_lock_wait_timeout, @@lock_wait_timeout';

describe(database.name, () => {
  test.each<PoolOptions & { session?: string }>([
    {
      session: "sql_mode = ''",
      rowsAsArray: true,
      nestTables: true,
      typeCast: () => 7,
      flags: ['-FOUND_ROWS'],
    },
    {
      session: "sql_mode = 'NO_BACKSLASH_ESCAPES,ANSI,TRADITIONAL'",
      namedPlaceholders: true,
      charset: 'latin1',
    },
    { session: 'autocommit = 0, completion_type = CHAIN', supportBigNumbers: true, bigNumberStrings: true },
    {
      session: "sql_select_limit = 1, sql_safe_updates = 1, time_zone = '+09:00'",
      typeCast: false,
      charset: 'gbk',
    },
    { session: 'TRANSACTION ISOLATION LEVEL READ COMMITTED' },
    { session: 'TRANSACTION ISOLATION LEVEL REPEATABLE READ' },
    { session: 'TRANSACTION ISOLATION LEVEL SERIALIZABLE' },
  ])(
    'with $session, races are exact, keys stay apart, and connections go back as they came',
    async (options) => {
      const table = newTable();
      const pools = [0, 1, 2, 3].map(() => poolWith(options));
      const before = await Promise.all(pools.map(({ query }) => query(SESSION)));
      const limiters = pools.map(
        ({ pool }, i) =>
          limiterIn(mysqlStore({ pool: i % 2 ? pool : pool.promise(), table }), { limit: 11, window: '1h' })
            .limiter,
      );
      const admitted: string[] = [];
      await Promise.all(
        limiters.map(async (limiter) => {
          for (let round = 0; round < 4; round++)
            await Promise.all(
              KEYS.map(async (key) => (await limiter.consume(key)).allowed && admitted.push(key)),
            );
        }),
      );
      expect(admitted.sort()).toEqual(KEYS.flatMap((key) => Array(11).fill(key)).sort());
      for (const key of KEYS.slice(0, -1)) await limiters[0].block(key, '1h');
      const blocked = await limiters[1].blocked();
      expect(blocked.map(({ key }) => key).sort()).toEqual(KEYS.slice(0, -1).sort());
      expect(Math.abs(blocked[0].retryAfterMs - 3_600_000)).toBeLessThan(60_000);
      expect(await Promise.all(pools.map(({ query }) => query(SESSION)))).toEqual(before);
      // Any open transaction that had touched the table would hold this up.
      await poolWith({ session: 'lock_wait_timeout = 2' }).query(`DROP TABLE ${table}`);
    },
  );

  describe('a write that rests on a stale read is refused, and decided again', () => {
    const options = { signal: new AbortController().signal, readOnly: false };
    const row = (id: string, n: number) => ({ id, expiresAt: 1, blockedUntil: 0, n });

    test.each([
      ['a row that it writes was deleted', 'DELETE FROM T WHERE id = "a"', ['b']],
      ['a row that it only read was deleted', 'DELETE FROM T WHERE id = "b"', ['a']],
      [
        'a row that it only read has changed',
        'UPDATE T SET version = version + 1 WHERE id = "b"',
        ['a', 'b'],
      ],
      [
        'a row that was absent has appeared',
        `INSERT INTO T VALUES ("c", 1, 0, 0, 1, '{"id":"c"}')`,
        ['a', 'b', 'c'],
      ],
    ])('%s', async (_, meanwhile, found) => {
      const [table, { pool }] = [newTable(), poolWith()];
      const backend = new MysqlBackend(pool as never, table);
      await backend.transact(['a', 'b'], () => [row('a', 1), row('b', 1)], options);
      const connection = await new Promise<PoolConnection>((resolve) =>
        pool.getConnection((_, each) => resolve(each)),
      );
      connection.release();
      const seen: string[][] = [];
      const change = (rows) => {
        // On the store's own connection, it is certain to run before the write.
        if (seen.push(rows.map(({ id }) => id).sort()) === 1)
          connection.query(meanwhile.replace(/\bT\b/, table));
        return [row('a', 2)];
      };
      expect(await backend.transact(['a', 'b', 'c'], change, options)).toBe('done');
      expect(seen).toEqual([['a', 'b'], found]);
    });
  });

  test('a decision takes two statements, or four on MySQL, and a peek one', async () => {
    const { pool, query } = poolWith();
    const { limiter } = limiterIn(mysqlStore({ pool, table: newTable() }), { limit: 5, window: '1m' });
    await limiter.consume('ann');
    const count = async () => Number((await query("SHOW SESSION STATUS LIKE 'Questions'"))[0][1]);
    const before = await count();
    await limiter.consume('ann');
    await limiter.peek('ann');
    expect((await count()) - before - 1).toBe(database.name === 'MySQL' ? 5 : 3);
  });

  test('keeps to its database, and commits, on a connection that the app left in a transaction elsewhere', async () => {
    const [table, { pool, query }] = [newTable(), poolWith()];
    await query('USE mysql');
    const { limiter } = limiterIn(mysqlStore({ pool, table }));
    await limiter.consume('ann');
    await query('START TRANSACTION');
    await limiter.consume('ann');
    const other = limiterIn(mysqlStore({ pool: poolWith().pool, table })).limiter;
    expect(await other.consume('ann')).toMatchObject({ remaining: 2 });
  });

  test('takes the table of the manual, and needs only the grants that it names', async () => {
    const manual = readFileSync(join(__dirname, '../../docs/sql.md'), 'utf8');
    const [ddl] = /CREATE TABLE IF NOT EXISTS rate_limits[^;]+InnoDB/.exec(manual)!;
    expect(ddl.replace(/\s+/g, ' ')).toBe(createTable('rate_limits').replace(/\s+/g, ' '));
    const { query } = poolWith();
    const user = `user${process.pid}`;
    for (const sql of [
      ddl,
      `CREATE USER ${user}@'127.0.0.1'`,
      `GRANT SELECT, INSERT, UPDATE, DELETE ON rate_limits TO ${user}@'127.0.0.1'`,
    ])
      await query(sql);
    const { pool } = poolWith({ user });
    expect(await limiterIn(mysqlStore({ pool })).limiter.consume('ann')).toMatchObject({ remaining: 4 });
    const sweep = { limit: 9, signal: new AbortController().signal, nowMs: Date.now() + 1e8 };
    expect(await new MysqlBackend(pool as never, 'rate_limits').deleteExpired(sweep)).toBeGreaterThan(0);
    allowOutage();
    const { limiter, messages } = limiterIn(mysqlStore({ pool, table: 'other' }), NO_WRITE_BACK);
    await limiter.consume('ann');
    expect(messages[0]).toContain('create it with the SQL in the manual');
  });

  test.each([
    ['another use of the name', () => ({}), 'mysql.db', 'Choose another with "table"'],
    ['no database', () => ({ uri: uri.replace(/\w+$/, '') }), 'limits', 'Give the pool a "database"'],
    [
      'a read-only session',
      () => ({ session: 'TRANSACTION READ ONLY' }),
      'limits',
      'Point it at the primary',
    ],
  ])('names the fix for %s', async (_, options, table, fix) => {
    allowOutage();
    const { limiter, messages } = limiterIn(
      mysqlStore({ pool: poolWith(options()).pool, table }),
      NO_WRITE_BACK,
    );
    expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
    expect(messages[0]).toContain(fix);
  });

  test('goes on after its table was dropped, and after its connection was killed', async () => {
    const [table, { pool, query }] = [newTable(), poolWith()];
    const { limiter } = limiterIn(mysqlStore({ pool, table }));
    await limiter.consume('ann');
    await query(`DROP TABLE ${table}`);
    expect(await limiter.blocked()).toEqual([]);
    expect(await limiter.consume('ann')).toMatchObject({ remaining: 4 });
    await poolWith().query(`KILL ${(await query(SESSION))[0][0]}`);
    expect(await limiter.consume('ann')).toMatchObject({ remaining: 3 });
  });

  describe.each(['BEGIN', 'SET autocommit = 0'])('a transaction that the app left open after %s', (begin) => {
    test.each(['no table', 'a table', 'a row that has changed'])(
      'is not committed, with %s',
      async (state) => {
        const [table, orders] = [newTable(), newTable()];
        const [app, other] = [poolWith(), poolWith()];
        const [{ limiter }, { limiter: elsewhere }] = [app, other].map(({ pool }) =>
          limiterIn(mysqlStore({ pool, table })),
        );
        await other.query(`CREATE TABLE ${orders} (id INT)`);
        if (state !== 'no table') await elsewhere.consume('bob');
        await app.query(begin);
        await app.query(`INSERT INTO ${orders} VALUES (1)`);
        const changes = state === 'a row that has changed';
        if (changes) await app.query(`SELECT * FROM ${table}`).then(() => elsewhere.consume('ann'));
        await limiter.consume('ann');
        expect(await elsewhere.consume('ann')).toMatchObject({ remaining: changes ? 2 : 3 });
        expect(await other.query(`SELECT * FROM ${orders}`)).toEqual([]);
      },
    );
  });

  test("a write that loses a race, and then takes locks, does not commit the app's open transaction", async () => {
    const [table, orders] = [newTable(), newTable()];
    const [app, other] = [poolWith({ session: 'TRANSACTION ISOLATION LEVEL READ COMMITTED' }), poolWith()];
    const options = { signal: new AbortController().signal, readOnly: false };
    const rows = [{ id: 'a', expiresAt: 1, blockedUntil: 0 }];
    const backend = new MysqlBackend(app.pool as never, table);
    await backend.transact(['a'], () => rows, options);
    await other.query(`CREATE TABLE ${orders} (id INT)`);
    await app.query('BEGIN');
    await app.query(`INSERT INTO ${orders} VALUES (1)`);
    const connection = await new Promise<PoolConnection>((resolve) =>
      app.pool.getConnection((_, each) => resolve(each)),
    );
    connection.release();
    await other.query(`DO GET_LOCK('${table}', 10)`);
    const change = jest
      .fn(() => rows)
      .mockImplementationOnce(() => {
        // The store's connection waits for the named lock, so the other's write is certain to come first.
        connection.query(`DO GET_LOCK('${table}', 10)`);
        void other
          .query(`UPDATE ${table} SET version = version + 1`)
          .then(() => other.query(`DO RELEASE_LOCK('${table}')`));
        return rows;
      });
    expect(await backend.transact(['a'], change, options)).toBe('done');
    expect(change).toHaveBeenCalledTimes(2);
    expect(await other.query(`SELECT * FROM ${orders}`)).toEqual([]);
  });

  test('reads the rows of format 1', async () => {
    const { pool, query } = poolWith({ multipleStatements: true });
    await query(readFileSync(join(__dirname, 'fixtures/format-1.mysql.sql'), 'utf8'));
    const store = mysqlStore({ pool, table: 'format_1', clock: () => Date.UTC(2026, 0, 15, 12, 1) });
    const { limiter } = limiterIn(store, { name: 'api', limit: 5, window: '1h', overrides: true });
    expect(await limiter.consume('ann')).toMatchObject({ limit: 5, remaining: 1 });
    expect(await limiter.consume('李😀')).toMatchObject({ limit: 9, remaining: 7 });
    expect(await limiter.blocked()).toMatchObject([{ key: 'bob', retryAfterMs: 3_540_000 }]);
  });
});

test('refuses what is no pool, and a bad table', () => {
  const connection = createConnection(uri).on('error', () => undefined);
  afterTest(() => connection.destroy());
  for (const pool of [uri, undefined, connection, connection.promise()])
    expect(() => mysqlStore({ pool: pool as never })).toThrow('mysql.createPool()');
  expect(() => mysqlStore({ pool: poolWith().pool, table: 'a`b' })).toThrow('letters, digits');
});
