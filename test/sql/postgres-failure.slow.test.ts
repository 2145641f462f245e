import { Socket } from 'node:net';
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from 'pg';
import type { Limiter } from 'rate-limiter-kit';
import { postgresStore } from 'rate-limiter-kit/postgres';
import { PostgresServer } from '../../scripts/postgres-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import { afterTest, clientOn, limiterIn, newTable, poolOn } from './rig';

const TIMEOUT_MS = 250;
/** Allows for a busy machine. Each fault lasts until the test ends it. */
const LATEST_MS = 2000;

let server: PostgresServer;
beforeAll(async () => (server = await PostgresServer.start(['max_connections = 10'])));
afterAll(() => server.stop());
allowOutagesInSuite();

function open(options: object = {}, pool = poolOn(server.url), table = newTable()) {
  const store = postgresStore({ pool, table });
  return { pool, table, ...limiterIn(store, { storeTimeout: TIMEOUT_MS, ...options }) };
}

/** A limiter on a pool of its own, which waits for any lock. */
const observerOf = (table: string, options: object = {}) =>
  limiterIn(postgresStore({ pool: poolOn(server.url), table }), options).limiter;

const remaining = async (limiter: Limiter, key: string) => (await limiter.peek(key, { cost: 0 })).remaining;

async function connected(limiter: Limiter) {
  await until(async () => !(await limiter.consume('first', { cost: 0 })).degraded && limiter.stats().healthy);
}

function comesAtOnce(answer: Promise<unknown>) {
  const turned = new Promise((resolve) => setImmediate(resolve, false));
  return Promise.race([turned, answer.then(() => true)]);
}

type Rig = ReturnType<typeof open>;

/** Each starts a fault, and answers how to end it. */
const FAULTS: { name: string; cause: RegExp; start(rig: Rig): Promise<() => unknown> }[] = [
  {
    name: 'is down at start-up',
    cause: /ECONNREFUSED/,
    async start() {
      await server.kill();
      return () => server.restart();
    },
  },
  {
    name: 'is killed during a call',
    cause: /terminat|ECONNRE|EPIPE/,
    async start({ limiter, pool }) {
      await connected(limiter);
      const killed = new Promise((resolve) => pool.once('acquire', () => resolve(server.kill())));
      await Promise.all([limiter.consume('first'), killed]);
      return () => server.restart();
    },
  },
  {
    name: 'is frozen',
    cause: /did not answer within 250 ms/,
    async start({ limiter }) {
      await connected(limiter);
      server.freeze();
      afterTest(() => server.thaw());
      return () => server.thaw();
    },
  },
  {
    name: 'is out of connections',
    cause: /no connection left/,
    async start() {
      const clients: Client[] = [];
      for (let full = false; !full;) {
        const client = new Client({ connectionString: server.url });
        await client.connect().then(
          () => clients.push(client),
          () => (full = true),
        );
      }
      return () => Promise.all(clients.map((client) => client.end()));
    },
  },
  {
    name: "is behind a pool that the app's own queries fill",
    cause: /pool gave no connection/,
    async start({ pool }) {
      const clients = await Promise.all(Array.from({ length: 3 }, () => pool.connect()));
      return () => {
        expect(pool.waitingCount).toBe(1);
        clients.forEach((client) => client.release());
      };
    },
  },
];

test.each(FAULTS)('when the server $name, requests are answered in time until it is back', async (fault) => {
  const rig = open({ limit: 2 }, poolOn(server.url, { max: 3 }));
  const { limiter, events, messages } = rig;
  const end = await fault.start(rig);
  const others = ['allow', 'refuse'].map((onStoreError) =>
    open({ onStoreError }, poolOn(server.url), rig.table),
  );
  try {
    const admitted: boolean[] = [];
    for (let i = 0; i < 3; i++) {
      const startMs = performance.now();
      const { allowed, degraded } = await limiter.consume('ann');
      expect(performance.now() - startMs).toBeLessThan(LATEST_MS);
      expect(degraded).toBe(true);
      admitted.push(allowed);
    }
    expect(admitted).toEqual([true, true, false]);
    expect(await comesAtOnce(limiter.consume('ann'))).toBe(true);
    expect(messages.at(-1)).toMatch(fault.cause);
    await expect(limiter.reset('ann')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });

    // The other limiters have pools of their own.
    if (!fault.name.includes('pool')) {
      expect(await Promise.all(others.map((other) => other.limiter.consume('bob')))).toMatchObject([
        { allowed: true, degraded: true },
        { allowed: false, degraded: true },
      ]);
    }
  } finally {
    await end();
  }

  await until(() => limiter.stats().healthy);
  expect(events.slice(-2)).toEqual(['storeError', 'storeRecovered']);
  // None of the calls that were given up on was committed.
  expect(await remaining(observerOf(rig.table), 'ann')).toBe(5);
});

