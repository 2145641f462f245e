// Default client options and default limiter settings. A degraded decision fails a test that allows no outage.
import { performance } from 'node:perf_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { Cluster, Redis } from 'ioredis';
import { createClient, createSentinel } from 'redis';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { standaloneClients } from './client-kinds';
import { adopt, afterTest, clientOf, limiterOn, readyClientOf, startProxy, startServer } from './failure-rig';

const host = '127.0.0.1';

/** One request in each of six new clients and stores, under a quota of 3. */
async function coldStarts(open: () => Parameters<typeof limiterOn>[0], options = {}) {
  const allowed: boolean[] = [];
  while (allowed.length < 6) {
    const { limiter } = limiterOn(open(), { name: 'quota', limit: 3, ...options });
    allowed.push((await limiter.consume('ann')).allowed);
  }
  return allowed;
}
const THREE_OF_SIX = [true, true, true, false, false, false];

function connectingNodeRedis(port: number) {
  const client = createClient({ socket: { host, port } });
  afterTest(() => client.destroy());
  void client.connect();
  return client;
}

test.each([
  ['ioredis', (port: number) => clientOf({ port }), {}],
  [
    'lazyConnect and overrides',
    (port) => adopt(new Redis(port, host, { lazyConnect: true })),
    { overrides: true },
  ],
  ['node-redis', connectingNodeRedis, {}],
])('six cold starts 70 ms from Redis admit three: %s', async (_, open, options) => {
  const proxy = await startProxy(await startServer());
  proxy.latencyMs = 35;
  expect(await coldStarts(() => open(proxy.port), options)).toEqual(THREE_OF_SIX);
});

test('so do six on a Cluster, whose connection to a node is slow to open', async () => {
  const cluster = await RedisCluster.start();
  afterTest(() => cluster.stop());
  const natMap = {};
  for (const { port } of cluster.servers) {
    const proxy = await TcpProxy.start(port);
    afterTest(() => proxy.stop());
    proxy.latencyMs = 60;
    natMap[`${host}:${port}`] = { host, port: proxy.port };
  }
  const open = () => adopt(new Cluster([{ host, port: cluster.servers[0].port }], { natMap }) as never);
  expect(await coldStarts(open)).toEqual(THREE_OF_SIX);
});

test.each(Object.entries(standaloneClients))('%s: a dropped connection is waited for', async (_, open) => {
  const server = await startServer();
  const proxy = await startProxy(server);
  const { client, close } = await open(proxy.port);
  afterTest(close);
  const { limiter } = limiterOn(client);
  await limiter.consume('a');
  proxy.latencyMs = 70;
  await command(server, 'CLIENT', 'KILL', 'TYPE', 'normal');
  // The first is written to the dead connection, and the second comes while the client connects again.
  const first = limiter.consume('a');
  await sleep(100);
  await Promise.all([first, limiter.consume('a')]);
  expect(await limiter.consume('a')).toMatchObject({ remaining: 1 });
});

test('node-redis under Sentinel: a dropped connection is waited for', async () => {
  const server = await startServer();
  const { port } = await startServer([`sentinel monitor main ${host} ${server.port} 1`], { sentinel: true });
  const client = await createSentinel({ name: 'main', sentinelRootNodes: [{ host, port }] }).connect();
  afterTest(() => client.destroy());
  const { limiter } = limiterOn(client);
  await limiter.consume('a');
  const admin = await readyClientOf(server);
  await admin.multi().call('CLIENT', 'KILL', 'TYPE', 'normal').call('CLIENT', 'PAUSE', 600).exec();
  expect(await limiter.consume('a')).toMatchObject({ remaining: 3 });
});

test('a Redis that slows to 400 ms, and keeps answering, decides every request once', async () => {
  const proxy = await startProxy(await startServer());
  const { limiter } = limiterOn(await readyClientOf(proxy), { limit: 100 });
  await limiter.consume('a');
  const answers: Promise<unknown>[] = [];
  for (let i = 0; i < 70; i++, await sleep(20)) {
    proxy.latencyMs = Math.min(200, i * 10);
    answers.push(limiter.consume('a'));
  }
  await Promise.all(answers);
  expect(await limiter.consume('a')).toMatchObject({ remaining: 28 });
});

test('a server that never finishes the handshake holds up only the first request for long', async () => {
  allowOutage();
  const server = await startServer();
  server.freeze();
  const { limiter, errors } = limiterOn(clientOf(server));
  await limiter.consume('a');
  expect(errors[0].message).toBe('Redis did not answer within 3000 ms.');
  const startMs = performance.now();
  for (let i = 0; i < 10; i++) await limiter.consume('a');
  expect(performance.now() - startMs).toBeLessThan(3000);
  server.thaw();
  await until(() => limiter.stats().healthy);
});

test('an explicit storeTimeout also bounds the wait for a connection', async () => {
  allowOutage();
  const server = await startServer();
  server.freeze();
  const { limiter, errors } = limiterOn(clientOf(server), { storeTimeout: 50 });
  expect(await limiter.consume('a')).toMatchObject({ degraded: true });
  expect(errors[0].message).toBe('Redis did not answer within 50 ms.');
});
