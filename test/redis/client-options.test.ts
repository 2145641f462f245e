import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';
import { Cluster, Redis } from 'ioredis';
import { Cluster as Cluster5, Redis as Redis5 } from 'ioredis5';
import { createClient, createSentinel } from 'redis';
import { createSentinel as createSentinel5 } from 'redis5';
import { Certificate } from '../../scripts/certificate';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import type { RedisServer } from '../../scripts/redis-server';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { recommendedClient } from './clients-page';
import { adopt, limiterOn, PATIENT, startServer } from './failure-rig';

const host = '127.0.0.1';
const ignore = () => undefined;
const closers: (() => unknown)[] = [];
afterEach(async () => {
  for (const close of closers.splice(0).reverse()) await close();
});

async function startPair() {
  const primary = await startServer(['repl-diskless-sync-delay 0']);
  const replica = await startServer([`replicaof ${host} ${primary.port}`]);
  await until(async () =>
    /master_link_status:up/.test(String(await command(replica, 'INFO', 'replication'))),
  );
  return { primary, replica };
}

/** Charges a key of its own through each client, and waits until the replica has all the charges. */
async function chargedThrough(clients: Redis[], replica: RedisServer, storeTimeout: string) {
  const apps = clients.map((client, i) => ({ key: `user${i}`, ...limiterOn(client, { storeTimeout }) }));
  for (const { limiter, key } of apps) {
    await until(async () => !(await limiter.peek(key)).degraded);
    expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 4 });
  }
  await until(async () => ((await command(replica, 'KEYS', '*:default')) as string[]).length === apps.length);
  return apps;
}

async function expectCountToGoOn({ limiter, key }: Awaited<ReturnType<typeof chargedThrough>>[number]) {
  await until(async () => limiter.stats().healthy && !(await limiter.peek(key)).degraded);
  expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 3 });
}

test('with reconnectOnError, ioredis follows an address that moves to another server', async () => {
  allowOutage();
  const { primary, replica } = await startPair();
  let target = primary;
  const address = createServer((socket) => pipeline(socket, connect(target.port, host), socket, ignore));
  await once(address.listen(0, host), 'listening');
  closers.push(() => address.close());
  const url = `redis://${host}:${(address.address() as AddressInfo).port}`;
  const clients = await Promise.all(
    [Redis, Redis5].map((Client) => recommendedClient('READONLY', { Redis: Client, url })),
  );
  const [plain, ...recommended] = await chargedThrough(
    [new Redis(url), ...clients].map(adopt),
    replica,
    '5s',
  );

  await command(replica, 'REPLICAOF', 'NO', 'ONE');
  await command(primary, 'REPLICAOF', host, replica.port);
  target = replica;
  for (const { limiter } of [plain, ...recommended])
    expect((await limiter.consume('other')).degraded).toBe(true);
  for (const app of recommended) await expectCountToGoOn(app);
  expect((await plain.limiter.consume('other')).degraded).toBe(true);
});

test('ioredis with failoverDetector, and node-redis, leave a frozen primary that Sentinel has replaced', async () => {
  allowOutage();
  const { primary, replica } = await startPair();
  const watch = [
    `sentinel monitor main ${host} ${primary.port} 1`,
    'sentinel down-after-milliseconds main 1000',
  ];
  const sentinel = await startServer([...watch, 'sentinel failover-timeout main 3000'], { sentinel: true });
  const ask = async (word: string) => String(await command(sentinel, 'SENTINEL', word, 'main'));
  await until(async () => (await ask('REPLICAS')).includes('master-link-status,ok'));
  const sentinels = [{ host, port: sentinel.port }];
  const clients = [adopt(new Redis({ name: 'main', sentinels }))];
  for (const Client of [Redis, Redis5])
    clients.push(adopt(await recommendedClient('failoverDetector', { Redis: Client, sentinels })));
  const nodeRedisClients: { destroy(): Promise<void> }[] = [];
  for (const create of [createSentinel, createSentinel5 as unknown as typeof createSentinel]) {
    const client = await create({ name: 'main', sentinelRootNodes: sentinels }).on('error', ignore).connect();
    nodeRedisClients.push(client);
    clients.push(client as never);
  }
  try {
    const [plain, ...recommended] = await chargedThrough(clients, replica, '600ms');

    primary.freeze();
    await until(async () => (await ask('GET-MASTER-ADDR-BY-NAME')).endsWith(`,${replica.port}`));
    await Promise.all(recommended.map(expectCountToGoOn));
    expect((await plain.limiter.consume('other')).degraded).toBe(true);
  } finally {
    // These go on looking for a Sentinel if it stops before they do.
    await primary.kill();
    await Promise.all(nodeRedisClients.map((client) => client.destroy()));
  }
});

test('ioredis reaches a TLS Cluster whose certificate names a host, but not with its defaults', async () => {
  const certificate = new Certificate();
  closers.push(() => certificate.remove());
  const cluster = await RedisCluster.start({ certificate });
  closers.push(() => cluster.stop());
  const seed = { host: 'localhost', port: cluster.servers[0].port };
  const ca = readFileSync(certificate.path);
  let remaining = 5;
  async function expectEveryNodeToCount(client: Redis) {
    const { limiter } = limiterOn(adopt(client), PATIENT);
    remaining--;
    for (const key of ['a', 'b', 'c']) expect(await limiter.consume(key)).toMatchObject({ remaining });
  }

  const tls = { ca, servername: seed.host };
  await expectEveryNodeToCount(
    new Cluster([seed], { dnsLookup: (name, done) => done(null, name), redisOptions: { tls } }) as never,
  );
  await cluster.announce('hostname');
  for (const Client of [Cluster, Cluster5])
    await expectEveryNodeToCount(await recommendedClient('dnsLookup', { Cluster: Client, ...seed, ca }));
  const plain = new Cluster([seed], { redisOptions: { tls: { ca } }, clusterRetryStrategy: null });
  await expect(plain.on('error', ignore).ping()).rejects.toThrow();
});

test('node-redis, with a listener for its errors, counts again after a restart', async () => {
  allowOutage();
  const server = await startServer();
  const log = { warn: jest.fn() };
  const client = await recommendedClient('createClient', {
    createClient,
    url: `redis://${host}:${server.port}`,
    log,
  });
  closers.push(() => client.destroy());
  const { limiter } = limiterOn(client, PATIENT);
  await server.restart();
  await until(() => log.warn.mock.calls.length > 0 && client.isReady);
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 4 });
});
