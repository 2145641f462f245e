import express from 'express';
import { Redis } from 'ioredis';
import request from 'supertest';
import { createLimiter, memoryStore, type Rule } from 'rate-limiter-kit';
import { withRetry } from 'rate-limiter-kit/client';
import { rateLimit } from 'rate-limiter-kit/express';
import { multiRegionStore, redisStore } from 'rate-limiter-kit/redis';
import { Backlog } from '../../packages/redis/src/regions/backlog';
import type { Update } from '../../packages/redis/src/regions/update';
import { recentBlocks } from '../support/recent-blocks';
import { until } from '../support/until';
import { testOneBudget } from './regions-budget';
import { send, synced, world } from './regions-rig';

const TEN: Rule = { limit: 10, window: '1m' };

testOneBudget(TEN);

test('a fixed window ends everywhere with the earliest opening', async () => {
  const { regions, remaining, time } = await world([{ ...TEN, algorithm: 'fixed-window' }]);
  const [a, b] = regions;
  b.link.cut();
  await synced(a, () => send(a, 'key', 4), [1]);
  time.nowMs += 30_000;
  await synced(b, () => send(b, 'key', 3));
  await synced(a, async () => b.link.heal(), [0]);
  time.nowMs += 29_999;
  expect(await remaining('key')).toEqual([3, 3, 3]);
  time.nowMs += 1;
  expect(await remaining('key')).toEqual([10, 10, 10]);
});

test('a reset and the charges of the same instant keep their order', async () => {
  const { regions, remaining } = await world([TEN]);
  const [a] = regions;
  await synced(a, () => Promise.all([send(a, 'key', 3), a.limiter.reset('key'), send(a, 'key', 4)]));
  expect(await remaining('key')).toEqual([6, 6, 6]);
});

test('a request that one rule refuses costs nothing anywhere, and a shadow rule counts what it would admit', async () => {
  const { regions } = await world([
    { ...TEN, name: 'wide' },
    { ...TEN, name: 'narrow', limit: 3 },
    { ...TEN, name: 'trial', limit: 2, mode: 'shadow' },
  ]);
  const [a, b] = regions;
  const decisions = await synced(a, () => send(a, 'key', 6));
  await synced(a, () => decisions[0]!.refund());
  const { results } = await b.limiter.peek('key', { cost: { wide: 0, narrow: 0, trial: 0 } });
  expect(results.map(({ remaining }) => remaining)).toEqual([8, 1, 1]);
});

test('settling travels both ways, and credits only the window that was charged', async () => {
  const { regions, remaining, time } = await world([{ limit: 100, window: '1m' }]);
  const [a] = regions;
  const first = await synced(a, () => a.limiter.consume('key', { cost: 30 }));
  time.nowMs += 30_000;
  const second = await synced(a, () => a.limiter.consume('key', { cost: 10 }));
  await synced(a, () => Promise.all([first.settle(5), second.settle(20)]));
  expect(await remaining('key')).toEqual([75, 75, 75]);
  time.nowMs += 30_000;
  expect(await remaining('key')).toEqual([80, 80, 80]);
});

test.each(['sliding-window', 'fixed-window'] as const)(
  'corrections and receipts travel under %s',
  async (algorithm) => {
    const { regions, remaining } = await world([{ limit: 100, window: '1m', algorithm }]);
    const [a, b] = regions;
    const [first, second] = await synced(a, () =>
      Promise.all([30, 30].map((cost) => a.limiter.consume('key', { cost }))),
    );
    for (const total of [50, 10]) await synced(a, () => first!.settle(total));
    await synced(b, () => b.limiter.settle(second!.receipt(), 5));
    await a.limiter.settle(second!.receipt(), 5);
    expect(await remaining('key')).toEqual([85, 85, 85]);
  },
);

test.each(['sliding-window', 'sliding-log', 'fixed-window'] as const)(
  "a receipt's refund finds a charge that landed late under %s",
  async (algorithm) => {
    const { regions, remaining, time } = await world([{ limit: 100, window: '1m', algorithm }]);
    const [a, , c] = regions;
    c.link.cut();
    const receipt = (await synced(a, () => a.limiter.consume('key', { cost: 40 }), [0])).receipt();
    time.nowMs += 2000;
    await synced(c, () => c.limiter.consume('key', { cost: 3 }));
    await synced(a, () => a.limiter.settle(receipt, 10), [0]);
    time.nowMs += 2000;
    await synced(a, async () => c.link.heal(), [1]);
    expect(await remaining('key')).toEqual([87, 87, 87]);
  },
);

