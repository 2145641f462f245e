import { Redis } from 'ioredis';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { LONGEST_STALE_MS } from '../../packages/monitor/src/dashboard/figures/fleet';
import { MOST_SILENT } from '../../packages/monitor/src/dashboard/figures/fleet/head';
import { FAILURES_BEFORE_WARNING } from '../../packages/monitor/src/dashboard/figures/fleet/reporter';
import { RedisServer } from '../../scripts/redis-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import { closeAll, documentsOf, HOUR_MS, member, START_MS, sightingsOf } from './rig';

allowOutagesInSuite();

const QUICK = { storeTimeout: '500ms' };
let server: RedisServer;
let proxy: TcpProxy;
let nowMs: number;
const clients: Redis[] = [];

beforeAll(async () => void (server = await RedisServer.start()));
afterAll(() => server.stop());
beforeEach(async () => {
  nowMs = START_MS;
  proxy = await TcpProxy.start(server.port);
  await (await connect(server.port)).flushall();
});
afterEach(async () => {
  await closeAll();
  jest.restoreAllMocks();
  for (const client of clients.splice(0)) client.disconnect();
  await proxy.stop();
});

async function connect(port: number, options: object = {}) {
  const client = new Redis(port, '127.0.0.1', { retryStrategy: () => 10, ...options }).on(
    'error',
    () => undefined,
  );
  clients.push(client);
  await until(() => client.status === 'ready');
  return client;
}

const storeAt = async (port: number, options?: object) =>
  redisStore({ client: await connect(port, options), clock: () => nowMs });

/** The store runs the next write, and its answer never comes. */
function loseNextAnswer(store: Awaited<ReturnType<typeof storeAt>>) {
  const documents = documentsOf(store);
  const write = documents.write.bind(documents);
  jest.spyOn(documents, 'write').mockImplementationOnce((...args) => {
    proxy.dropReplies = true;
    return write(...args).finally(() => proxy.cut());
  });
}

async function recover({ report, figures }: ReturnType<typeof member>) {
  proxy.heal();
  await until(async () => (await report(), figures.reporter.fault === undefined));
}

test('an outage of hours loses nothing, and the page knows what it is shown', async () => {
  const [cutOff, other] = [member(await storeAt(proxy.port), QUICK), member(await storeAt(server.port))];
  await other.send('bob', 2);
  await other.report();
  expect(await cutOff.total('24h')).toBe(2);
  proxy.cut();
  expect(await cutOff.figures.read('24h')).toMatchObject({
    coverage: { scope: 'stale', asOfMs: START_MS },
    traffic: { totals: { admitted: 2 } },
  });

  nowMs += LONGEST_STALE_MS + 1;
  for (let hour = 0; hour < 20; hour++) {
    nowMs += HOUR_MS;
    await cutOff.send('ann');
  }
  const [, snapshot, found] = await Promise.all([
    cutOff.report(),
    cutOff.figures.read('24h'),
    cutOff.figures.seen(),
  ]);
  expect(snapshot).toMatchObject({
    coverage: { scope: 'outage', notes: [expect.stringMatching(/cannot be read/)] },
    traffic: { totals: { degraded: 20 } },
  });
  expect([found.isWhole, found.sightings.length > 0]).toEqual([false, true]);

  await recover(cutOff);
  expect([await other.total('24h'), await other.total('5m')]).toEqual([22, 1]);
});

test.each([true, false])(
  'a write whose answer is lost counts once (sent again by the client: %p)',
  async (resends) => {
    const store = await storeAt(proxy.port, { autoResendUnfulfilledCommands: resends });
    const ann = member(store, QUICK);
    await ann.report();
    await ann.send('ann', 2);
    loseNextAnswer(store);
    await ann.report();
    const other = member(await storeAt(server.port));
    expect(await other.total()).toBe(2);
    await ann.send('ann');
    await recover(ann);
    expect(await other.total()).toBe(3);
  },
);

