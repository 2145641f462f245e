import { sleep } from '../../packages/core/src/platform/platform';
import { passTimeUntil } from '../support/simulated-platform';
import { fleet, simulated } from './rig';

const QUOTA = { algorithm: 'calendar-window', window: 'month', limit: 100 };

test('past 100,000 keys it warns once and still limits, and expired usage makes room', async () => {
  const { start, used, time } = fleet(simulated, {
    ...QUOTA,
    algorithm: 'fixed-window',
    window: '1m',
    limit: 2,
    onStoreError: 'reconcile',
  });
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
  await passTimeUntil(async () => (await used()) === 1);
});

test("a flood on one rule pushes out no other rule's usage", async () => {
  const rules = [
    { name: 'address', match: ({ path }) => path === '/', limit: 2, window: '1h', algorithm: 'fixed-window' },
    { name: 'quota', match: ({ path }) => path === '/paid', ...QUOTA },
  ].map((rule) => ({ ...rule, key: 'attr:id' }));
  const { start, stored, time } = fleet(simulated, { rules });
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

test('a flood of other keys is remembered only up to a bound, and pushes out no spent quota', async () => {
  const { limiter, fail } = await fleet(simulated, { ...QUOTA, limit: 10, onStoreError: 'fallback' }).start();
  const flood = async (from: number, to: number) => {
    for (let at = from; at < to; at += 1000)
      await Promise.all(Array.from({ length: 1000 }, (_, i) => limiter.consume(`k${at + i}`, { cost: 6 })));
  };
  await limiter.consume('before', { cost: 10 });
  await flood(0, 51_000);
  await limiter.consume('during', { cost: 10 });
  await flood(51_000, 60_000);
  await fail();
  for (const key of ['before', 'during'])
    expect(await limiter.consume(key)).toMatchObject({ allowed: false });
  expect(await limiter.peek('k59999', { cost: 0 })).toMatchObject({ remaining: 10 });
}, 90_000);