test.each(['sliding-window', 'sliding-log', 'fixed-window'] as const)(
  "a receipt's refund takes nothing from a later window under %s",
  async (algorithm) => {
    const { regions, remaining, time } = await world([{ limit: 100, window: '1m', algorithm }]);
    const [a] = regions;
    await synced(a, () => a.limiter.consume('key'));
    time.nowMs += 50_000;
    const receipt = (await synced(a, () => a.limiter.consume('key', { cost: 40 }))).receipt();
    time.nowMs += algorithm === 'fixed-window' ? 20_000 : 60_000;
    await synced(a, () => a.limiter.consume('key', { cost: 50 }));
    await a.limiter.settle(receipt, 0);
    await synced(a, () => a.limiter.consume('key'));
    expect(await remaining('key')).toEqual([49, 49, 49]);
  },
);

test('a give-back finds a charge that landed late', async () => {
  const { regions, remaining, time } = await world([TEN]);
  const [a, , c] = regions;
  c.link.cut();
  const decision = await synced(a, () => a.limiter.consume('key', { cost: 4 }), [0]);
  time.nowMs += 20_000;
  await synced(a, async () => c.link.heal(), [1]);
  await synced(a, () => decision.settle(1));
  expect(await remaining('key')).toEqual([9, 9, 9]);
});

test('an overdraft is shared too', async () => {
  const { regions } = await world([{ limit: 1, window: '1m', soft: { limit: 2, window: '1h' } }]);
  const [a, b] = regions;
  const decisions = await synced(a, () => send(a, 'key', 3));
  expect((await b.limiter.peek('key')).allowed).toBe(false);
  await synced(a, () => decisions[2]!.refund());
  expect(await b.limiter.peek('key')).toMatchObject({ allowed: true, soft: true });
});

test('blocks travel with the time that they have left, and a reset lifts them', async () => {
  const { regions, remaining, time } = await world([{ ...TEN, blockFor: '10m' }]);
  const [a, b, c] = regions;
  c.link.cut();
  await synced(a, () => Promise.all([send(a, 'greedy', 11), a.limiter.block('banned', '1h')]), [0]);
  time.nowMs += 30_000;
  await synced(a, async () => c.link.heal(), [1]);
  for (const { limiter } of regions) {
    const blocked = Object.fromEntries(
      (await limiter.blocked()).map((each) => [each.key, each.retryAfterMs]),
    );
    expect(blocked).toEqual({ greedy: 570_000, banned: 3_570_000 });
  }

  await synced(b, () => Promise.all([b.limiter.reset('greedy'), b.limiter.reset('banned')]));
  expect([await remaining('greedy'), await remaining('banned')].flat()).toEqual(Array(6).fill(10));
});

test("a rule's block does not shorten a longer one elsewhere", async () => {
  const { regions } = await world([{ limit: 1, window: '1m', blockFor: '10m' }]);
  const [a, b] = regions;
  a.link.cut();
  await b.limiter.block('key', '1h');
  await synced(a, () => send(a, 'key', 2));
  expect((await b.limiter.peek('key')).retryAfterMs).toBe(3_600_000);
});

test('a pause reaches the other regions, and shortens no longer block there', async () => {
  const { regions } = await world([TEN]);
  const [a, b] = regions;
  a.link.cut();
  await b.limiter.block('banned', '1h');
  const refuse = async () => new Response(null, { status: 429, headers: { 'retry-after': '50' } });
  for (const subject of ['banned', 'key'])
    await synced(a, () => withRetry(refuse, { limiter: a.limiter, subject, maxAttempts: 1 })('/'));
  expect((await b.limiter.peek('banned')).retryAfterMs).toBe(3_600_000);
  expect((await b.limiter.peek('key')).reason).toBe('blocked');
});

test('failed logins add up across regions to one block, and successful ones cost nothing', async () => {
  const { regions } = await world([
    { limit: 3, window: '1m', count: 'failed', blockFor: '1h', key: 'header:user' },
  ]);
  for (const region of regions) {
    const app = express()
      .use(rateLimit({ limiter: region.limiter }))
      .get('/:status', (req, res) => void res.sendStatus(Number(req.params.status)));
    for (const status of [200, 401]) {
      await synced(region, async () => {
        await request(app).get(`/${status}`).set('user', 'key').expect(status);
        // Answered after the give-back or the confirmation.
        await region.limiter.peek('key');
      });
    }
  }
  for (const { limiter } of regions) expect((await limiter.peek('key')).retryAfterMs).toBe(3_600_000);
});

test('a delivery whose reply is lost is charged once, however late the retry', async () => {
  const { regions, remaining, prefix } = await world([TEN]);
  const [a, b] = regions;
  const replies = async () => {
    const names = await b.client.keys(`${prefix}*:call:????????????????`);
    return Promise.all(names.map((name) => b.client.pttl(name)));
  };
  await synced(a, () => send(a, 'key', 1));
  b.link.dropReplies = true;
  const decisions = await send(a, 'key', 3);
  await until(() => a.warnings.length > 0);
  expect(Math.max(...(await replies()))).toBeGreaterThan(60_000);

  b.link.cut();
  await synced(a, async () => b.link.heal(), [0]);
  expect(await remaining('key')).toEqual([6, 6, 6]);
  await synced(a, () => decisions[0]!.refund());
  expect(await remaining('key')).toEqual([7, 7, 7]);
  expect(Math.max(...(await replies()))).toBeLessThanOrEqual(8000);
});

