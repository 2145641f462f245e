import { Redis } from 'ioredis';
import type { Limiter } from 'rate-limiter-kit';
import { redisStore } from 'rate-limiter-kit/redis';
import { MOST_RECENT_BLOCKS } from '../../packages/core/src/store';
import { closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { partsOf } from '../../packages/limiter/src/limiter';
import { RedisServer } from '../../scripts/redis-server';
import { recentBlocks } from '../support/recent-blocks';

let server: RedisServer;
let client: Redis;

beforeAll(async () => {
  server = await RedisServer.start();
  client = new Redis(server.port, '127.0.0.1');
});
beforeEach(() => client.flushall());
afterEach(closeLimiters);
afterAll(() => {
  client.disconnect();
  return server.stop();
});

const INDEX = 'rl:v1:{%blocks}:index';
const open = (own: object = {}): Limiter =>
  openLimiter({
    name: 'api',
    limit: 1,
    window: '1m',
    store: redisStore({ client }),
    storeTimeout: '20s',
    ...own,
  });
const scans = async () =>
  Number(/cmdstat_scan:calls=(\d+)/.exec(await client.info('commandstats'))?.[1] ?? 0);

test("lists another process's blocks of every cause, and scans only the first time", async () => {
  const first = open();
  expect(await recentBlocks(first)).toEqual([]);
  await first.close();
  const scansBefore = await scans();

  const other = open({ blockFor: '1h' });
  await Promise.all(['ann', 'ann', 'bob'].map((key) => other.consume(key)));
  await Promise.all(['{odd}%', 'lifted'].map((key) => other.block(key, '2h')));
  await other.reset('lifted');
  await other.close();

  expect(await recentBlocks(open())).toEqual(['ann', '{odd}%']);
  expect(await scans()).toBe(scansBefore);
  for (const key of await client.keys('*')) expect(await client.pttl(key)).toBeGreaterThan(0);
});

test('takes in the blocks that it lacks, from its first scan or from a later one', async () => {
  const limiter = open();
  const blockUnseen = async (key: string) => {
    await limiter.block(key, '1h');
    await (partsOf(limiter)!.kernel.store as unknown as { blockIndex: { flush() } }).blockIndex.flush();
    await client.zrem(INDEX, `{${key}}:sliding-window:api`);
  };
  await blockUnseen('ann');
  expect(await recentBlocks(limiter)).toEqual(['ann']);
  await blockUnseen('bob');
  expect(await recentBlocks(limiter)).toEqual(['ann']);
  expect(await recentBlocks(limiter, await limiter.blocked())).toEqual(['ann', 'bob']);
});

test('keeps the longest blocks of a flood', async () => {
  const limiter = open();
  await limiter.block('long', '30d');
  for (let round = 0; round < 3; round++)
    await Promise.all(Array.from({ length: 3500 }, (_, i) => limiter.block(`${round} ${i}`, '1h')));
  await limiter.close();
  expect(await client.zcard(INDEX)).toBe(MOST_RECENT_BLOCKS);
  expect(await recentBlocks(open())).toContain('long');
});
