import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { Redis } from 'ioredis';
import { RedisServer } from '../../scripts/redis-server';
import { TcpProxy } from '../../scripts/tcp-proxy';
import { until } from '../support/until';

export const servers: RedisServer[] = [];
const cleanUps: (() => unknown)[] = [];
let worlds = 0;

beforeAll(async () => {
  servers.push(...(await Promise.all([0, 1, 2].map(() => RedisServer.start()))));
});
afterEach(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});
afterAll(() => Promise.all(servers.map((server) => server.stop())));

async function connect({ port }: { port: number }) {
  const client = new Redis(port, '127.0.0.1', { retryStrategy: () => 10 }).on('error', () => undefined);
  cleanUps.push(() => client.disconnect());
  await client.ping();
  return client;
}

export interface Region {
  limiter: Limiter;
  client: Redis;
  /** The way into this region from the others. */
  link: TcpProxy;
  warnings: string[];
  /** By the place in `remotes`. */
  lagMs: number[];
  dropped: number[];
}

/** Three regions on one clock, which starts at noon. */
export async function world(rules: Rule[], syncInterval: number | string = 5, options: object = {}) {
  const prefix = `world${worlds++}:`;
  const time = { nowMs: Date.UTC(2026, 0, 1, 12) };
  const clock = () => time.nowMs;
  const links = await Promise.all(servers.map(({ port }) => TcpProxy.start(port)));
  cleanUps.push(...links.map((link) => () => link.stop()));

  const regions = await Promise.all(
    servers.map(async (server, own): Promise<Region> => {
      const clients = await Promise.all([server, ...links.filter((_, i) => i !== own)].map(connect));
      const [local, ...remotes] = clients.map((client) => redisStore({ client, prefix, clock }));
      const store = multiRegionStore({ local: local!, remotes, syncInterval });
      const limiter = createLimiter({ rules, store, storeTimeout: '20s', ...options });
      const region = { limiter, client: clients[0]!, link: links[own]!, lagMs: [0, 0], dropped: [0, 0] };
      const warnings: string[] = [];
      limiter.on('warning', ({ code }) => warnings.push(code));
      limiter.on('regionSync', ({ remote, lagMs, dropped }) => {
        region.lagMs[remote] = lagMs;
        region.dropped[remote]! += dropped;
      });
      return { ...region, warnings };
    }),
  );
  cleanUps.push(() => Promise.all(regions.map(({ limiter }) => limiter.close())));

  return {
    regions: regions as [Region, Region, Region],
    time,
    prefix,
    /** What is left for the key in each region. */
    remaining: (key: string) =>
      Promise.all(
        regions.map(async ({ limiter }) => {
          const cost = Object.fromEntries(limiter.rules.map(({ name }) => [name, 0]));
          return (await limiter.peek(key, { cost })).remaining;
        }),
      ),
  };
}

/** Runs `act`, and waits until those remotes have confirmed all that it holds. */
export async function synced<T>(region: Region, act: () => Promise<T>, remotes = [0, 1]) {
  const result = await act();
  // Makes sure of one more report.
  await region.limiter.reset('marker');
  for (const remote of remotes) region.lagMs[remote] = NaN;
  await until(() => remotes.every((remote) => region.lagMs[remote] === 0));
  return result;
}

export function send({ limiter }: Region, key: string, count: number) {
  return Promise.all(Array.from({ length: count }, () => limiter.consume(key)));
}
