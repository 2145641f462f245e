import { setTimeout as sleep } from 'node:timers/promises';
import { respond } from '../stores/timeline';
import { until } from '../support/until';
import { fleet, kinds, postgres, redis, sqlite } from './rig';

const DEFAULTS = { storeTimeout: undefined };
const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100 };
const LOGIN = {
  limit: 5,
  window: '1h',
  count: 'failed',
  lockout: '1m',
  resetOnSuccess: true,
  key: 'attr:account',
};

async function admitted(limiter, count: number, key = 'ann') {
  const decisions = await Promise.all(Array.from({ length: count }, () => limiter.consume(key)));
  return decisions.filter(({ allowed }) => allowed).length;
}

async function logIn(limiter, status: number) {
  const decision = await limiter.consume('ann');
  if (decision.allowed) await respond(decision, status);
  return decision.allowed;
}

describe.each([redis, postgres])('$name is frozen', (kind) => {
  test('10 requests, and 80 in the outage, are stored as 90', async () => {
    const { start, used } = fleet(kind, QUOTA, { realClock: true });
    const { limiter, stall } = await start(DEFAULTS);
    await admitted(limiter, 10);
    const thaw = stall();
    expect(await admitted(limiter, 80)).toBe(80);
    thaw();
    await until(async () => (await used()) === 90 && limiter.stats().healthy);
    expect(await admitted(limiter, 90)).toBe(10);
  });

  test('a right password whose refund it missed does not keep the next one out', async () => {
    const { start, used } = fleet(kind, LOGIN, { realClock: true });
    const { limiter, stall } = await start(DEFAULTS);
    for (let i = 0; i < 4; i++) await logIn(limiter, 401);
    const right = await limiter.consume('ann');
    const thaw = stall();
    await respond(right, 200);
    thaw();
    expect(await logIn(limiter, 200)).toBe(true);
    await limiter.close();
    expect(await used()).toBe(0);
  });
});

describe.each(kinds)('$name', (kind) => {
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
    const { start, stored } = fleet(kind, { rules });
    const { limiter, fail, heal } = await start();
    await fail();
    await admitted(limiter, 3);
    heal();
    await limiter.close();
    expect((await stored()).map(({ used }) => used)).toEqual([3, 0, 3, 3, 0, 0, 0]);
  });
});

test('the fallback goes on from a quota that is barely used', async () => {
  const { limiter, fail, heal } = await fleet(sqlite, QUOTA).start();
  await admitted(limiter, 10);
  await fail();
  expect(await admitted(limiter, 100)).toBe(90);
  heal();
});

test("the limiter's own 'fallback' still writes nothing back", async () => {
  const { start, used } = fleet(sqlite, { ...QUOTA, onStoreError: 'fallback' });
  const { limiter, fail, heal } = await start();
  await fail();
  await admitted(limiter, 3);
  heal();
  await limiter.close();
  expect(await used()).toBe(0);
});

test('fallbackRules replace a long rule, and its usage and settlements are still written back', async () => {
  const { start, used } = fleet(sqlite, {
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
  const { start, used } = fleet(sqlite, LOGIN);
  const { limiter, fail, heal } = await start();
  for (let i = 0; i < 4; i++) await logIn(limiter, 401);
  await fail();
  for (const status of [200, 401]) await logIn(limiter, status);
  heal();
  await limiter.close();
  expect(await used()).toBe(1);
});

test('a failure that ends in an outage still counts toward the lockout', async () => {
  const { start, stored } = fleet(sqlite, LOGIN);
  const { limiter, fail, heal } = await start();
  for (let i = 0; i < 4; i++) await logIn(limiter, 401);
  const last = await limiter.consume('ann');
  await fail();
  await respond(last, 401);
  heal();
  await limiter.close();
  expect(await stored()).toMatchObject([{ blocked: true }]);
});

test("a flood on one rule pushes out no other rule's usage", async () => {
  const rules = [
    { name: 'address', match: ({ path }) => path === '/', limit: 2, window: '1h', algorithm: 'fixed-window' },
    { name: 'quota', match: ({ path }) => path === '/paid', ...QUOTA },
  ].map((rule) => ({ ...rule, key: 'attr:id' }));
  const { start, stored, time } = fleet(sqlite, { rules });
  const { limiter, fail, heal, warnings } = await start();
  const paid = { path: '/paid', attrs: { id: 'ann' } };
  await fail();
  for (let id = 0; id <= 100_000; id++) await limiter.consume({ path: '/', attrs: { id } });
  await limiter.consume(paid, { cost: { quota: 7 } });
  expect(warnings).toMatchObject([{ code: 'USAGE_LOST', message: expect.stringContaining('"address"') }]);
  time.nowMs += 3_600_000;
  heal();
  await limiter.close();
  expect((await stored(paid)).find(({ rule }) => rule === 'quota')).toMatchObject({ used: 7 });
}, 90_000);

test('a process that has written back its usage makes no more calls', async () => {
  const { start, used } = fleet(redis, QUOTA);
  const { limiter, fail, recover } = await start(DEFAULTS);
  await fail();
  await admitted(limiter, 3);
  await recover();
  await until(async () => (await used()) === 3 && limiter.stats().healthy);
  const calls = jest.fn();
  limiter.on('storeCall', calls);
  await sleep(600);
  expect(calls).not.toHaveBeenCalled();
});

test('a charge whose call was sent twice can be refunded', async () => {
  const { start, used } = fleet(
    redis,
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

describe('a key that stays locked', () => {
  test('is refused after 3 s, however many wait for it', async () => {
    const { limiter, stall } = await fleet(sqlite, QUOTA).start(DEFAULTS);
    const unlock = stall();
    const timer = setTimeout(unlock, 4500);
    const decisions = await Promise.all([0, 5, 10].map((ms) => sleep(ms).then(() => limiter.consume('ann'))));
    expect(decisions.map(({ reason }) => reason)).toEqual(['store', 'store', 'store']);
    clearTimeout(timer);
    unlock();
  });

  test('is refused with no outage, unless the rule says to allow', async () => {
    const { start, used } = fleet(sqlite, { limit: 5, window: '1m', storeTimeout: 50 });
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
    const { start, stored } = fleet(sqlite, { rules, storeTimeout: 50 });
    const { limiter, stall } = await start();
    const decision = await limiter.consume('ann');
    const unlock = stall();
    await Promise.all([decision.settle({ burst: 7, quota: 9 }), decision.release()]);
    await sleep(120);
    unlock();
    await until(async () => (await stored()).map(({ used }) => used).join() === '7,9,0');
  });
});
