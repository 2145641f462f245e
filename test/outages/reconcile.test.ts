import { passTimeUntil } from '../support/simulated-platform';
import { beforeWriteBack, fleet, simulated } from './rig';

const DAY_MS = 86_400_000;
const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, onStoreError: 'reconcile' };

// `close` waits for the write-back, so a count that is read after it is final.

test('settlements and refunds count, whenever their request was admitted', async () => {
  const { start, used } = fleet(simulated, { ...QUOTA, limit: 10_000 });
  const { limiter, fail, recover } = await start();
  const admit = () => Promise.all([0, 1, 2, 3, 4, 5].map(() => limiter.consume('ann', { cost: 100 })));
  const before = await admit();
  await fail();
  const during = await admit();
  for (const [up, down, back] of [before, during])
    await Promise.all([up.settle(150), down.settle(7), back.refund()]);
  await recover();
  await passTimeUntil(async () => (await used()) === 2 * (157 + 300));

  for (const [, , , up, down, back] of [before, during])
    await Promise.all([up.settle(1000), down.settle(20), back.refund()]);
  await limiter.close();
  expect(await used()).toBe(2 * (157 + 1020));
});

test('two processes each add their usage, past the limit and a block, and each notice fires once', async () => {
  const { start, stored } = fleet(simulated, {
    ...QUOTA,
    notifyAt: [0.8, 1],
    attrs: () => ({ plan: 'pro' }),
  });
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
  const { start, stored, time } = fleet(simulated, { ...QUOTA, anchor: '2025-06-16T00:00:00Z' });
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

test('a refund takes nothing off after a reset that was sent while its charge was under way', async () => {
  const { start, used } = fleet(simulated, QUOTA);
  const { limiter } = await start();
  const [early] = await Promise.all([limiter.consume('ann', { cost: 50 }), limiter.reset('ann')]);
  await limiter.consume('ann', { cost: 20 });
  await early.refund();
  expect(await used()).toBe(20);
});

describe('a connection that fails again during the write-back', () => {
  test('leaves it refundable after the clock has stepped back', async () => {
    const { start, used, time } = fleet(simulated, QUOTA);
    const app = await start();
    await app.limiter.consume('ann', { cost: 10 });
    time.nowMs -= 5000;
    await app.fail();
    const refunded = await app.limiter.consume('ann', { cost: 30 });
    const contract = app.store as unknown as { decide(charges: object[], ...rest): Promise<unknown> };
    const { decide } = contract;
    contract.decide = async (charges, ...rest) => {
      const answers = await decide.call(app.store, charges, ...rest);
      if (!charges.some((charge) => 'writeBack' in charge)) return answers;
      contract.decide = decide;
      return [undefined, undefined];
    };
    await app.recover();
    await passTimeUntil(async () => (await used()) === 40);
    await refunded.refund();
    await app.limiter.close();
    expect(await used()).toBe(10);
  });

  test('loses nothing, and refunds made meanwhile count', async () => {
    const { start, used } = fleet(simulated, { ...QUOTA, storeTimeout: 250 });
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

  test('is not written after a reset', async () => {
    const { start, used } = fleet(simulated, QUOTA);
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

describe('close', () => {
  test('warns of the usage that a store which is still out never got', async () => {
    const { start, used } = fleet(simulated, QUOTA);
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
    const { start, used } = fleet(simulated, QUOTA);
    const { limiter, fail, heal } = await start();
    await fail();
    const decision = await limiter.consume('ann', { cost: 5 });
    heal();
    await limiter.close();
    expect(await used()).toBe(5);
    await decision.settle(8);
    await passTimeUntil(async () => (await used()) === 8);
  });
});
