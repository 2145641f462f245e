import { setTimeout as sleep } from 'node:timers/promises';
import type { Decision } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { PgBouncer } from '../../scripts/pgbouncer';
import { PostgresServer } from '../../scripts/postgres-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { afterTest, clientOn, limiterIn, newTable, poolOn } from './rig';

const CONTENDED = { allowed: false, reason: 'store', degraded: false };

let server: PostgresServer;
beforeAll(async () => (server = await PostgresServer.start()));
afterAll(() => server.stop());

function open(options: object = {}, pool = poolOn(server.url), table = newTable()) {
  return { table, ...limiterIn(postgresStore({ pool, table }), { storeTimeout: undefined, ...options }) };
}

async function inTransaction(sql: string) {
  const client = await clientOn(server.url);
  await client.query(`BEGIN; ${sql}`);
  return () => client.query('ROLLBACK');
}

const lockRows = (table: string, key: string) =>
  inTransaction(`SELECT FROM ${table} WHERE key LIKE '%${key}%' FOR UPDATE`);

test.each([1, 2])(
  'ten distant processes hold %i global limits, and none is degraded or turned away',
  async (count) => {
    const proxy = await TcpProxy.start(server.port);
    afterTest(() => proxy.stop());
    proxy.latencyMs = 13;
    const [url, table] = [server.url.replace(`${server.port}`, `${proxy.port}`), newTable()];
    const rules = [300, 1000]
      .slice(0, count)
      .map((limit) => ({ name: `all${limit}`, limit, window: '1h', key: 'global' }));
    const processes = Array.from({ length: 10 }, () => open({ rules }, poolOn(url), table));
    const pending: Promise<Decision>[] = [];
    for (let i = 0; i < 500; i++) {
      pending.push(processes[i % 10]!.limiter.consume(`${i}`));
      await sleep(4);
    }
    const decisions = await Promise.all(pending);
    expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(300);
    expect(decisions.filter(({ reason }) => reason === 'store')).toEqual([]);
    expect(processes.flatMap(({ events }) => events)).toEqual([]);
  },
);

test.each(['a pool', 'a pool of one', 'PgBouncer'])(
  'through %s, only the requests that need a stuck row are refused, and they are not counted',
  async (how) => {
    allowOutage();
    const bouncer = how === 'PgBouncer' ? await PgBouncer.start(server) : undefined;
    afterTest(() => bouncer?.stop());
    const rules = [
      { name: 'each', limit: 1000, window: '1h' },
      { name: 'all', limit: 10_000, window: '1h', key: 'global' },
    ];
    const pool = poolOn((bouncer ?? server).url, { max: how === 'a pool of one' ? 1 : 10 });
    const { limiter, table, events } = open({ rules, storeTimeout: 1500 }, pool);
    // More than there are queues for.
    const stuck = ['stuck1', 'stuck2', 'stuck3'];
    await Promise.all(stuck.map((key) => limiter.consume(key)));
    const unlock = await lockRows(table, 'stuck');

    const [locked, others] = [[], []] as Promise<Decision>[][];
    let refused = 0;
    await until(() => {
      if (locked!.length < 21)
        locked!.push(limiter.consume(stuck[locked!.length % 3]!).finally(() => refused++));
      others!.push(limiter.consume(`key${others!.length}`));
      return refused === 21;
    });
    expect(await Promise.all(locked!)).toMatchObject(Array(21).fill(CONTENDED));
    expect((await Promise.all(others!)).filter(({ allowed }) => !allowed)).toEqual([]);
    expect(events).toEqual(['STORE_CONTENDED']);

    await unlock();
    const { results } = await limiter.consume('stuck1');
    expect(results.map((result) => result.remaining)).toEqual([998, 9996 - others!.length]);
  },
);

test('requests keep their place in the lock queue, and are decided in order', async () => {
  const { limiter, table, events } = open();
  await limiter.consume('ann');
  const unlock = await lockRows(table, 'ann');
  const admin = await clientOn(server.url);
  const waiters = async () =>
    (await admin.query(`SELECT pid, query_start FROM pg_stat_activity WHERE wait_event_type = 'Lock'`)).rows;

  const first = limiter.consume('ann');
  await until(async () => (await waiters()).length > 0);
  const before = await waiters();
  const second = limiter.consume('ann');
  expect(await limiter.consume('bob')).toMatchObject({ remaining: 4 });
  await sleep(600);
  expect(await waiters()).toEqual(before);
  await unlock();
  expect(await Promise.all([first, second])).toMatchObject([{ remaining: 3 }, { remaining: 2 }]);
  expect(events).toEqual([]);
});

test('a lock on the table is waited for, then refused, and is no outage', async () => {
  allowOutage();
  const { limiter, table, events } = open();
  await limiter.consume('ann');
  const unlock = await inTransaction(`LOCK TABLE ${table}`);
  expect(await limiter.consume('ann')).toMatchObject(CONTENDED);
  const next = limiter.consume('ann');
  await unlock();
  expect(await next).toMatchObject({ remaining: 3 });
  expect(events).toEqual(['STORE_CONTENDED']);
});

test.each([
  { total: 100, notices: [] },
  { total: 1000, notices: [0.8, 1] },
])('a settlement at $total that waits for its row fires $notices', async ({ total, notices }) => {
  const rule = { name: 'quota', algorithm: 'fixed-window', limit: 1000, window: '1d', notifyAt: [0.8, 1] };
  const { limiter, table } = open({ rules: [rule] });
  const fired: number[] = [];
  limiter.on('threshold', ({ threshold }) => fired.push(threshold));
  const decision = await limiter.consume('ann', { cost: 900, estimate: true });
  const unlock = await inTransaction(`SELECT FROM ${table} WHERE rule = 'quota' FOR UPDATE`);
  const settled = decision.settle(total);
  const observer = await clientOn(server.url);
  await until(async () => (await observer.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount! > 0);
  // Without its reservation, the estimate would pass for settled usage in every process.
  const { rows } = await observer.query(`SELECT expires_at FROM ${table} WHERE rule LIKE '%reserved%'`);
  expect(Number(rows[0].expires_at)).toBeGreaterThan(Date.now());
  await unlock();
  await settled;
  expect([fired, (await limiter.usage('ann'))[0]!.used]).toEqual([notices, total]);
});
