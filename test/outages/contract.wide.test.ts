// What each server's store must do for itself. The other files here test the logic, with no real time.
import { sleep } from '../../packages/core/src/platform/platform';
import { until } from '../support/until';
import { beforeWriteBack, fleet, type Link, onSharedServers, sharedRedis, simulated } from './rig';

const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, onStoreError: 'reconcile' };

test.each(onSharedServers)(
  '$name: an outage is reported once, and its usage and refunds are written back',
  async (kind) => {
    const { start, used } = fleet(kind, { ...QUOTA, notifyAt: 0.8 });
    const { limiter, fail, heal, notices } = await start();
    const events = [];
    for (const event of ['storeError', 'storeRecovered'] as const)
      limiter.on(event, () => events.push(event));
    const before = await limiter.consume('ann', { cost: 30 });
    await fail();
    expect(await limiter.consume('ann', { cost: 70 })).toMatchObject({ allowed: true, degraded: true });
    expect(await limiter.consume('ann')).toMatchObject({ allowed: false, degraded: true });
    await before.settle(10);
    await expect(limiter.blocked()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    heal();
    await until(() => limiter.stats().healthy);
    await limiter.close();
    expect([await used(), events, notices]).toMatchObject([
      80,
      ['storeError', 'storeRecovered'],
      [{ used: 80 }],
    ]);
  },
);

test.each([sharedRedis, simulated])(
  '$name: every algorithm is written back, and so is an unlimited rule, but no slot and no other rule',
  async (kind) => {
    const algorithms = ['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'];
    const rules = [
      ...[...algorithms, 'leaky-bucket'].map((algorithm) => ({ name: algorithm, algorithm })),
      { name: 'unlimited', limit: 'unlimited' },
      { name: 'shadow', mode: 'shadow' },
      { name: 'slots', algorithm: 'concurrency' },
      { name: 'burst', onStoreError: 'fallback' },
    ].map((rule) => ({ limit: 10, window: '1h', ...rule }));
    const { start, stored } = fleet(kind, { rules, onStoreError: 'reconcile' });
    const { limiter, fail, heal } = await start();
    await limiter.consume('ann');
    await fail();
    for (let i = 0; i < 3; i++) await limiter.consume('ann');
    heal();
    await limiter.close();
    expect((await stored()).map(({ used }) => used)).toEqual([4, 4, 4, 4, 4, 4, 4, 4, 1, 1]);
  },
);

test.each([...onSharedServers, simulated])(
  '$name: overrides that are set at the same time are all kept',
  async (kind) => {
    const { start } = fleet(kind, { name: 'api', limit: 2, window: '1h', overrides: true });
    const apps = [await start(), await start(), await start()];
    await Promise.all(
      apps.map(async ({ limiter }, app) => {
        for (let i = 0; i < 15; i++)
          await limiter.override({ rule: 'api', limit: 5, subject: `${app} ${i}` });
      }),
    );
    for (const { limiter } of apps) expect(await limiter.overrides()).toHaveLength(45);
  },
);

test.each(onSharedServers)('counts once if $name committed it and the reply was lost', async (kind) => {
  const { start, used, time } = fleet(kind, {
    ...QUOTA,
    algorithm: 'sliding-log',
    window: '1h',
    storeTimeout: 250,
  });
  const app = await start();
  await app.fail();
  await app.limiter.consume('ann', { cost: 60 });
  const refunded = await app.limiter.consume('ann', { cost: 30 });
  const dropping = beforeWriteBack(app, () => void (app.proxy!.repliesBeforeDrop = kind.repliesBeforeCommit));
  app.heal();
  await dropping;
  await until(async () => (await used()) === 90 && app.proxy!.droppedBytes > 0);
  await app.fail();
  time.nowMs += 60_000;
  await refunded.refund();
  await app.recover();
  await app.limiter.close();
  expect(await used()).toBe(60);
});

describe.each(onSharedServers)('a reply of $name that is lost', (kind) => {
  /** The store runs the next call, and its reply never arrives. The link is then cut. */
  async function loseReplyOf<T>(app: Link, call: () => Promise<T>) {
    app.proxy!.repliesBeforeDrop = kind.repliesBeforeCommit;
    const result = await call();
    app.cut();
    return result;
  }

  test.each(['calendar-window', 'sliding-log'])(
    'does not make a request count twice: %s',
    async (algorithm) => {
      const window = algorithm === 'sliding-log' ? '1h' : 'month';
      // The store's own clock, because the refund must quote the time at which the lost call ran.
      const { start, used } = fleet(
        kind,
        { ...QUOTA, algorithm, window, storeTimeout: 250 },
        { realClock: true },
      );
      const app = await start();
      await app.limiter.consume('ann', { cost: 10 });
      const decisions = await loseReplyOf(app, () =>
        Promise.all([50, 7, 101].map((cost) => app.limiter.consume(cost === 7 ? 'bob' : 'ann', { cost }))),
      );
      expect(decisions.map(({ allowed, degraded }) => [allowed, degraded])).toEqual([
        [true, true],
        [true, true],
        [false, true],
      ]);
      expect([await used(), await used('bob')]).toEqual([60, 7]);
      await decisions[1].refund();
      await app.recover();
      await app.limiter.close();
      expect([await used(), await used('bob'), app.warnings]).toEqual([60, 0, []]);
    },
  );

  test('does not make a settlement count twice', async () => {
    const { start, used } = fleet(kind, { ...QUOTA, storeTimeout: 250 });
    const app = await start();
    const [up, down] = [
      await app.limiter.consume('ann', { cost: 10 }),
      await app.limiter.consume('bob', { cost: 90 }),
    ];
    await loseReplyOf(app, () => Promise.all([up.settle(60), down.settle(60)]));
    expect([await used(), await used('bob')]).toEqual([60, 60]);
    await app.recover();
    await app.limiter.close();
    expect([await used(), await used('bob'), app.warnings]).toEqual([60, 60, []]);
  });

  test('takes nothing off for a call that reached the store too late', async () => {
    const { start, used } = fleet(kind, { ...QUOTA, storeTimeout: 250 });
    const app = await start();
    const earlier = await app.limiter.consume('ann', { cost: 30 });
    // A database gets the first of its round trips in time, and the commit after the deadline.
    app.proxy!.latencyMs = kind.repliesBeforeCommit > 0 ? 100 : 300;
    const [late] = await Promise.all([app.limiter.consume('ann', { cost: 50 }), earlier.settle(10)]);
    expect(late.degraded).toBe(true);
    await sleep(150);
    app.proxy!.latencyMs = 0;
    await app.recover();
    await app.limiter.close();
    expect([await used(), app.warnings]).toEqual([60, []]);
  });
});

test('a charge whose call was sent twice can be refunded', async () => {
  const { start, used } = fleet(
    sharedRedis,
    { algorithm: 'sliding-log', limit: 5, window: '1m' },
    { realClock: true },
  );
  const { limiter, proxy } = await start();
  await limiter.consume('ann');
  proxy.dropReplies = true;
  const decision = limiter.consume('ann');
  await until(() => proxy.droppedBytes > 0);
  proxy.cut();
  proxy.heal();
  await (await decision).refund();
  expect([(await decision).degraded, await used()]).toEqual([false, 1]);
});
