import calculateSlot from 'cluster-key-slot';
import RedisMock from 'ioredis-mock';
import { createLimiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { clientOver, clientWarning } from '../../packages/redis/src/clients/supported';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { recentBlocks } from '../support/recent-blocks';
import {
  type ClientOptions,
  clusterClients,
  legacyClients,
  standaloneClients,
  printOtherWarnings,
} from './client-kinds';

const COMMON: ClientOptions[] = [{}, { keyPrefix: 'app:' }, { keyPrefix: '{app}:' }];
const IOREDIS: ClientOptions[] = [
  ...COMMON,
  { stringNumbers: true },
  { lazyConnect: true },
  { enableAutoPipelining: true },
  { enableAutoPipelining: true, keyPrefix: 'app:' },
  { enableOfflineQueue: false },
];
const USERS = Array.from({ length: 12 }, (_, index) => `user${index}`).sort();

function optionsOf(name: string): ClientOptions[] {
  if (name.startsWith('ioredis')) return IOREDIS;
  // The other node-redis clients have no keyPrefix.
  return name === 'node-redis 6' ? COMMON : [{}];
}

let server: RedisServer;
let cluster: RedisCluster;
let made = 0;
const closers: (() => unknown)[] = [];

beforeAll(async () => {
  [server, cluster] = await Promise.all([RedisServer.start(), RedisCluster.start()]);
});
afterEach(async () => {
  for (const close of closers.splice(0)) await close();
});
afterAll(() => Promise.all([server.stop(), cluster.stop()]));

describe.each([
  ['standalone', { ...standaloneClients, ...legacyClients }, () => [server]],
  ['Cluster', clusterClients, () => cluster.servers],
])('%s', (kind, clients, servers) => {
  describe.each(Object.entries(clients))('%s', (name, open) => {
    async function limiterWith(options: ClientOptions, prefix = `test${made++}:`, overrides = false) {
      const { client, close } = await open(servers()[0]!.port, options);
      const store = redisStore({ client, prefix });
      const limiter = createLimiter({
        name: 'api',
        limit: 2,
        window: '1h',
        store,
        storeTimeout: '5s',
        onStoreError: 'refuse',
        overrides,
      });
      closers.push(() => limiter.close(), close);
      limiter.on('warning', printOtherWarnings);
      return limiter;
    }

    test('gets a warning only if it cannot follow a failover', async () => {
      const { client, close } = await open(servers()[0]!.port);
      closers.push(close);
      expect(clientWarning(client)).toEqual(
        kind === 'Cluster' && name === 'node-redis 4'
          ? { code: 'UNSUPPORTED_CLIENT', message: expect.stringMatching(/node-redis 4.*failover.*Upgrade/) }
          : undefined,
      );
    });

    test.each(optionsOf(name))('%j limits, refunds, resets and blocks', async (options) => {
      await Promise.all(servers().map((each) => command(each, 'SCRIPT', 'FLUSH')));
      const prefix = `test${made++}:`;
      const limiter = await limiterWith(options, prefix);
      const consume = () => Promise.all(USERS.map((user) => limiter.consume(user)));
      const all = (decision: object) => USERS.map(() => ({ degraded: false, ...decision }));

      expect(await consume()).toMatchObject(all({ allowed: true, remaining: 1 }));
      await Promise.all((await consume()).map((decision) => decision.refund()));
      expect(await consume()).toMatchObject(all({ allowed: true, remaining: 0 }));
      expect(await consume()).toMatchObject(all({ allowed: false, retryAfterMs: expect.any(Number) }));
      await Promise.all(USERS.map((user) => limiter.reset(user)));
      expect(await consume()).toMatchObject(all({ allowed: true, remaining: 1 }));
      await Promise.all(USERS.map((user) => limiter.block(user, '1h')));
      expect(await consume()).toMatchObject(all({ allowed: false, results: [{ blocked: true }] }));

      // As the first call of a client, which may still be connecting.
      const blocked = await (await limiterWith(options, prefix)).blocked();
      expect(blocked.map(({ key }) => key).sort()).toEqual(USERS);
      expect(await recentBlocks(limiter)).toEqual(USERS);
      const operator = await limiterWith(options, prefix, true);
      await Promise.all(USERS.map((subject) => operator.override({ rule: 'api', subject, limit: 9 })));
      expect((await (await limiterWith(options, prefix, true)).peek(USERS[0])).limit).toBe(9);
      const keys = await Promise.all(servers().map((each) => command(each, 'KEYS', `*${prefix}*`)));
      const starts = (keys as string[][]).flat().map((key) => key.slice(0, key.indexOf(prefix)));
      expect(new Set(starts)).toEqual(new Set([options.keyPrefix ?? '']));
    });
  });
});

test("the private field that holds a node-redis Cluster's keyPrefix has not moved", async () => {
  const { client, close } = await clusterClients['node-redis 6'](cluster.servers[0]!.port, {
    keyPrefix: '{app}:',
  });
  closers.push(close);
  expect(clientOver(client).hashSlotOf('{ann}')).toBe(calculateSlot('app'));
});

test.each([
  ['ioredis-mock', () => new RedisMock(), /ioredis-mock.*memoryStore/],
  ['its Cluster', () => new RedisMock.Cluster([]), /ioredis-mock.*memoryStore/],
  ['an unknown client', () => ({ options: {}, eval() {}, evalsha() {} }), /node-redis 3.*Pass an ioredis/],
])('%s is refused, with the fix', (_, make, message) => {
  expect(() => redisStore({ client: make() })).toThrow(message);
});

test('an object that only has the commands of a client is refused by name', () => {
  const client = { eval() {}, evalsha() {} };
  expect(() => redisStore({ client })).toThrow('must be an ioredis or node-redis client');
});
