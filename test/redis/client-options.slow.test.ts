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
import { standaloneClients } from './client-kinds';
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

async function keysOn(server: RedisServer, pattern: string, db = 0) {
  return adopt(new Redis(server.port, host, { db })).keys(pattern);
}

/** An address that leads new connections to `target`, and leaves the open ones alone. */
async function startAddress(target: RedisServer) {
  const listener = createServer((socket) => {
    address.open++;
    pipeline(socket, connect(address.target.port, host), socket, ignore);
    socket.once('close', () => address.open--);
  });
  await once(listener.listen(0, host), 'listening');
  closers.push(() => listener.close());
  const address = { target, open: 0, port: (listener.address() as AddressInfo).port };
  return address;
}

/** Charges a key of its own through each client, and waits until the replica has all the charges. */
async function chargedThrough(clients: Redis[], replica: RedisServer, options = {}) {
  const apps = clients.map((client, i) => ({ key: `user${i}`, ...limiterOn(client, options) }));
  for (const { limiter, key } of apps) {
    await until(async () => !(await limiter.peek(key)).degraded);
    expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 4 });
  }
  await until(async () => (await keysOn(replica, '*:sliding-window:default')).length === apps.length);
  return apps;
}

async function expectCountToGoOn({ limiter, key }: Awaited<ReturnType<typeof chargedThrough>>[number]) {
  await until(async () => limiter.stats().healthy && !(await limiter.peek(key)).degraded);
  expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 3 });
}

test.each(['demoted', 'frozen'])(
  'every client follows an address that moves from a %s primary',
  async (fate) => {
    allowOutage();
    const { primary, replica } = await startPair();
    const address = await startAddress(primary);
    const opened = await Promise.all(Object.values(standaloneClients).map((open) => open(address.port)));
    const apps = await chargedThrough(
      opened.map(({ client }) => client as Redis),
      replica,
    );

    await command(replica, 'REPLICAOF', 'NO', 'ONE');
    if (fate === 'frozen') primary.freeze();
    else await command(primary, 'REPLICAOF', host, replica.port);
    address.target = replica;
    for (const { limiter } of apps) expect((await limiter.consume('other')).degraded).toBe(true);
    await Promise.all(apps.map(expectCountToGoOn));
    primary.thaw();
    await until(() => address.open === 2 * apps.length);

    // A duplicate goes with the limiter, or with the user's client if only that is closed.
    await Promise.all([apps[0].limiter.close(), apps[2].limiter.close()]);
    await until(() => address.open === 2 * apps.length - 2);
    await Promise.all(opened.map(({ close }) => close()));
    await until(() => address.open === 0);
  },
);

test.each([Redis, Redis5 as unknown as typeof Redis])(
  'a duplicate uses the database that SELECT chose',
  async (Client) => {
    allowOutage();
    const [primary, next] = [await startServer(), await startServer()];
    const address = await startAddress(primary);
    const client = adopt(new Client(address.port, host));
    await client.select(3);
    const { limiter } = limiterOn(client, PATIENT);
    await command(primary, 'REPLICAOF', host, next.port);
    address.target = next;
    await limiter.consume('a');
    await until(async () => (await keysOn(next, '*:sliding-window:default', 3)).length === 1);
  },
);

test('every client leaves a frozen primary that Sentinel has replaced', async () => {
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
  const open = (Client = Redis) => adopt(new Client({ name: 'main', sentinels }));
  const clients = [open(), open(Redis5 as never)];
  const nodeRedisClients: { destroy(): Promise<void> }[] = [];
  for (const create of [createSentinel, createSentinel5 as unknown as typeof createSentinel]) {
    const client = await create({ name: 'main', sentinelRootNodes: sentinels }).on('error', ignore).connect();
    nodeRedisClients.push(client);
    clients.push(client as never);
  }
  try {
    const apps = await chargedThrough(clients, replica);

    primary.freeze();
    // This one is stuck in its handshake.
    const late = limiterOn(open()).limiter;
    await late.peek('a');
    await until(async () => (await ask('GET-MASTER-ADDR-BY-NAME')).endsWith(`,${replica.port}`));
    await Promise.all(apps.map(expectCountToGoOn));
    await until(async () => !(await late.peek('a')).degraded);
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
