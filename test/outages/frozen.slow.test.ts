import { createLimiter } from 'rate-limiter-kit';
import { sleep } from '../../packages/core/src/platform/platform';
import { partsOf } from '../../packages/limiter/src/limiter';
import { respond } from '../stores/timeline';
import { until } from '../support/until';
import { admitted, DEFAULTS, logIn, LOGIN, QUOTA } from './default-settings';
import { fleet, postgres, redis } from './rig';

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

const options = { rules: [{ name: 'api', limit: 2, window: '1h' }], overrides: true };
const forAnn = { rule: 'api', subject: 'ann', limit: 5 };

test.each([redis, postgres])(
  'a process that starts while $name is frozen decides with the configured limit, says so, and catches up',
  async (kind) => {
    const { start, link } = fleet(kind, options);
    await (await start()).limiter.override(forAnn);
    const { store, stall } = await link();
    const thaw = stall();
    const limiter = createLimiter({ ...options, store, storeTimeout: 100 });
    const warnings: string[] = [];
    limiter.on('warning', ({ code }) => warnings.push(code));
    limiter.on('storeError', () => undefined);
    const decide = jest.spyOn(partsOf(limiter)!.kernel.store, 'decide');
    expect(await limiter.consume('ann')).toMatchObject({ allowed: true, limit: 2, degraded: true });
    // The wait for the overrides has used up the request's time.
    expect(decide).not.toHaveBeenCalled();
    expect(warnings).toEqual(['OVERRIDES_NOT_LOADED']);
    thaw();
    await until(async () => {
      const { limit, degraded } = await limiter.peek('ann');
      return limit === 5 && !degraded;
    });
    await limiter.close();
  },
);
