import { setTimeout as sleep } from 'node:timers/promises';
import calculateSlot from 'cluster-key-slot';
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import type { RedisServer } from '../../scripts/redis-server';
import { until } from '../support/until';
import {
  CLIENT_NAMES,
  type ClientName,
  type ClientOptions,
  clusterClients,
  printOtherWarnings,
} from './client-kinds';
import { attrOn, keyOn, userAndTeam } from './cluster-keys';
import { allowOutagesInSuite } from '../support/outages';

allowOutagesInSuite();

// Each outage takes seconds, so all the clients go through it together.

const RULES: Rule[] = [{ name: 'api', limit: 100, window: '1h' }];
const CLIENTS: [ClientName, ClientOptions?][] = [
  ...CLIENT_NAMES.map((name): [ClientName] => [name]),
  ['ioredis 6', { enableAutoPipelining: true, enableOfflineQueue: false }],
  ['ioredis 5', { enableAutoPipelining: true, enableOfflineQueue: false }],
];
const OUTAGE = ['storeError', 'storeRecovered'];

interface App {
  name: string;
  limiter: Limiter;
  events: string[];
}

let cluster: RedisCluster;
let spare: RedisCluster;
let made = 0;
const closers: (() => unknown)[] = [];

beforeAll(async () => {
  [cluster, spare] = await Promise.all([RedisCluster.start(), RedisCluster.start({ replicas: 1 })]);
});
afterEach(async () => {
  for (const server of cluster.servers) server.thaw();
  for (const close of closers.splice(0)) await close();
});
afterAll(() => Promise.all([cluster.stop(), spare.stop()]));

function startApps(
  { servers }: RedisCluster,
  rules = RULES,
  options: { storeTimeout?: string } = { storeTimeout: '600ms' },
  clients = CLIENTS,
): Promise<App[]> {
  return Promise.all(
    clients.map(async ([name, clientOptions]) => {
      const { client, close } = await clusterClients[name](servers[0]!.port, clientOptions);
      const limiter = createLimiter({
        rules,
        store: redisStore({ client, prefix: `test${made++}:` }),
        ...options,
      });
      closers.push(() => limiter.close(), close);
      limiter.on('warning', printOtherWarnings);
      const events: string[] = [];
      limiter.on('storeError', () => events.push('storeError'));
      limiter.on('storeRecovered', () => events.push('storeRecovered'));
      // Connects to every node and loads the script, however busy the machine is.
      for (const primary of [0, 1, 2]) while ((await limiter.peek(keyOn(primary))).degraded) await sleep(20);
      await until(() => limiter.stats().healthy);
      events.length = 0;
      return { name: `${name} ${JSON.stringify(clientOptions ?? {})}`, limiter, events };
    }),
  );
}

async function inEach(apps: App[], step: (app: App) => Promise<unknown>): Promise<void> {
  const results = await Promise.allSettled(apps.map(step));
  const failures = results.flatMap((result, i) =>
    result.status === 'rejected' ? [`${apps[i]!.name}: ${result.reason}`] : [],
  );
  if (failures.length > 0) throw new Error(failures.join('\n'));
}

/** Requests for all three shards, in one turn, of which only those for `dead` may be degraded. */
async function expectOnlyDegraded({ limiter }: App, dead: number): Promise<void> {
  const primaries = [0, 1, 2, 0, 1, 2, 0, 1, 2];
  const decisions = await Promise.all(primaries.map((primary) => limiter.consume(keyOn(primary))));
  expect(decisions).toMatchObject(
    primaries.map((primary) => ({ allowed: true, degraded: primary === dead })),
  );
}

async function expectRecovery(app: App): Promise<void> {
  await until(() => app.limiter.stats().healthy);
  await expectOnlyDegraded(app, -1);
  expect(app.events).toEqual(OUTAGE);
}

test('a Cluster in another region gets its usage once, and a frozen node holds up only its own keys', async () => {
  const [here, there] = await Promise.all(
    [spare, cluster].map(({ servers }) => clusterClients['ioredis 6'](servers[1]!.port)),
  );
  const [local, remote] = [here!, there!].map(({ client }) => redisStore({ client, prefix: 'regions:' }));
  const store = multiRegionStore({ local: local!, remotes: [remote!], syncInterval: 5 });
  const [near, far] = [store, remote].map((each) =>
    createLimiter({ rules: RULES, store: each, storeTimeout: '5s' }),
  );
  closers.push(() => Promise.all([near!.close(), far!.close()]), here!.close, there!.close);
  const [frozen, healthy] = [keyOn(0), keyOn(2)];
  const remaining = async (key: string) => (await far!.peek(key, { cost: 0 })).remaining;
  let [lagMs, warned] = [NaN, false];
  near!.on('regionSync', (sync) => (lagMs = sync.lagMs));
  near!.on('warning', () => (warned = true));
  far!.on('storeError', () => undefined);
  await remaining(frozen);

  cluster.servers[0]!.freeze();
  for (const key of [frozen, healthy]) await near!.consume(key, { cost: 7 });
  await until(() => warned);
  expect(await remaining(healthy)).toBe(93);
  cluster.servers[0]!.thaw();
  await until(() => lagMs === 0 && far!.stats().healthy);
  expect(await remaining(frozen)).toBe(93);
});

