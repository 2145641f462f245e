// What MySQL, MariaDB and MongoDB must each survive. contract.wide.test.ts has their lost commits.
import { sleep } from '../../packages/core/src/platform/platform';
import { afterTest, limiterIn, newTable } from '../sql/rig';
import { allDatabases, type Server } from '../support/databases';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { admitted, DEFAULTS, QUOTA } from './default-settings';

describe.each(allDatabases())('$name', (database) => {
  let server: Server;
  beforeAll(async () => void (server = await database.start()), 120_000);
  afterAll(() => server.stop());

  function connect(options?: { single: boolean }) {
    const client = database.connect(server.url, options);
    afterTest(() => client.close());
    return client;
  }

  /** An app that has admitted 10 of its 100. */
  async function start(options: object = DEFAULTS, client = connect()) {
    const table = newTable();
    const observer = limiterIn(connect().store(table), QUOTA).limiter;
    await admitted(observer, 10);
    const app = limiterIn(client.store(table), { ...QUOTA, ...options });
    await until(async () => !(await app.limiter.peek('ann')).degraded);
    app.events.length = app.messages.length = 0;
    const stored = (count: number) =>
      until(
        async () =>
          app.limiter.stats().healthy && (await observer.usage('ann').catch(() => []))[0]?.used === count,
      );
    return { ...app, stored };
  }

  test('10 requests, and 80 while it is frozen, are stored as 90', async () => {
    allowOutage();
    const { limiter, stored, events } = await start();
    server.freeze();
    expect(await admitted(limiter, 80).finally(() => server.thaw())).toBe(80);
    await stored(90);
    expect(await admitted(limiter, 90)).toBe(10);
    expect(events.slice(0, 2)).toEqual(['storeError', 'storeRecovered']);
  });

  test('a full pool is an outage that ends with it, and nothing is counted twice', async () => {
    allowOutage();
    const client = connect({ single: true });
    const { limiter, stored, messages } = await start({ storeTimeout: 300 }, client);
    const free = await client.occupy();
    for (let i = 0; i < 5; i++)
      expect(await limiter.consume('ann')).toMatchObject({ allowed: true, degraded: true });
    await free();
    await stored(15);
    if (database.kind === 'mysql') expect(messages[0]).toContain('all of them are in use');
  });

  test('sweepers beside live traffic delete what has expired, and cost no count', async () => {
    const table = newTable();
    const rules = [
      { name: 'brief', limit: 1e6, window: '50ms', algorithm: 'fixed-window' },
      { name: 'long', limit: 1e6, window: '1d' },
    ];
    const client = connect();
    const limiters = [0, 1, 2].map(() => limiterIn(connect().store(table), { rules }));
    const keys = Array.from({ length: 200 }, (_, i) => `key${i}`);
    const sent = keys.map(() => 0);
    await limiters[0].limiter.consume('first');
    const endMs = Date.now() + 2500;
    const send = async ({ limiter }: (typeof limiters)[0], app: number) => {
      // Each key rests for long enough that its brief row expires, and comes back while that is being deleted.
      for (let round = app * 7; Date.now() < endMs; round++, await sleep(10)) {
        const some = Array.from({ length: 10 }, (_, i) => (round * 10 + i) % keys.length);
        await Promise.all(some.map((i) => (sent[i]++, limiter.consume(keys[i]))));
      }
    };
    await Promise.all(limiters.map(send));
    const { limiter } = limiters[0];
    expect(await Promise.all(keys.map(async (key) => (await limiter.usage(key))[1].used))).toEqual(sent);
    const expiredBy = Date.now() + 100;
    await sleep(100);
    await limiter.block('last', '1h');
    await until(async () => (await client.rows(table)).every(({ expiresAt }) => expiresAt > expiredBy));
    expect(limiters.flatMap(({ events }) => events)).toEqual([]);
  });

  test('10 requests, and 30 after it was killed, are stored as 40 once it is back', async () => {
    allowOutage();
    const { limiter, stored } = await start();
    await server.kill();
    expect(await limiter.consume('ann', { cost: 30 })).toMatchObject({ allowed: true, degraded: true });
    await server.restart();
    await stored(40);
  }, 120_000);
});
