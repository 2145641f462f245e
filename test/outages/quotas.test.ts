import { fleet, kinds } from './rig';

const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, notifyAt: 0.8 };

describe.each(kinds)('while $name is down', (kind) => {
  test('usage rejects instead of showing a count of this process', async () => {
    const { limiter, fail, recover } = await fleet(kind, QUOTA).start();
    await limiter.consume('ann', { cost: 7 });
    await fail();
    await expect(limiter.usage('ann')).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    await recover();
    expect(await limiter.usage('ann')).toMatchObject([{ used: 7 }]);
  });

  test('a degraded decision fires no notice, and does not use it up', async () => {
    const { limiter, notices, fail, recover } = await fleet(kind, QUOTA).start();
    await fail();
    expect(await limiter.consume('ann', { cost: 90 })).toMatchObject({ allowed: true, degraded: true });
    await recover();
    expect(notices).toEqual([]);
    await limiter.consume('ann', { cost: 80 });
    expect(notices).toMatchObject([{ threshold: 0.8, used: 80 }]);
  });

  test("a refusal has the reason 'store'", async () => {
    const { limiter, fail } = await fleet(kind, { ...QUOTA, onStoreError: 'refuse' }).start();
    await fail();
    expect(await limiter.consume('ann')).toMatchObject({ allowed: false, reason: 'store' });
  });
});
