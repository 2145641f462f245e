import type { Pool } from 'pg';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { platform } from '../../packages/core/src/platform/platform';
import { LoneWrites } from '../../packages/sql/src/postgres/lone-write';
import { allowOutage } from '../support/outages';
import { postgresDatabase } from '../support/shared-servers';
import { until } from '../support/until';
import { clientOn, limiterIn, newTable, poolOn } from './rig';

let url: string;
let admin: Pool;
beforeAll(async () => void ({ url } = await postgresDatabase()));
beforeEach(() => void (admin = poolOn(url)));
afterEach(() => jest.restoreAllMocks());

type Send = () => Promise<unknown>;
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));

/** A process whose rule does not reconcile. `around` takes the place of its next write on a guess. */
async function start(table = newTable(), options: object = {}, pool = poolOn(url)) {
  const trips = { guesses: 0, transactions: 0, around: undefined };
  pool.on('connect', (client) => {
    const query = client.query.bind(client) as (config: { text: string }) => Promise<unknown>;
    const watched = (config: { text: string }) => {
      if (config.text.includes('row_security_active')) trips.transactions++;
      if (!config.text.includes('BETWEEN')) return query(config);
      const { around } = trips;
      trips.guesses++;
      trips.around = undefined;
      return around ? around(() => query(config), client) : query(config);
    };
    Object.assign(client, { query: watched });
  });
  const app = limiterIn(postgresStore({ pool, table }), { limit: 1000, window: '10m', ...options });
  /** On a busy machine, any one guess may come too late. */
  const inOneTrip = (key: () => string) =>
    until(async () => {
      const before = trips.transactions;
      await app.limiter.consume(key());
      return trips.transactions === before;
    });
  const used = async (key = 'ann') => (await app.limiter.usage(key))[0].used;
  await inOneTrip(() => 'ann');
  return { ...app, table, trips, inOneTrip, used };
}

test.each(['UTF8', 'LATIN1'])(
  'a lone call takes one round trip, and stores the usual row in %s',
  async (encoding) => {
    const database = `lone_${encoding}_${process.pid}_${Date.now()}`;
    await admin.query(`CREATE DATABASE "${database}" ENCODING '${encoding}' TEMPLATE template0`);
    const reader = poolOn(url.replace(/[^/]*$/, database));
    const pool = poolOn(url.replace(/[^/]*$/, database), { options: '-c standard_conforming_strings=off' });
    const { table, inOneTrip, limiter } = await start(newTable(), { name: "é '登" }, pool);
    const other = limiterIn(postgresStore({ pool, table: 'other' }), { name: "é '登", window: '1h' }).limiter;
    for (const text of ["it's $$", "李 \\' $$ \0 \ud800"]) {
      let [count, key] = [0, ''];
      await inOneTrip(() => (key = text + count++));
      await other.consume(key);
      const names = (from: string) => `SELECT id, format, rule, algorithm, key FROM ${from}`;
      expect((await reader.query(`${names('other')} EXCEPT ${names(table)}`)).rows).toEqual([]);
      expect(await limiter.consume(key)).toMatchObject({ remaining: 998 });
    }
  },
);

test('processes that share a key count exactly, and soon stop guessing', async () => {
  const first = await start();
  const apps = [first, await start(first.table)];
  const before = await first.used();
  for (const { trips } of apps) trips.guesses = 0;
  for (let i = 1; i <= 20; i++)
    expect(await apps[i % 2].limiter.consume('ann')).toMatchObject({ remaining: 1000 - before - i });
  // The first call may still be right.
  for (const { trips } of apps) expect(trips.guesses).toBeLessThanOrEqual(2);

  apps[1].trips.guesses = 0;
  for (let i = 0; i < 10; i++) for (const { limiter } of apps) await limiter.consume(`new${i}`);
  expect(apps[1].trips.guesses).toBeLessThanOrEqual(1);
  expect(await first.used('new0')).toBe(2);
});

test('processes that race on new and known keys admit the limit exactly', async () => {
  const first = await start();
  const apps = [first, await start(first.table), await start(first.table)];
  let admitted = 0;
  const race = async ({ limiter }: typeof first) => {
    for (let i = 0; i < 40; i++)
      if ((await limiter.consume(`key${i >> 2}`, { cost: 200 })).allowed) admitted++;
  };
  await Promise.all(apps.map(race));
  expect(admitted).toBe(50);
});

test.each([{}, { blockFor: '5m' }])('a refusal is not made from a remembered row: %j', async (options) => {
  const { limiter, table } = await start(newTable(), options);
  await admin.query(`DELETE FROM ${table}`);
  expect(await limiter.consume('ann', { cost: 1000 })).toMatchObject({ allowed: true });
});

test.each([
  ['ann', 60_000],
  ['ann', -60_000],
  ['bob', 60_000],
  ['bob', -60_000],
])('a guess of the time for %s that is off by %i ms is not written', async (key, offMs) => {
  const { limiter, table } = await start();
  const { guess } = LoneWrites.prototype;
  const wrong = jest.spyOn(LoneWrites.prototype, 'guess').mockImplementationOnce(function (id) {
    const { row, nowMs } = guess.call(this, id) ?? { row: undefined, nowMs: Date.now() };
    return { row, nowMs: nowMs + offMs };
  });
  const startMs = Date.now();
  await limiter.consume(key);
  const { rows } = await admin.query(`SELECT state FROM ${table} WHERE key LIKE '%${key}%'`);
  const [, , stamp] = JSON.parse(rows[0].state).main;
  expect([wrong.mock.calls.length, stamp >= startMs, stamp <= Date.now()]).toEqual([2, true, true]);
});

