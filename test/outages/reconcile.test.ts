import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../support/until';
import { fleet, kinds, type Link, postgres, redis, sqlite } from './rig';

const DAY_MS = 86_400_000;
const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, onStoreError: 'reconcile' };

// `close` waits for the write-back, so a count that is read after it is final.

describe.each([redis, postgres])('$name', (kind) => {
  test('60 units across a stall of 1.5 s are stored as 60', async () => {
    const { start, used } = fleet(kind, { ...QUOTA, storeTimeout: 250 }, { realClock: true });
    await used();
    const { limiter, stall, warnings } = await start();
    await limiter.consume('ann', { cost: 10 });

    const resume = stall();
    const decisions = [];
    for (let i = 0; i < 50; i++) decisions.push(limiter.consume('ann'), await sleep(30));
    const degraded = (await Promise.all(decisions)).filter((each) => each?.allowed && each.degraded);
    resume();

    expect(degraded).toHaveLength(50);
    await until(async () => (await used()) >= 60);
    await limiter.close();
    expect([await used(), warnings]).toEqual([60, []]);
  });
});

describe.each(kinds)('$name', (kind) => {
  test('settlements and refunds count, whenever their request was admitted', async () => {
    const { start, used } = fleet(kind, { ...QUOTA, limit: 10_000 });
    const { limiter, fail, recover } = await start();
    const admit = () => Promise.all([0, 1, 2, 3, 4, 5].map(() => limiter.consume('ann', { cost: 100 })));
    const before = await admit();
    await fail();
    const during = await admit();
    for (const [up, down, back] of [before, during])
      await Promise.all([up.settle(150), down.settle(7), back.refund()]);
    await recover();
    await until(async () => (await used()) === 2 * (157 + 300));

    for (const [, , , up, down, back] of [before, during])
      await Promise.all([up.settle(1000), down.settle(20), back.refund()]);
    await limiter.close();
    expect(await used()).toBe(2 * (157 + 1020));
  });

  test('two processes each add their usage, past the limit and a block, and each notice fires once', async () => {
    const { start, stored } = fleet(kind, { ...QUOTA, notifyAt: [0.8, 1], attrs: () => ({ plan: 'pro' }) });
    const [a, b, operator] = [await start(), await start(), await start()];
    const ann = { ip: '192.0.2.1' };
    await Promise.all([a.fail(), b.fail()]);
    await operator.limiter.block(ann, '1h');
    for (const { limiter } of [a, b]) {
      expect(await limiter.consume(ann, { cost: 90 })).toMatchObject({ allowed: true, degraded: true });
      expect(await limiter.consume(ann, { cost: 11 })).toMatchObject({ allowed: false, degraded: true });
    }
    expect([...a.notices, ...b.notices]).toEqual([]);

    for (const { heal, limiter } of [a, b]) await (heal(), limiter.close());
    expect(await stored(ann)).toMatchObject([{ used: 180, blocked: true }]);
    expect([a.notices, b.notices]).toMatchObject([
      [{ threshold: 0.8, used: 90, limit: 100, attrs: { plan: 'pro' } }],
      [{ threshold: 1, used: 180 }],
    ]);
  });

  test('usage from a billing period that ended in the outage is not charged to the next', async () => {
    const { start, stored, time } = fleet(kind, { ...QUOTA, anchor: '2025-06-16T00:00:00Z' });
    const { limiter, fail, heal } = await start();
    await limiter.consume('ann', { cost: 70 });
    await fail();
    const old = await limiter.consume('ann', { cost: 30 });
    expect(await limiter.consume('ann')).toMatchObject({ allowed: false, retryAfterMs: DAY_MS / 2 });
    time.nowMs += DAY_MS;
    await limiter.consume('ann', { cost: 40 });
    await old.refund();
    heal();
    await limiter.close();
    expect(await stored()).toMatchObject([{ used: 40, resetAfterMs: 30.5 * DAY_MS }]);
  });

  test('every algorithm is written back, and so is an unlimited rule, but no slot and no other rule', async () => {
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
  });
});

/** Calls `fault` once, just before the first write-back is sent. */
function beforeWriteBack({ store }: Pick<Link, 'store'>, fault: () => void) {
  const contract = store as unknown as { decide(charges: object[], ...rest): unknown };
  const { decide } = contract;
  return new Promise<void>((resolve) => {
    contract.decide = (charges, ...rest) => {
      if (charges.some((charge) => 'writeBack' in charge))
        resolve(void ((contract.decide = decide), fault()));
      return decide.call(store, charges, ...rest);
    };
  });
}