test('a commit that reaches the server after its call was given up on changes nothing', async () => {
  const proxy = await TcpProxy.start(server.port);
  afterTest(() => proxy.stop());
  const { limiter, pool, table } = open({}, poolOn(server.url.replace(`${server.port}`, `${proxy.port}`)));
  await connected(limiter);
  const observer = observerOf(table);
  await observer.consume('ann');

  // The rows are locked and read in good time, and only the write is held up.
  pool.once('acquire', (client) => client.once('drain', () => (proxy.latencyMs = 800)));
  expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
  await limiter.close();
  expect(proxy.latencyMs).toBe(800);

  // This waits for the row's lock, and so for the late commit.
  expect(await observer.consume('ann')).toMatchObject({ remaining: 3 });
});

test('a connection that the server ends as it opens is an outage, and does not end the process', async () => {
  // The server's greeting and its last message are then read together.
  const socket = new Socket().pause();
  const unread = [socket];
  const pool = poolOn(server.url, { application_name: 'ended', stream: () => unread.pop() ?? new Socket() });
  const { limiter, messages } = open({ storeTimeout: '20s' }, pool);
  const decision = limiter.consume('ann');

  const admin = await clientOn(server.url);
  const terminate = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'ended' AND state = 'idle'`;
  await until(async () => (await admin.query(terminate)).rowCount === 1);
  await until(async () => (await admin.query(terminate)).rowCount === 0);
  socket.resume();

  expect(await decision).toMatchObject({ degraded: true });
  expect(messages).toEqual([expect.stringMatching(/terminating connection/)]);
  await connected(limiter);
});

test('a process that stops reading a large reply soon loses its locks', async () => {
  const sockets: Socket[] = [];
  const pool = poolOn(server.url, { stream: () => sockets[sockets.push(new Socket()) - 1] });
  const { limiter, table } = open({ storeTimeout: '20s' }, pool);
  await Promise.all([limiter.consume('ann'), limiter.consume('big')]);
  // More than the sockets can buffer, so the server is left sending and never becomes idle.
  await pool.query(`UPDATE ${table} SET state = state || repeat(' ', 20000000) WHERE key LIKE '%big%'`);

  sockets[0]!.pause();
  const stuck = Promise.all([limiter.consume('ann'), limiter.consume('big')]);
  const admin = await clientOn(server.url);
  const sending = `SELECT FROM pg_stat_activity WHERE wait_event = 'ClientWrite'`;
  await until(async () => (await admin.query(sending)).rowCount === 1);

  const decision = await observerOf(table, { storeTimeout: '8s' }).consume('ann');
  sockets[0]!.resume();
  await stuck;
  expect(decision).toMatchObject({ degraded: false, remaining: 3 });
});

describe('with the default timeout', () => {
  const DEFAULTS = { storeTimeout: undefined };

  async function behindProxy(config: object = {}) {
    const proxy = await TcpProxy.start(server.port);
    afterTest(() => proxy.stop());
    return {
      proxy,
      ...open(DEFAULTS, poolOn(server.url.replace(`${server.port}`, `${proxy.port}`), config)),
    };
  }

  test('a new connection that takes longer than the silence is no outage', async () => {
    const { limiter, events } = open(DEFAULTS, poolOn(server.url, { onConnect: () => sleep(400) }));
    expect(await limiter.consume('ann')).toMatchObject({ degraded: false, remaining: 4 });
    expect(events).toEqual([]);
  });

  test('a pool that the app fills for two seconds is no outage', async () => {
    const { limiter, pool, events } = open({ ...DEFAULTS, limit: 100 }, poolOn(server.url, { max: 5 }));
    // The sweeper waits for the pool too.
    await limiter.consume('first');
    const queries = Array.from({ length: 5 }, () => pool.query('SELECT pg_sleep(2)'));
    const hundred = () => Promise.all(Array.from({ length: 100 }, () => limiter.consume('ann')));
    const decisions = [...(await hundred()), ...(await Promise.all(queries).then(hundred))];
    expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(100);
    expect(events).toEqual([]);
  });

  test('a slow deletion of expired rows fails no decision', async () => {
    const { limiter, pool, table, events } = open(DEFAULTS);
    await limiter.consume('ann');
    await pool.query(`
      CREATE FUNCTION slow() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN PERFORM pg_sleep(0.7); RETURN NULL; END';
      CREATE TRIGGER slow BEFORE DELETE ON ${table} EXECUTE FUNCTION slow()`);
    const admin = await clientOn(server.url);
    await until(
      async () => (await admin.query(`SELECT FROM pg_stat_activity WHERE wait_event = 'PgSleep'`)).rowCount,
    );
    expect(await limiter.consume('ann')).toMatchObject({ degraded: false, remaining: 3 });
    expect(events).toEqual([]);
  });

  test('an idle connection that has died unnoticed is replaced', async () => {
    const { limiter, proxy, events } = await behindProxy();
    await limiter.consume('ann');
    // The proxy closes the connection when the next call is already on its way.
    proxy.latencyMs = 20;
    const decision = limiter.consume('ann');
    await sleep(5);
    proxy.cut();
    proxy.heal();
    expect(await decision).toMatchObject({ degraded: false });
    expect(events).toEqual([]);
  });

  test.each(['free', 'locked'])(
    'a frozen server is noticed by its silence when the row is %s',
    async (row) => {
      const { limiter, table, messages } = open(DEFAULTS);
      await limiter.consume('ann');
      const admin = await clientOn(server.url);
      const waiting: Promise<unknown>[] = [];
      if (row === 'locked') {
        await (
          await clientOn(server.url)
        ).query(`BEGIN; SELECT FROM ${table} WHERE key LIKE '%ann%' FOR UPDATE`);
        waiting.push(limiter.consume('ann'));
        await until(async () => (await admin.query('SELECT FROM pg_locks WHERE NOT granted')).rowCount);
        await limiter.consume('bob');
      }
      server.freeze();
      afterTest(() => server.thaw());
      const startMs = performance.now();
      await Promise.all(waiting);
      for (let i = 0; i < 4; i++) expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
      expect(performance.now() - startMs).toBeLessThan(2900);
      expect(messages).toEqual([expect.stringMatching(/did not answer within 250 ms/)]);
    },
  );

  test('a connection attempt that is never answered does not keep the store from a server that is back', async () => {
    const mute = [new Socket().pause()];
    const socket = mute[0]!;
    const { limiter } = open(DEFAULTS, poolOn(server.url, { stream: () => mute.pop() ?? new Socket() }));
    afterTest(() => socket.resume());
    expect(await limiter.consume('ann')).toMatchObject({ degraded: true });
    await connected(limiter);
  });
});

test('a transaction that a crash undid is not taken for the later one that got its id', async () => {
  const rule = { algorithm: 'fixed-window', limit: 100, window: '1h', storeTimeout: '20s' };
  const { pool, table, limiter } = open(rule);
  let crashes = false;
  pool.on('connect', (client) => {
    const query = client.query.bind(client) as (config: { text: string }) => Promise<unknown>;
    const crashFirst = async (config: { text: string }) => {
      if (crashes && config.text.startsWith('UPDATE')) {
        crashes = false;
        await server.restart();
        const other = observerOf(table, rule);
        for (let i = 0; i < 3; i++) await other.consume('bob');
      }
      return query(config);
    };
    Object.assign(client, { query: crashFirst });
  });
  await limiter.consume('ann', { cost: 10 });
  crashes = true;
  expect(await limiter.consume('ann', { cost: 5 })).toMatchObject({ allowed: true, degraded: true });
  await limiter.close();
  expect(await remaining(observerOf(table, rule), 'ann')).toBe(85);
});
