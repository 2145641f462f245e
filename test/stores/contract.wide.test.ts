// What every store must do. The wide suites beside this one go into the details.
import { useManualBackend } from '../support/store-kinds';
import { stores } from '../support/stores';
import { ALGORITHMS } from './model';
import { closeLimiters, consumeAtOnce, countAdmitted, DAY, MINUTE, respond, timeline } from './timeline';

afterEach(closeLimiters);

const hourly = { limit: 10, window: '1h' };

describe.each([...stores, useManualBackend()])('$name', (store) => {
  test.each([
    ...ALGORITHMS.map((algorithm) => ({ algorithm, ...(algorithm === 'leaky-bucket' && { queue: 2 }) })),
    { algorithm: 'calendar-window' },
    { algorithm: 'concurrency' },
  ])('$algorithm admits the limit out of simultaneous calls, for each key, and recovers', async (rule) => {
    const window = rule.algorithm === 'calendar-window' ? 'day' : DAY;
    const { limiter, clock } = timeline(store, { ...rule, limit: 3, window });
    expect(countAdmitted(await consumeAtOnce(limiter, 10))).toBe(3);
    expect((await limiter.consume('other')).allowed).toBe(true);
    clock.nowMs += 2 * DAY;
    expect(countAdmitted(await consumeAtOnce(limiter, 10))).toBe(3);
  });

  test('charges all rules or none, and a peek charges none', async () => {
    const rules = [
      { name: 'client', ...hourly, limit: 1 },
      { name: 'site', ...hourly, key: 'global' },
    ];
    const { limiter } = timeline(store, { rules });
    await limiter.peek('client');
    expect(countAdmitted(await consumeAtOnce(limiter, 3))).toBe(1);
    expect((await limiter.usage('client')).map(({ used }) => used)).toEqual([1, 1]);
  });

  test('settles, refunds and releases', async () => {
    const rules = [
      { name: 'units', ...hourly },
      { name: 'slots', ...hourly, algorithm: 'concurrency' },
    ];
    const { limiter } = timeline(store, { rules });
    const used = async () => (await limiter.usage('client')).map(({ used }) => used);
    const [settled, refunded, released] = await consumeAtOnce(limiter, 3);
    await settled!.settle({ units: 5 });
    expect(await used()).toEqual([7, 3]);
    await refunded!.refund();
    expect(await used()).toEqual([6, 2]);
    await released!.release();
    expect(await used()).toEqual([6, 1]);
  });

  test('blocks, lists the block and resets', async () => {
    const { limiter } = timeline(store, hourly);
    await limiter.block('client', '1m');
    expect(await limiter.consume('client')).toMatchObject({ allowed: false, retryAfterMs: MINUTE });
    expect(await limiter.blocked()).toMatchObject([{ key: 'client' }]);
    await limiter.reset('client');
    expect([await limiter.blocked(), (await limiter.consume('client')).allowed]).toEqual([[], true]);
  });

  test('locks out for longer each time', async () => {
    const login = { ...hourly, limit: 1, key: 'attr:account', count: 'failed', lockout: ['1m', '15m'] };
    const { limiter, clock } = timeline(store, login);
    const ann = { attrs: { account: 'ann' } };
    for (const retryAfterMs of [MINUTE, 15 * MINUTE]) {
      await respond(await limiter.consume(ann), 401);
      expect(await limiter.consume(ann)).toMatchObject({ allowed: false, retryAfterMs });
      clock.nowMs += retryAfterMs;
    }
  });

  test('follows an override, and gives a notice once', async () => {
    const quota = { algorithm: 'fixed-window', ...hourly, notifyAt: 1, overrides: true };
    const { limiter } = timeline(store, quota);
    const notices: unknown[] = [];
    limiter.on('threshold', (notice) => notices.push(notice));
    await limiter.override({ rule: 'default', subject: 'client', limit: 2 });
    expect(countAdmitted(await consumeAtOnce(limiter, 5))).toBe(2);
    expect(notices).toMatchObject([{ key: 'client', threshold: 1, limit: 2 }]);
  });
});