test('a write that can no longer be traced is not repeated, and the page is told', async () => {
  const store = await storeAt(proxy.port);
  const ann = member(store, QUICK);
  await ann.report();
  await ann.send('ann', 2);
  loseNextAnswer(store);
  await ann.report();
  nowMs += 60_000;
  const direct = await storeAt(server.port);
  for (let i = 0; i <= MOST_SILENT; i++) {
    const { send, limiter } = member(direct);
    await send('bob');
    await limiter.close();
  }
  await recover(ann);
  expect(await ann.total()).toBe(MOST_SILENT + 3);
  expect((await ann.figures.read('5m')).coverage.notes).toEqual([expect.stringMatching(/too low/)]);
});

test("a refusal for the store's sake names its client, and closing in the outage warns", async () => {
  const { send, limiter, figures, warnings } = member(await storeAt(proxy.port), {
    ...QUICK,
    onStoreError: 'refuse',
  });
  proxy.cut();
  await send('ann', 2);
  const [{ clients }] = await Promise.all([figures.read('5m'), limiter.close()]);
  expect(clients.refused.rows).toMatchObject([
    { key: 'ann', keyRule: 'default', rule: null, reason: 'store', count: 2 },
  ]);
  expect(warnings.map(({ code }) => code)).toContain('FLEET_FIGURES_LOST');
});

test('a user who may not write the figures is warned once', async () => {
  const admin = await connect(server.port);
  await admin.call('ACL', 'SETUSER', 'app', 'on', '>password', '+@all', '~rl:v1:{ann}*');
  const { send, report, warnings, total } = member(
    await storeAt(server.port, { username: 'app', password: 'password' }),
  );
  await send('ann');
  for (let i = 0; i < 2 * FAILURES_BEFORE_WARNING; i++) await report();
  expect(warnings).toEqual([{ code: 'FLEET_REPORT_FAILED', message: expect.stringMatching(/NOPERM/) }]);
  await admin.call('ACL', 'SETUSER', 'app', '~rl:*');
  await report();
  expect(await total()).toBe(1);
});

test.each([-30 * HOUR_MS, 3 * HOUR_MS])(
  "a clock that is %d ms off dates figures by the store's",
  async (offMs) => {
    const realNow = Date.now.bind(Date);
    jest.spyOn(Date, 'now').mockImplementation(() => realNow() + offMs);
    const client = await connect(server.port);
    const { send, report, figures, total } = member(redisStore({ client }));
    for (let i = 0; i < 2; i++) {
      await send('ann');
      await report();
    }
    expect([await total('5m'), await total('24h')]).toEqual([2, 2]);
    const clients = await sightingsOf(figures, 'ann');
    expect(Math.abs(clients[0]!.atMs - realNow())).toBeLessThan(HOUR_MS);
    for (const key of await client.keys('*')) expect(await client.pttl(key)).toBeGreaterThan(0);
  },
);

test('sums the regions, and names one that is out', async () => {
  const [near, far] = [await connect(server.port), await connect(proxy.port)];
  const region = (own: string, remote: string) =>
    member(
      multiRegionStore({
        local: redisStore({ client: near, prefix: own }),
        remotes: [redisStore({ client: far, prefix: remote })],
      }),
      QUICK,
    );
  const [east, west] = [region('east:', 'west:'), region('west:', 'east:')];
  await Promise.all([east.send('ann'), west.send('bob', 2)]);
  await Promise.all([east.report(), west.report()]);
  expect([await east.total(), (await west.figures.read('5m')).coverage.processes.length]).toEqual([3, 2]);
  proxy.cut();
  expect(await east.figures.read('5m')).toMatchObject({
    coverage: { scope: 'fleet', notes: [expect.stringContaining('remotes[0]')] },
    traffic: { totals: { admitted: 1 } },
  });
  proxy.heal();
});