test('an unreachable region shows as lag and one warning, and no request is degraded', async () => {
  const { regions } = await world([TEN]);
  const [a, b] = regions;
  // A connection never seen working would be given time to start.
  await synced(a, () => send(a, 'other', 1));
  b.link.dropReplies = true;
  expect(await a.limiter.consume('key')).toMatchObject({ allowed: true, degraded: false });
  b.link.cut();
  await until(() => a.warnings.length > 0);
  const warnedAtLagMs = a.lagMs[0]!;
  await until(() => a.lagMs[0]! > warnedAtLagMs + 500);
  expect(a.warnings).toEqual(['REGION_UNREACHABLE']);
  expect(a.lagMs[1]).toBe(0);
  expect(a.limiter.stats()).toMatchObject({ store: 'multi-region', healthy: true });
});

test('close delivers what is held, summed, and reports what it could not', async () => {
  const { regions, remaining } = await world([{ limit: 1000, window: '1m' }], '1m');
  const [a, b, c] = regions;
  c.link.cut();
  await send(a, 'key', 500);
  await b.client.config('RESETSTAT');
  await a.limiter.close();
  // The record and the reply, and 24 to look for shards.
  expect(await b.client.info('commandstats')).toMatch(/cmdstat_set:calls=26,/);
  expect(await remaining('key')).toEqual([500, 500, 1000]);
  expect(a.dropped).toEqual([0, 500]);
});

test('close delivers decisions that were still in flight', async () => {
  const { regions, remaining } = await world([TEN], '1m');
  const [a] = regions;
  await Promise.all([send(a, 'key', 4), a.limiter.close()]);
  expect(await remaining('key')).toEqual([6, 6, 6]);
});

test('a flood of keys is held up to a bound, which leaves room for a block', () => {
  const backlog = new Backlog(100);
  const news = { action: 'replicate', charge: {}, amount: 1, soft: false, endMs: 1 } as Update;
  for (let i = 0; i < 100_500; i++) backlog.add(`key${i}`, news);
  expect(backlog.add('banned', { ...news, action: 'block', amount: 0 })).toBeDefined();
  expect([backlog.lines.size, backlog.dropped]).toEqual([100_001, 500]);
});

describe('at start-up', () => {
  const client = new Redis({ lazyConnect: true, path: '/nonexistent' });
  const [local, remote] = [redisStore({ client }), redisStore({ client, prefix: 'far:' })];

  test.each(['leaky-bucket', 'concurrency'] as const)('%s is refused by name', async (algorithm) => {
    const store = multiRegionStore({ local, remotes: [remote] });
    const rules = [{ ...TEN, name: 'uploads', algorithm }];
    const message = `Rule "uploads" uses '${algorithm}'`;
    expect(() => createLimiter({ store, rules })).toThrow(message);
    const limiter = createLimiter({ store, ...TEN });
    expect(() => limiter.update(rules)).toThrow(message);
    await limiter.close();
  });

  test.each([
    [{ local: memoryStore(), remotes: [] }, '"local" must be made by redisStore()'],
    [{ local, remotes: [multiRegionStore({ local: remote, remotes: [] })] }, '"remotes[0]" must be made by'],
    [{ local, remotes: [redisStore({ client })] }, 'each other region once'],
    [{ local, remotes: [redisStore({ client: client.duplicate() })] }, 'each other region once'],
    [{ local, remotes: [remote, remote] }, 'each other region once'],
    [{ local }, '"remotes" is missing'],
    [{ local, remotes: [], syncInterval: '1h' }, 'at most a minute'],
    [{ local, remotes: [], syncIntervalMs: 5 }, 'syncInterval'],
  ])('wrong options are named (%#)', (options, message) => {
    expect(() => multiRegionStore(options as never)).toThrow(message);
  });
});

test('an override is written to every region, and one that is unreachable is named', async () => {
  const { regions } = await world([{ name: 'api', limit: 1, window: '1h' }], 5, { overrides: true });
  const [home, , far] = regions;
  const counts = () => Promise.all(regions.map(async ({ limiter }) => (await limiter.overrides()).length));
  await home.limiter.override({ rule: 'api', subject: 'ann', limit: 5 });
  expect(await counts()).toEqual([1, 1, 1]);
  await far.link.stop();
  await expect(home.limiter.removeOverride({ rule: 'api', subject: 'ann' })).rejects.toThrow(
    'remotes[1] did not take it',
  );
  expect(await counts()).toEqual([0, 0, 1]);
});

test("a block enters every region's index", async () => {
  const { regions } = await world([{ name: 'api', limit: 1, window: '1h' }]);
  expect(await recentBlocks(regions[1].limiter)).toEqual([]);
  await regions[0].limiter.block('ann', '1h');
  await until(async () => (await recentBlocks(regions[1].limiter)).length === 1);
});
