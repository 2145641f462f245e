import fc from 'fast-check';
import { type Rule } from 'rate-limiter-kit';
import { platform } from '../../packages/core/src/platform/platform';
import { seed } from '../support/seed';
import { until } from '../support/until';
import { testOneBudget } from './regions-budget';
import { send, synced, world } from './regions-rig';

const TEN: Rule = { limit: 10, window: '1m' };

test('a backlog of more keys than may be under way at once arrives whole', async () => {
  const { regions, remaining } = await world([TEN], '1m');
  const [a] = regions;
  await Promise.all(Array.from({ length: 10_100 }, (_, i) => a.limiter.consume(`key${i}`)));
  await a.limiter.close();
  expect([await remaining('key0'), await remaining('key10099')].flat()).toEqual(Array(6).fill(9));
  expect(a.dropped).toEqual([0, 0]);
});

test('what did not fit under way does not wait for the next interval', async () => {
  const { regions, remaining } = await world([TEN], '1m');
  const [a] = regions;
  const timers = jest.spyOn(platform.clock, 'inBackground');
  await Promise.all(Array.from({ length: 10_100 }, (_, i) => a.limiter.consume(`key${i}`)));
  // The first interval ends now.
  for (const [, tick] of timers.mock.calls.filter(([waitMs]) => waitMs === 60_000)) tick();
  timers.mockRestore();
  await until(async () => String(await remaining('key10099')) === '9,9,9');
  expect(a.dropped).toEqual([0, 0]);
});

test('after any mix of charges, settling and cut links, every region has the same count', async () => {
  const { regions, remaining } = await world([{ limit: 1000, window: '1m' }]);
  const region = fc.constantFrom(0, 1, 2);
  const step = fc.record({
    from: region,
    cost: fc.nat(9),
    total: fc.nat(9),
    cut: fc.option(region, { freq: 2 }),
  });
  const plans = fc.sample(fc.array(step, { minLength: 15 }), { seed, numRuns: 4 });
  for (const [run, steps] of plans.entries()) {
    const decisions = [];
    for (const { from, cost, cut } of steps) {
      decisions.push(await regions[from].limiter.consume(`key${run}`, { cost }));
      await new Promise(setImmediate);
      if (cut !== null) regions[cut].link.cut();
      for (const { link } of regions) link.heal();
    }
    await Promise.all(decisions.map((decision, i) => decision.settle(steps[i]!.total)));
    await Promise.all(regions.map((each) => synced(each, () => send(each, `key${run}`, 1))));
    const left = 997 - steps.reduce((sum, { total }) => sum + total, 0);
    expect(await remaining(`key${run}`)).toEqual([left, left, left]);
  }
});

describe.each<Rule>([
  { ...TEN, algorithm: 'sliding-log' },
  { ...TEN, algorithm: 'sliding-counter' },
  { ...TEN, algorithm: 'fixed-window' },
  { ...TEN, algorithm: 'fixed-window', align: 'clock' },
  { ...TEN, algorithm: 'token-bucket' },
  { limit: 10, window: 'day', algorithm: 'calendar-window' },
])('%j', (rule) => testOneBudget(rule));