test('a charge is dated within its call', async () => {
  const { limiter, table } = await start();
  for (let i = 0; i < 30; i++) {
    const startMs = Date.now();
    await limiter.consume('ann');
    const endMs = Date.now();
    const [, , stamp] = JSON.parse((await admin.query(`SELECT state FROM ${table}`)).rows[0].state).main;
    expect(stamp).toBeGreaterThanOrEqual(startMs);
    expect(stamp).toBeLessThanOrEqual(endMs);
  }
});

test('a write that ends after its deadline is rolled back', async () => {
  allowOutage();
  const { limiter, table } = await start(newTable(), { storeTimeout: 400 });
  const stored = async () => (await admin.query(`SELECT state FROM ${table} FOR UPDATE`)).rows;
  await admin.query(`
    CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.6); RETURN NEW; END';
    CREATE TRIGGER slow BEFORE UPDATE ON ${table} FOR EACH ROW
      WHEN (current_query() LIKE '%BETWEEN%') EXECUTE FUNCTION slow()`);
  let before: unknown;
  await until(async () => {
    before = await stored();
    return (await limiter.consume('ann')).degraded;
  });
  expect(await stored()).toEqual(before);
});

test.each(['row', 'table'])('a lock on the %s is no outage, and its call is counted once', async (what) => {
  const { limiter, table, events, used, trips } = await start();
  let waited = false;
  trips.around = (send: Send) => send().catch((error) => ((waited = true), Promise.reject(error)));
  const before = await used();
  const locker = await clientOn(url);
  await locker.query(`BEGIN; ${what === 'row' ? `SELECT FROM ${table} FOR UPDATE` : `LOCK ${table}`}`);
  const waiting = limiter.consume('ann');
  await sleep(60);
  if (what === 'row') expect(await limiter.consume('bob')).toMatchObject({ remaining: 999 });
  await locker.query('COMMIT');
  expect([(await waiting).remaining, events, waited]).toEqual([999 - before, [], what === 'table']);
});

test.each(['before', 'after'])('a connection that ends %s the write counts it once', async (when) => {
  allowOutage();
  const { limiter, trips, used } = await start();
  const before = await used();
  let ran = false;
  trips.around = async (send: Send, client) => {
    if (when === 'after') ran = (await send())[2].rowCount === 1;
    client.connection.stream.destroy();
    return client.query({ text: 'SELECT' });
  };
  expect(await limiter.consume('ann')).toMatchObject({ allowed: true, degraded: ran });
  expect([trips.around, await used()]).toEqual([undefined, before + 1]);
});

test('a rule that reconciles makes no guess, since its lost reply could not be asked about', async () => {
  const guess = jest.spyOn(LoneWrites.prototype, 'guess');
  const store = postgresStore({ pool: admin, table: newTable() });
  const { limiter } = limiterIn(store, { window: '1m', onStoreError: 'reconcile' });
  for (const remaining of [4, 3, 2]) expect(await limiter.consume('ann')).toMatchObject({ remaining });
  expect(guess).not.toHaveBeenCalled();
});

test('a row that row-level security starts to hide is not taken for absent', async () => {
  allowOutage();
  const { table } = await start();
  const role = `lone_${process.pid}_${Date.now()}`;
  await admin.query(`CREATE ROLE ${role} LOGIN; GRANT ALL ON ${table} TO ${role}`);
  const pool = poolOn(url.replace('postgres@', `${role}@`));
  const { limiter, messages } = limiterIn(postgresStore({ pool, table }), { limit: 1000, window: '10m' });
  await limiter.consume('bob');
  await admin.query(`ALTER TABLE ${table} ENABLE ROW LEVEL SECURITY;
    CREATE POLICY own ON ${table} USING (key NOT LIKE '%ann%' OR state = '{}')`);
  expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
  expect(messages).toEqual([expect.stringMatching(/row-level security/)]);
});

test('the remembered rows are bounded in number and size', () => {
  const lone = new LoneWrites();
  lone.noteTime(0, 0);
  const row = (id: string, state = '{}') => ({ id, format: 1, state, blockedUntil: 0, expiresAt: 9e15 });
  const rows = Array.from({ length: 20_001 }, (_, i) => row(`${i}`));
  lone.noteTransaction([], [...rows, row('large', ' '.repeat(2000))], 0);
  expect(['0', 'large', '20000'].map((id) => lone.guess(id)?.row)).toEqual([
    undefined,
    undefined,
    rows[20_000],
  ]);
});

test('a connection that died while it lay idle is no outage, whatever became of the row', async () => {
  const pool = poolOn(url);
  const { limiter, table, events } = await start(newTable(), {}, pool);
  await limiterIn(postgresStore({ pool: admin, table }), { limit: 1000, window: '10m' }).limiter.consume(
    'bob',
    { cost: 1000 },
  );
  // The client learns of it only when it next writes.
  pool.once('acquire', ({ connection: { stream } }) => (stream.write = () => stream.destroy()));
  const nowMs = platform.clock.nowMs;
  jest.spyOn(platform.clock, 'nowMs').mockImplementation(() => nowMs() + 6000);
  expect([await limiter.consume('bob'), events]).toMatchObject([{ allowed: false, degraded: false }, []]);
});
