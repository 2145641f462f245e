// What the dashboard's figures cost: time per request, and the fleet's traffic and storage on Redis.
// Run with: npm run bench:fleet
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { createLimiter, type Limiter, type Rule, type Store } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { adminOf } from '../packages/limiter/src/admin/admin';
import { watchFigures } from '../packages/monitor/src/dashboard/figures';
import type { Fleet } from '../packages/monitor/src/dashboard/figures/fleet';
import { decodeHead } from '../packages/monitor/src/dashboard/figures/fleet/head';
import { RedisServer } from '../scripts/redis-server';

const RULES: Rule<unknown>[] = [
  { name: 'burst', limit: 100, window: '1s', key: 'attr:user' },
  { name: 'hourly', limit: 100_000, window: '1h', key: 'attr:user' },
];
const WORKLOADS = { '50 clients': 50, 'unique keys': Infinity };
let requests = 0;

function subject(clients: number): { attrs: { user: string; name: string } } {
  const id = requests++ % clients;
  return { attrs: { user: `user-${id}`, name: `Customer ${id}` } };
}

function member(store: Store): { limiter: Limiter<unknown>; fleet: Fleet } {
  const limiter = createLimiter<unknown>({ rules: RULES, store, storeTimeout: '10s' });
  return { limiter, fleet: watchFigures(adminOf(limiter), { fleet: true, label: 'attr:name' }) as Fleet };
}

function nanosecondsPerRequest(clients: number, watched: boolean): number {
  const limiter = createLimiter<unknown>({ rules: RULES });
  if (watched) watchFigures(adminOf(limiter), { label: 'attr:name' });
  const rounds = Array.from({ length: 5 }, () => {
    const start = process.cpuUsage();
    for (let i = 0; i < 200_000; i++) limiter.consumeSync(subject(clients));
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 200;
  });
  void limiter.close();
  return Math.round(rounds.sort((a, b) => a - b)[2]!);
}

/** Kilobytes into and out of Redis. */
async function trafficOf(client: Redis, work: () => Promise<unknown>): Promise<number> {
  const total = async (): Promise<number> => {
    const counts = (await client.info('stats')).matchAll(/total_net_(?:in|out)put_bytes:(\d+)/g);
    return [...counts].reduce((sum, [, bytes]) => sum + Number(bytes), 0);
  };
  const [first, before] = [await total(), await total()];
  await work();
  return Math.round(((await total()) - before - (before - first)) / 1000);
}

/** Fills every slice of a day, on an injected clock. */
async function afterADay(client: Redis, clients: number): Promise<object> {
  await client.flushall();
  const endMs = Date.UTC(2030, 0, 2);
  let nowMs = endMs - 26 * 3_600_000;
  const { limiter, fleet } = member(redisStore({ client, clock: () => nowMs }));
  const send = (): Promise<unknown> =>
    Promise.all(Array.from({ length: 1000 }, () => limiter.consume(subject(clients))));
  while (nowMs < endMs) {
    nowMs += endMs - nowMs > 7_200_000 ? 1_800_000 : endMs - nowMs > 600_000 ? 100_000 : 10_000;
    await send();
    await fleet.reporter.report();
  }
  await send();
  const reportKB = await trafficOf(client, () => fleet.reporter.report());
  await limiter.close();
  await fleet.read('24h');
  const refreshKB = await trafficOf(client, () => fleet.read('24h'));
  // Redis expires keys by its own clock, so it still holds the slices that the head has let go.
  const head = (await client.get((await client.keys('*{%fleet}*head'))[0]!))!;
  const listed = decodeHead(head)!.slices.map(({ kind, startMs }) => `${kind}%3A${startMs}`);
  const keys = (await client.keys('*{%fleet}*')).filter(
    (key) => !/%3A\d+$/.test(key) || listed.some((end) => key.endsWith(end)),
  );
  const sizes = await Promise.all(keys.map((key) => client.strlen(key)));
  return {
    reportKB,
    refreshKB,
    documents: keys.length,
    storedKB: Math.round(sizes.reduce((a, b) => a + b) / 1000),
  };
}

/** They have a connection each, but share this process, so they collide more often than separate ones would. */
async function hundredLimiters(client: Redis): Promise<object> {
  await client.flushall();
  const connections = Array.from({ length: 100 }, () => client.duplicate());
  const members = [];
  for (const each of connections) {
    members.push(member(redisStore({ client: each })));
    await sleep(50);
  }
  let sent = 0;
  for (let second = 0; second < 20; second++) {
    await Promise.all([sleep(1000), ...members.map(({ limiter }) => (sent++, limiter.consume(subject(50))))]);
  }
  const { fleet } = members[0]!;
  const reporting = (await fleet.read('5m')).coverage.processes.length;
  const idleKBPerSecond = Math.round((await trafficOf(client, () => sleep(10_000))) / 10);
  const startMs = performance.now();
  await Promise.all(
    members.map(async ({ limiter }) => (sent++, await limiter.consume(subject(50)), limiter.close())),
  );
  const closeMs = Math.round(performance.now() - startMs);
  const { admitted, refused } = (await fleet.read('5m')).traffic.totals;
  const refreshKB = await trafficOf(client, () => fleet.read('5m'));
  for (const each of connections) each.disconnect();
  return { reporting, sent, counted: admitted + refused, idleKBPerSecond, refreshKB, closeMs };
}

async function measure(): Promise<void> {
  const server = await RedisServer.start();
  const client = new Redis(server.port, '127.0.0.1');
  try {
    for (const [name, clients] of Object.entries(WORKLOADS)) {
      const [plainNs, watchedNs] = [false, true].map((watched) => nanosecondsPerRequest(clients, watched));
      console.log(name, { plainNs, watchedNs, ...(await afterADay(client, clients)) });
    }
    console.log('100 limiters', await hundredLimiters(client));
  } finally {
    client.disconnect();
    await server.stop();
  }
}

void measure();
