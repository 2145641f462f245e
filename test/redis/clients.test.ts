import { createLimiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { command, RedisCluster } from '../../scripts/redis-cluster';
import { RedisServer } from '../../scripts/redis-server';
import { CLIENT_NAMES, type ClientOptions, clusterClients, standaloneClients } from './client-kinds';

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
  ['standalone', standaloneClients, () => [server]],
  ['Cluster', clusterClients, () => cluster.servers],
])('%s', (_, clients, servers) => {
  describe.each(CLIENT_NAMES)('%s', (name) => {
    async function limiterWith(options: ClientOptions, prefix = `test${made++}:`) {
      const { client, close } = await clients[name](servers()[0]!.port, options);
      const store = redisStore({ client, prefix });
      const limiter = createLimiter({
        name: 'api',
        limit: 2,
        window: '1h',
        store,
        storeTimeout: '5s',
        onStoreError: 'refuse',
      });
      closers.push(() => limiter.close(), close);
      return limiter;
    }

    test.each(name === 'node-redis' ? COMMON : IOREDIS)(
      '%j limits, refunds, resets and blocks',
      async (options) => {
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
        const keys = await Promise.all(servers().map((each) => command(each, 'KEYS', `*${prefix}*`)));
        const starts = (keys as string[][]).flat().map((key) => key.slice(0, key.indexOf(prefix)));
        expect(new Set(starts)).toEqual(new Set([options.keyPrefix ?? '']));
      },
    );
  });
});
