import { fleet, kinds, sqlite } from './rig';

const QUOTA = { limit: 2, window: '1h', onStoreError: 'reconcile' };

test.each(kinds)(
  'resetAll rejects while $name is out, and still forgets what the fallback holds',
  async (kind) => {
    const { start, used } = fleet(kind, QUOTA);
    const { limiter, fail, heal } = await start();
    await limiter.block('bob', '1h');
    await fail();
    await limiter.consume('ann', { cost: 2 });
    await expect(limiter.resetAll()).rejects.toMatchObject({ code: 'STORE_UNAVAILABLE' });
    for (const key of ['ann', 'bob'])
      expect(await limiter.consume(key)).toMatchObject({ allowed: true, remaining: 1 });
    heal();
    await limiter.close();
    expect(await used()).toBe(1);
  },
);

test('a write-back needs no timer that Jest fakes', async () => {
  const { start, used } = fleet(sqlite, QUOTA);
  jest.useFakeTimers();
  try {
    const { limiter, fail, heal } = await start();
    await fail();
    await limiter.consume('ann');
    heal();
    await limiter.close();
    expect(await used()).toBe(1);
  } finally {
    jest.useRealTimers();
  }
});