test.each([
  ['frozen', (server: RedisServer) => server.freeze(), (server: RedisServer) => server.thaw(), 98],
  ['killed', (server: RedisServer) => server.kill(), (server: RedisServer) => server.restart(), 99],
])('a %s shard degrades no other, and counts again once it is back', async (_, stop, resume, remaining) => {
  const apps = await startApps(
    cluster,
    RULES.map((rule) => ({ ...rule, onStoreError: 'fallback' })),
  );
  const key = keyOn(1);
  await inEach(apps, ({ limiter }) => limiter.consume(key));

  await stop(cluster.servers[1]!);
  await inEach(apps, async (app) => {
    await Promise.all([app.limiter.consume(key), expectOnlyDegraded(app, 1)]);
    await expectOnlyDegraded(app, 1);
    expect(app.events).toEqual(['storeError']);
  });

  await resume(cluster.servers[1]!);
  await inEach(apps, async (app) => {
    await expectRecovery(app);
    // The request that the fallback answered is not charged afterwards.
    expect(await app.limiter.consume(key)).toMatchObject({ degraded: false, remaining });
  });
});

test.each([
  ['sliding-window', { limit: 1 }],
  ['leaky-bucket', { algorithm: 'leaky-bucket', limit: 1, queue: 0 }],
] as const)("the fallback never overrules a healthy shard's no, from a %s rule", async (_, perUser) => {
  const apps = await startApps(cluster, userAndTeam(perUser, {}));
  const attrs = {
    user: await attrOn(apps[0]!.limiter, 'user', 0),
    team: await attrOn(apps[0]!.limiter, 'team', 1),
  };
  await inEach(apps, ({ limiter }) => limiter.consume({ attrs }));

  cluster.servers[1]!.freeze();
  await inEach(apps, async ({ limiter }) => {
    // Before the breaker opens, and after.
    for (let round = 0; round < 2; round++) {
      const decisions = await Promise.all([attrs, attrs, attrs].map(() => limiter.consume({ attrs })));
      expect(decisions).toMatchObject(Array(3).fill({ allowed: false, rule: 'user' }));
    }
  });
});

test('by default, a dropped connection to a node is waited for', async () => {
  const apps = await startApps(cluster, RULES, {});
  const [server, key] = [cluster.servers[1]!, keyOn(1)];
  await inEach(apps, ({ limiter }) => limiter.consume(key));
  await command(server, 'CLIENT', 'KILL', 'TYPE', 'normal');
  await sleep(100);
  await inEach(apps, async ({ limiter }) =>
    expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 98 }),
  );
});

test('a slot migration keeps its counts, and is no outage', async () => {
  const apps = await startApps(cluster, RULES, { storeTimeout: '5s' });
  const [source, target] = cluster.servers as [RedisServer, RedisServer];
  const key = keyOn(0);
  const slot = calculateSlot(key);
  const [sourceId, targetId] = (await Promise.all(
    [source, target].map((server) => command(server, 'CLUSTER', 'MYID')),
  )) as [string, string];
  const expectRemaining = (remaining: number) =>
    inEach(apps, async ({ limiter }) => {
      const decisions = await Promise.all([key, keyOn(0)].map((each) => limiter.consume(each)));
      expect(decisions).toMatchObject([
        { degraded: false, remaining },
        { degraded: false, remaining: 99 },
      ]);
    });
  await expectRemaining(99);

  await command(target, 'CLUSTER', 'SETSLOT', slot, 'IMPORTING', sourceId);
  await command(source, 'CLUSTER', 'SETSLOT', slot, 'MIGRATING', targetId);
  const migrate = async () => {
    await sleep(50);
    const keys = (await command(source, 'CLUSTER', 'GETKEYSINSLOT', slot, 1000)) as string[];
    await command(source, 'MIGRATE', '127.0.0.1', target.port, '', 0, 5000, 'KEYS', ...keys);
    await sleep(50);
    for (const server of [target, source])
      await command(server, 'CLUSTER', 'SETSLOT', slot, 'NODE', targetId);
  };
  await Promise.all([expectRemaining(98), migrate()]);
  await expectRemaining(97);
  expect(apps.flatMap(({ events }) => events)).toEqual([]);
});

test.each([
  ['killed', 1, (server: RedisServer) => server.kill()],
  ['frozen', 2, (server: RedisServer) => server.freeze()],
])('counting goes on at the replica of a %s primary', async (_, index, stop) => {
  const [primary, replica] = [spare.servers[index]!, spare.servers[index + 3]!];
  // node-redis 4 cannot be made to look for the replica, and gets a warning at start-up.
  const clients = CLIENTS.filter(([name]) => name !== 'node-redis 4');
  const apps = await startApps(spare, RULES, undefined, clients);
  const key = keyOn(index);
  await inEach(apps, ({ limiter }) => limiter.consume(key));
  while (((await command(replica, 'KEYS', `*{${key}}:sliding*`)) as string[]).length < apps.length)
    await sleep(10);

  await stop(primary);
  await inEach(apps, (app) => expectOnlyDegraded(app, index));
  await command(replica, 'CLUSTER', 'FAILOVER', 'TAKEOVER');
  await inEach(apps, async (app) => {
    await expectRecovery(app);
    expect(await app.limiter.consume(key)).toMatchObject({ degraded: false, remaining: 98 });
  });
});