describe('a connection that fails again during the write-back', () => {
  test.each(kinds)('loses nothing in $name, and refunds made meanwhile count', async (kind) => {
    const { start, used } = fleet(kind, { ...QUOTA, storeTimeout: 250 });
    const app = await start();
    await app.fail();
    await app.limiter.consume('ann', { cost: 50 });
    const refunded = await app.limiter.consume('ann', { cost: 30 });
    const failedAgain = beforeWriteBack(app, app.cut);
    app.heal();
    await failedAgain;
    await app.fail();
    await refunded.refund();
    await app.limiter.consume('ann', { cost: 10 });
    expect(await used()).toBe(0);
    await app.recover();
    await app.limiter.close();
    expect(await used()).toBe(60);
  });

  test.each([redis, postgres])('counts once if $name committed it and the reply was lost', async (kind) => {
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
    // PostgreSQL first answers with the locked rows, and commits in a second round trip.
    void beforeWriteBack(app, () => void (app.proxy!.repliesBeforeDrop = kind === postgres ? 1 : 0));
    app.heal();
    await until(async () => (await used()) === 90 && app.proxy!.droppedBytes > 0);
    await app.fail();
    time.nowMs += 60_000;
    await refunded.refund();
    await app.recover();
    await app.limiter.close();
    expect(await used()).toBe(60);
  });

  test('is not written after a reset', async () => {
    const { start, used } = fleet(sqlite, QUOTA);
    const app = await start();
    await app.limiter.consume('bob');
    await app.fail();
    await app.limiter.consume('ann', { cost: 50 });
    await (app.heal(), beforeWriteBack(app, app.cut));
    await app.fail();
    await app.limiter.consume('ann', { cost: 5 });
    await app.limiter.reset('ann').catch(() => undefined);
    await app.limiter.consume('ann', { cost: 1 });
    await app.recover();
    await app.limiter.close();
    expect([await used(), await used('bob')]).toEqual([1, 1]);
  });
});

describe.each([redis, postgres])('a reply of $name that is lost', (kind) => {
  /** The store runs the next call, and its reply never arrives. The link is then cut. */
  async function loseReplyOf<T>(app: Link, call: () => Promise<T>) {
    app.proxy!.repliesBeforeDrop = kind === postgres ? 1 : 0;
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
    // PostgreSQL gets the first of its two round trips in time, and the commit after the deadline.
    app.proxy!.latencyMs = kind === postgres ? 100 : 300;
    const [late] = await Promise.all([app.limiter.consume('ann', { cost: 50 }), earlier.settle(10)]);
    expect(late.degraded).toBe(true);
    await sleep(150);
    app.proxy!.latencyMs = 0;
    await app.recover();
    await app.limiter.close();
    expect([await used(), app.warnings]).toEqual([60, []]);
  });
});

describe('close', () => {
  test('warns of the usage that a store which is still out never got', async () => {
    const { start, used } = fleet(sqlite, QUOTA);
    const { limiter, fail, warnings } = await start();
    await fail();
    await Promise.all([limiter.consume('ann'), limiter.consume('bob')]);
    await limiter.close();
    expect(warnings).toEqual([
      { code: 'USAGE_LOST', message: expect.stringContaining('up to 2 counts of rule "default"') },
    ]);
    expect(await used()).toBe(0);
  });

  test('does not stop a request in flight from being settled', async () => {
    const { start, used } = fleet(sqlite, QUOTA);
    const { limiter, fail, heal } = await start();
    await fail();
    const decision = await limiter.consume('ann', { cost: 5 });
    heal();
    await limiter.close();
    expect(await used()).toBe(5);
    await decision.settle(8);
    await until(async () => (await used()) === 8);
  });
});

test('past 100,000 keys it warns once and still limits, and expired usage makes room', async () => {
  const { start, used, time } = fleet(redis, { ...QUOTA, algorithm: 'fixed-window', window: '1m', limit: 2 });
  const { limiter, fail, heal, warnings } = await start();
  await fail();
  for (let key = 0; key < 100_000; key++) await limiter.consume(`${key}`);
  expect(warnings).toEqual([]);
  const allowed = [];
  for (let i = 0; i < 3; i++) allowed.push((await limiter.consume('bob')).allowed);
  expect([allowed, warnings]).toMatchObject([[true, true, false], [{ code: 'USAGE_LOST' }]]);

  time.nowMs += 60_000;
  await sleep(150);
  await limiter.consume('ann');
  heal();
  await until(async () => (await used()) === 1);
});
