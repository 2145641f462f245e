import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { type Connection, databases, postgres } from './databases';
import { limiterIn, newTable } from './rig';

const countRows = async ({ query }: Connection, table: string) =>
  Number((await query(`SELECT count(*) AS n FROM ${table} WHERE algorithm <> 'document'`))[0]!.n);

describe.each(databases)('$name', ({ kind, connect }) => {
  function open(options: object = {}, clock?: () => number) {
    const [connection, table] = [connect(), newTable()];
    return { connection, table, ...limiterIn(connection.store({ table, clock }), options) };
  }

  test('counts and blocks are there for the next process', async () => {
    const { table, limiter } = open();
    await limiter.consume('ann', { cost: 3 });
    await limiter.block('bob', '1h');
    await limiter.close();

    const next = limiterIn(connect().store({ table })).limiter;
    expect(await next.consume('ann')).toMatchObject({ allowed: true, remaining: 1 });
    expect(await next.consume('bob')).toMatchObject({ allowed: false });
  });

  test('expired rows are deleted at most 500 at a time, and the others stay', async () => {
    let nowMs = 1e12;
    const { connection, table, limiter } = open({}, () => nowMs);
    await Promise.all(Array.from({ length: 1200 }, (_, i) => limiter.consume(`key${i}`)));
    await limiter.block('blocked', '1d');
    const left = new Set([await countRows(connection, table)]);
    nowMs += 2 * 3_600_000;
    await limiter.consume('live');

    await until(async () => left.add(await countRows(connection, table)).has(2));
    // A busy machine may miss a step, but no other size can occur.
    expect([1201, 1202, 702, 202, 2]).toEqual(expect.arrayContaining([...left]));
    expect(left.has(702) || left.has(202)).toBe(true);
    expect(await limiter.peek('live', { cost: 0 })).toMatchObject({ remaining: 4 });
    expect(await limiter.blocked()).toMatchObject([{ key: 'blocked' }]);
  });

  test.each([
    'not JSON',
    ...(kind === 'sqlite' ? ['null', '7', '[]', '{"main":[1,2]}', '{"main":[1,2,3,"4",5]}'] : []),
  ])('a row whose state is %s starts again with a warning', async (state) => {
    const { connection, table, limiter, events, messages } = open();
    await Promise.all([limiter.consume('ann'), limiter.consume('bob')]);
    await connection.exec(`UPDATE ${table} SET state = '${state}' WHERE key LIKE '%ann%'`);

    const decisions = await Promise.all(['ann', 'bob', 'ann'].map((key) => limiter.consume(key)));
    expect(decisions.map(({ remaining }) => remaining)).toEqual([4, 3, 3]);
    expect(events).toEqual(['CORRUPT_VALUE']);
    expect(messages[0]).toMatch(/A row of the \w+ table/);
  });

  test('a row of a newer format is an outage that says so, and is left as it is', async () => {
    allowOutage();
    const { connection, table, limiter, messages } = open();
    await limiter.consume('ann');
    await connection.exec(`UPDATE ${table} SET format = 2, state = 'new'`);

    expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
    expect(messages).toEqual([expect.stringMatching(/format 2.*reads format 1.*Upgrade/)]);
    expect(await connection.query(`SELECT state FROM ${table} WHERE format = 2`)).toEqual([{ state: 'new' }]);
  });

  test("another program's table is an outage that says so", async () => {
    allowOutage();
    const { connection, table, limiter, messages } = open();
    await connection.exec(`CREATE TABLE ${table} (key text PRIMARY KEY, points integer)`);
    expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
    expect(messages).toEqual([expect.stringMatching(/holds something else/)]);
  });

  test('any text is a key of its own, also under an odd rule name', async () => {
    const long = 'x'.repeat(10_000);
    const odd = [
      '',
      '\0',
      'a\0b',
      'a\0c',
      "'",
      "''",
      '"',
      '\\',
      "\\'",
      '\\u0000',
      '$1',
      '$$',
      '\n',
      '\ud800',
    ];
    const keys = [...odd, '\ud801', 'zoë 日本 😀', "'); DROP TABLE test0; --", `${long}a`, `${long}b`];
    const { limiter } = open({ name: `it's "zoë" \\ $1`, limit: 100 });
    const consumeAll = () => Promise.all(keys.map((key, i) => limiter.consume(key, { cost: i + 1 })));
    await consumeAll();
    expect((await consumeAll()).map(({ remaining }) => remaining)).toEqual(keys.map((_, i) => 98 - 2 * i));

    for (const key of ['a\0b', "\\'"]) await limiter.block(key, '1h');
    expect((await limiter.blocked()).map(({ key }) => key).sort()).toEqual(["\\'", 'a\0b']);
  });

  test.each([
    '',
    'a"; DROP TABLE users; --',
    "a'",
    'a b',
    'a\n',
    'a\0',
    'a.b.c',
    '.a',
    'x'.repeat(64),
    ...(kind === 'sqlite' ? ['app.limits'] : ['app"."limits']),
  ])('the table name %j is refused', (table) => {
    expect(() => connect().store({ table })).toThrow(
      expect.objectContaining({ code: 'INVALID_OPTION', option: 'table' }),
    );
  });

  test.each(['select', 'My-Limits--', '1', 'x'.repeat(63)])(
    'the table name %j is used as it is',
    async (table) => {
      const connection = connect();
      await limiterIn(connection.store({ table })).limiter.consume('ann');
      expect(await countRows(connection, `"${table}"`)).toBe(1);
    },
  );

  test('a table that is dropped is created again', async () => {
    // SQLite learns of it from a statement that fails.
    if (kind === 'sqlite') allowOutage();
    const { connection, table, limiter } = open();
    await limiter.consume('ann');
    await connection.exec(`DROP TABLE ${table}`);
    await limiter.consume('bob');
    expect(await limiter.consume('ann')).toMatchObject({ remaining: 4, degraded: false });
  });
});

test('on PostgreSQL the table name may start with a schema, which must exist', async () => {
  allowOutage();
  const connection = postgres.connect();
  const { limiter, messages } = limiterIn(connection.store({ table: 'app.limits' }));
  expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
  expect(messages).toEqual([expect.stringMatching(/Create the schema/)]);

  await connection.exec('CREATE SCHEMA app');
  expect(await limiter.consume('ann')).toMatchObject({ degraded: false });
  expect(await connection.query(`SELECT state FROM app.limits WHERE key LIKE '%ann%'`)).toHaveLength(1);
});

test.each([
  [
    'a type of the same name',
    "CREATE TYPE mood AS ENUM ('calm')",
    'mood',
    /type "mood" already exists.*"table"/,
  ],
  [
    'a table with no primary key',
    'CREATE TABLE copied (id uuid, format int, rule text, algorithm text, key text, state text, blocked_until bigint, expires_at bigint)',
    'copied',
    /no primary key/,
  ],
])('on PostgreSQL %s is an outage that says so', async (_, sql, table, cause) => {
  allowOutage();
  const connection = postgres.connect();
  await connection.exec(sql);
  const { limiter, messages } = limiterIn(connection.store({ table }));
  expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
  expect(messages).toEqual([expect.stringMatching(cause)]);
});
