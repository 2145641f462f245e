import { memory, useRedis } from '../support/store-kinds';
import { closeLimiters, DAY, timeline } from './timeline';

const on = (date: string) => Date.parse(`2026-${date}T12:00:00Z`);
const QUOTA = {
  key: 'attr:org',
  algorithm: 'calendar-window',
  window: 'month',
  limit: 100,
  anchor: 'attr:from',
};
const ACME = { attrs: { org: 'acme', from: '2025-01-20' } };

afterEach(closeLimiters);

describe.each([memory, useRedis()])('$name', (store) => {
  function setUp(options = {}) {
    const { limiter, clock } = timeline(store, { ...QUOTA, ...options }, on('05-25'));
    limiter.on('warning', () => undefined);
    const admits = async (date: string, subject, cost = 1) => {
      clock.nowMs = on(date);
      return (await limiter.consume(subject, { cost })).allowed;
    };
    return { limiter, admits };
  }

  test('a job that knows no anchor does not end the period on the first of the month', async () => {
    const { admits } = setUp();
    const admitted = [await admits('05-25', 'acme', 100), await admits('06-01', 'acme')];
    admitted.push(await admits('06-19', ACME), await admits('06-20', ACME, 100));
    expect(admitted).toEqual([true, false, false, true]);
  });

  test.each([['acme'], [{ attrs: { org: 'acme' } }], [{ path: '/' }]])(
    'a charge for %j follows the stored period',
    async (subject) => {
      const { admits, limiter } = setUp({ attrs: () => ({ org: 'acme' }) });
      await admits('05-25', ACME, 50);
      await admits('05-26', subject, 40);
      const refunded = await limiter.consume(subject, { cost: 10 });
      expect(refunded.resetAfterMs).toBe(24.5 * DAY);
      expect(await admits('06-01', subject)).toBe(false);
      await refunded.refund();
      expect([await admits('06-01', ACME, 11), await admits('06-20', subject, 100)]).toEqual([false, true]);
    },
  );

  test.each([
    ['token-bucket', [60, 30, 30]],
    ['sliding-window', [600, 570, 570]],
    ['sliding-log', [600, 570, 570]],
    ['fixed-window', [600, 570, 570]],
  ])('%s tells when more quota comes', async (algorithm, seconds) => {
    const { limiter, clock } = timeline(store, { algorithm, limit: 10, window: '10m' });
    const refillAfter = async (cost: number) =>
      (await limiter.consume('ann', { cost }))['chargeResults'][0].refillAfterMs / 1000;
    const first = await refillAfter(1);
    clock.nowMs += 30_000;
    expect([first, await refillAfter(1), await refillAfter(8)]).toEqual(seconds);
  });
});
