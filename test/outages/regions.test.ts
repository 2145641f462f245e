import type { Store } from 'rate-limiter-kit';
import { multiRegionStore } from 'rate-limiter-kit/redis';
import { until } from '../support/until';
import { fleet, sharedRedis } from './rig';

const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100, onStoreError: 'reconcile' };

/** A process in `home`, whose link to its own region can fail, and a process in `away`. */
async function regions(options: object) {
  const [home, away] = [0, 1].map(() => fleet(sharedRedis, { ...QUOTA, storeTimeout: 250, ...options }));
  const join = async (own: typeof home, other: typeof home) => {
    const remotes = [(await other.link()).store];
    return own.start({}, (local: Store) => multiRegionStore({ local, remotes, syncInterval: 5 }));
  };
  const used = async (key?: string) => [await home.used(key), await away.used(key)];
  return { app: await join(home, away), other: await join(away, home), used };
}

test('usage and settlements of an outage reach every region once, also those whose reply was lost', async () => {
  const { app, used } = await regions({});
  const { limiter } = app;
  const [up, down, later] = await Promise.all([5, 30, 20].map((cost) => limiter.consume('ann', { cost })));
  app.proxy!.dropReplies = true;
  await Promise.all([up.settle(10), down.settle(10), limiter.consume('ann', { cost: 10 })]);
  expect((await used())[0]).toBe(50);
  await app.fail();
  await later.settle(10);
  const during = await limiter.consume('ann', { cost: 35 });
  await app.recover();
  await until(async () => (await used())[1] === 75);
  await during.settle(20);
  await limiter.close();
  expect([await used(), app.warnings]).toEqual([[60, 60], []]);
});

test('a notice is not repeated in a region that has heard of it', async () => {
  const { app, other, used } = await regions({ notifyAt: [0.8] });
  await app.limiter.consume('ann', { cost: 80 });
  await app.limiter.close();
  await other.limiter.consume('ann');
  expect([app.notices.length, other.notices.length, (await used())[1]]).toEqual([1, 0, 81]);
});

test('resetAll reaches the other regions before it resolves', async () => {
  const { app, other, used } = await regions({ notifyAt: [0.8] });
  await other.limiter.consume('bob', { cost: 7 });
  await until(async () => (await used('bob'))[0] === 7);
  await app.limiter.consume('ann', { cost: 80 });
  await app.limiter.resetAll();
  expect([await used(), await used('bob')]).toEqual([
    [0, 0],
    [0, 0],
  ]);
  await other.limiter.consume('ann', { cost: 80 });
  expect(other.notices).toHaveLength(1);
});

test('a spent quota stays spent in an outage', async () => {
  const { app } = await regions({ onStoreError: 'fallback' });
  await app.limiter.consume('ann', { cost: 99 });
  await app.fail();
  expect(await app.limiter.consume('ann')).toMatchObject({ allowed: true, degraded: true, remaining: 0 });
});
