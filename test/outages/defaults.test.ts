import { platform, sleep } from '../../packages/core/src/platform/platform';
import { respond } from '../stores/timeline';
import { passTimeUntil } from '../support/simulated-platform';
import { admitted, DEFAULTS, logIn, LOGIN, QUOTA } from './default-settings';
import { fleet, simulated } from './rig';

test('writes back the rules with count or a long window, and no others', async () => {
  const rules = [
    { name: 'hour', window: '1h' },
    { name: 'count', window: '1m', count: 'all' },
    { name: 'failed', window: '1m', count: 'failed' },
    { name: 'computed long', window: () => '1d' },
    { name: 'computed short', window: () => '59m' },
    { name: 'burst', window: '59m' },
    { name: 'explicit', window: '1d', onStoreError: 'fallback' },
  ].map((rule) => ({ limit: 10, ...rule }));
  const { start, stored } = fleet(simulated, { rules });
  const { limiter, fail, heal } = await start();
  await fail();
  await admitted(limiter, 3);
  heal();
  await limiter.close();
  expect((await stored()).map(({ used }) => used)).toEqual([3, 0, 3, 3, 0, 0, 0]);
});

test('the fallback goes on from a quota that is barely used', async () => {
  const { limiter, fail, heal } = await fleet(simulated, QUOTA).start();
  await admitted(limiter, 10);
  await fail();
  expect(await admitted(limiter, 100)).toBe(90);
  heal();
});

test("the limiter's own 'fallback' still writes nothing back", async () => {
  const { start, used } = fleet(simulated, { ...QUOTA, onStoreError: 'fallback' });
  const { limiter, fail, heal } = await start();
  await fail();
  await admitted(limiter, 3);
  heal();
  await limiter.close();
  expect(await used()).toBe(0);
});

test('fallbackRules replace a long rule, and its usage and settlements are still written back', async () => {
  const { start, used } = fleet(simulated, {
    ...QUOTA,
    fallbackRules: [{ name: 'ceiling', limit: 3, window: '1m' }],
  });
  const { limiter, fail, heal, warnings } = await start();
  await fail();
  const [settled, refunded] = [await limiter.consume('ann'), await limiter.consume('ann')];
  expect(await admitted(limiter, 5)).toBe(1);
  expect(settled.results.map(({ rule }) => rule)).toEqual(['ceiling']);
  await Promise.all([settled.settle(40), refunded.refund()]);
  heal();
  await limiter.close();
  expect([await used(), warnings]).toEqual([41, []]);
});

test('a right password in an outage clears the failures from before it', async () => {
  const { start, used } = fleet(simulated, LOGIN);
  const { limiter, fail, heal } = await start();
  for (let i = 0; i < 4; i++) await logIn(limiter, 401);
  await fail();
  for (const status of [200, 401]) await logIn(limiter, status);
  heal();
  await limiter.close();
  expect(await used()).toBe(1);
});

test('a failure that ends in an outage still counts toward the lockout', async () => {
  const { start, stored } = fleet(simulated, LOGIN);
  const { limiter, fail, heal } = await start();
  for (let i = 0; i < 4; i++) await logIn(limiter, 401);
  const last = await limiter.consume('ann');
  await fail();
  await respond(last, 401);
  heal();
  await limiter.close();
  expect(await stored()).toMatchObject([{ blocked: true }]);
});

test('a process that has written back its usage makes no more calls', async () => {
  const { start, used } = fleet(simulated, QUOTA);
  const { limiter, fail, recover } = await start(DEFAULTS);
  await fail();
  await admitted(limiter, 3);
  await recover();
  await passTimeUntil(async () => (await used()) === 3 && limiter.stats().healthy);
  const calls = jest.fn();
  limiter.on('storeCall', calls);
  await sleep(600);
  expect(calls).not.toHaveBeenCalled();
});

describe('a key that stays locked', () => {
  test('is refused after 3 s, however many wait for it', async () => {
    const { limiter, stall } = await fleet(simulated, QUOTA).start(DEFAULTS);
    const unlock = stall();
    const startMs = platform.clock.nowMs();
    const decisions = await Promise.all([0, 5, 10].map((ms) => sleep(ms).then(() => limiter.consume('ann'))));
    expect(decisions.map(({ reason }) => reason)).toEqual(['store', 'store', 'store']);
    expect(Math.round((platform.clock.nowMs() - startMs) / 1000)).toBe(3);
    unlock();
  });

  test('is refused with no outage, unless the rule says to allow', async () => {
    const { start, used } = fleet(simulated, { limit: 5, window: '1m', storeTimeout: 50 });
    const [{ limiter, stall }, lenient] = [await start(), await start({ onStoreError: 'allow' })];
    const unlock = stall();
    for (let i = 0; i < 4; i++) {
      const refusal = { allowed: false, reason: 'store', retryAfterMs: 1000, degraded: false };
      expect(await limiter.consume('ann')).toMatchObject(refusal);
    }
    expect(await lenient.limiter.consume('ann')).toMatchObject({ allowed: true, degraded: true });
    unlock();
    expect([limiter.stats().healthy, await used()]).toEqual([true, 0]);
  });

  test('gets its settlements and releases once it is free', async () => {
    const rules = [
      { name: 'burst', limit: 100, window: '1m' },
      { name: 'quota', ...QUOTA },
      { name: 'slots', algorithm: 'concurrency', limit: 5, window: '1m' },
    ];
    const { start, stored } = fleet(simulated, { rules, storeTimeout: 50 });
    const { limiter, stall } = await start();
    const decision = await limiter.consume('ann');
    const unlock = stall();
    await Promise.all([decision.settle({ burst: 7, quota: 9 }), decision.release()]);
    await sleep(120);
    unlock();
    await passTimeUntil(async () => (await stored()).map(({ used }) => used).join() === '7,9,0');
  });
});
