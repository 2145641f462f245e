import type { Limiter } from 'rate-limiter-kit';
import { useMatrixStores } from '../support/store-kinds';
import { closeLimiters, DAY, MINUTE, SECOND, timeline } from './timeline';

afterEach(closeLimiters);

const left = async (limiter: Limiter) => (await limiter.peek('a', { cost: 0 })).remaining;
const WINDOWED = [
  ...['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'].map(
    (algorithm) => ({ algorithm, window: DAY }),
  ),
  { algorithm: 'calendar-window', window: 'day' },
];

describe.each(useMatrixStores())('$name', (subject) => {
  test.each([
    ['a day of 23 hours', 'day', 'America/New_York', '2025-03-09T05:00Z', '2025-03-10T04:00Z'],
    ['a day of 25 hours', 'day', 'America/New_York', '2025-11-02T04:00Z', '2025-11-03T05:00Z'],
    ['a day with no midnight', 'day', 'America/Santiago', '2025-09-07T04:00Z', '2025-09-08T03:00Z'],
    ['a day with two midnights', 'day', 'America/Havana', '2025-11-02T04:00Z', '2025-11-03T05:00Z'],
    ['a week from Monday', 'week', undefined, '2024-12-30T00:00Z', '2025-01-06T00:00Z'],
    ['a week in which the clocks change', 'week', 'Europe/Berlin', '2025-03-23T23:00Z', '2025-03-30T22:00Z'],
    ['a leap February', 'month', undefined, '2024-02-01T00:00Z', '2024-03-01T00:00Z'],
    ['a December east of UTC', 'month', 'Asia/Kolkata', '2025-11-30T18:30Z', '2025-12-31T18:30Z'],
  ])('calendar-window: %s', async (_name, window, timeZone, from, to) => {
    const [startMs, endMs] = [Date.parse(from), Date.parse(to)];
    const { clock, limiter } = timeline(
      subject,
      { algorithm: 'calendar-window', limit: 1, window, timeZone },
      startMs - 1,
    );
    expect(await limiter.consume('a')).toMatchObject({ allowed: true, resetAfterMs: 1 });
    clock.nowMs = startMs;
    expect(await limiter.consume('a')).toMatchObject({ allowed: true, resetAfterMs: endMs - startMs });
    clock.nowMs = endMs - 1;
    expect(await limiter.consume('a')).toMatchObject({ allowed: false, retryAfterMs: 1 });
    clock.nowMs = endMs;
    expect((await limiter.consume('a')).allowed).toBe(true);
  });

  test('calendar-window: a spent month that becomes a day ends with that day', async () => {
    const rule = { algorithm: 'calendar-window', limit: 1 } as const;
    const { clock, limiter } = timeline(subject, { ...rule, window: 'month' }, Date.UTC(2025, 0, 10));
    await Promise.all([limiter.consume('a'), limiter.consume('b')]);
    limiter.update([{ ...rule, window: 'day' }]);
    expect(await limiter.consume('a')).toMatchObject({ allowed: false, retryAfterMs: DAY });
    clock.nowMs += DAY;
    expect(await limiter.consume('a')).toMatchObject({ allowed: true, resetAfterMs: DAY });
    clock.nowMs += 5 * DAY;
    expect((await limiter.consume('b')).allowed).toBe(true);
  });

  describe.each(WINDOWED)('$algorithm', (rule) => {
    const start = () => timeline(subject, { ...rule, limit: 10 });

    test('gives back once', async () => {
      const { limiter } = start();
      const [settled, refunded] = [
        await limiter.consume('a', { cost: 6 }),
        await limiter.consume('a', { cost: 3 }),
      ];
      await Promise.all([
        settled.settle(4),
        settled.settle(4),
        settled.refund(),
        refunded.refund(),
        refunded.refund(),
      ]);
      expect(await left(limiter)).toBe(6);
    });

    test('a late give-back credits nothing, and a late extra goes to the current window', async () => {
      const { limiter, clock } = start();
      const [less, more] = [await limiter.consume('a', { cost: 4 }), await limiter.consume('a', { cost: 4 })];
      clock.nowMs += 2 * DAY;
      await limiter.consume('a', { cost: 5 });
      await less.settle(0);
      await more.settle(6);
      expect(await left(limiter)).toBe(3);
    });

    test('a debt is waited out', async () => {
      const { limiter, clock } = start();
      await (await limiter.consume('a')).settle(30);
      const retryAfterMs =
        { 'token-bucket': 181_440_000, 'sliding-counter': 146_880_000 }[rule.algorithm] ?? DAY;
      expect(await limiter.consume('a')).toMatchObject({ allowed: false, remaining: 0, retryAfterMs });
      clock.nowMs += retryAfterMs - 1;
      expect((await limiter.consume('a')).allowed).toBe(false);
      clock.nowMs += 1;
      expect((await limiter.consume('a')).allowed).toBe(true);
    });

    test('update keeps the counts of a name and algorithm that stay', async () => {
      const { limiter } = start();
      await limiter.consume('a', { cost: 7 });
      limiter.update([{ ...rule, limit: 20 } as never]);
      expect(await left(limiter)).toBe(13);
      limiter.update([{ ...rule, name: 'other', limit: 20 } as never]);
      expect(await left(limiter)).toBe(20);
    });

    test('an overdraft takes the whole cost, and gets its own refund', async () => {
      const { limiter } = timeline(subject, { ...rule, limit: 10, soft: { limit: 4, window: '1m' } });
      expect((await limiter.consume('a', { cost: 8 })).soft).toBe(false);
      const over = await limiter.consume('a', { cost: 3 });
      expect(over).toMatchObject({ allowed: true, soft: true, remaining: 2 });
      expect(await limiter.consume('a', { cost: 3 })).toMatchObject({
        allowed: false,
        soft: false,
        retryAfterMs: MINUTE,
      });
      await over.refund();
      expect(await limiter.consume('a', { cost: 4 })).toMatchObject({ soft: true, remaining: 2 });
    });
  });

  test('a place is held until its release or the end of its lease, and is freed once', async () => {
    const { limiter, clock } = timeline(subject, { algorithm: 'concurrency', limit: 2, window: '30s' });
    const [released, lapsed] = [await limiter.consume('a'), await limiter.consume('a')];
    expect(await limiter.consume('a')).toMatchObject({ allowed: false, retryAfterMs: SECOND });
    await released.release();
    clock.nowMs += 30 * SECOND - 1;
    await limiter.consume('a');
    await released.release();
    expect(await left(limiter)).toBe(0);
    clock.nowMs += 1;
    expect((await limiter.consume('a')).allowed).toBe(true);
    await lapsed.release();
    expect(await left(limiter)).toBe(0);
  });

  test('shadow rules neither refuse nor delay, even when blocked', async () => {
    const { limiter } = timeline(subject, {
      rules: [
        { name: 'tight', limit: 1, window: '1m', blockFor: '1h', mode: 'shadow' },
        { name: 'queue', algorithm: 'leaky-bucket', limit: 5, window: '1s', mode: 'shadow' },
      ],
    });
    await limiter.consume('a');
    expect(await limiter.consume('a')).toMatchObject({
      allowed: true,
      rule: null,
      delayMs: 0,
      results: [
        { shadow: true, allowed: false, blocked: true },
        { shadow: true, delayMs: 200 },
      ],
    });
  });

  test('a block runs from the first refusal and is not extended', async () => {
    const { limiter, clock } = timeline(subject, { limit: 1, window: '1s', blockFor: '1m' });
    await limiter.consume('a');
    expect((await limiter.consume('a')).retryAfterMs).toBe(MINUTE);
    clock.nowMs += MINUTE - 1;
    expect((await limiter.consume('a')).retryAfterMs).toBe(1);
    expect(await limiter.blocked()).toEqual([{ rule: 'default', key: 'a', retryAfterMs: 1 }]);
    clock.nowMs += 1;
    expect((await limiter.consume('a')).allowed).toBe(true);
    expect(await limiter.blocked()).toEqual([]);
  });

  test('block needs no blockFor, spares global rules, outlasts update, and is lifted by reset', async () => {
    const rules = [
      { name: 'own', limit: 5, window: '1s' },
      { name: 'site', key: 'global', limit: 5, window: '1s' },
    ] as const;
    const { limiter } = timeline(subject, { rules });
    await limiter.block('a', '1h');
    limiter.update(rules);
    expect(await limiter.consume('a')).toMatchObject({
      allowed: false,
      rule: 'own',
      retryAfterMs: 60 * MINUTE,
    });
    expect((await limiter.consume('b')).allowed).toBe(true);
    await limiter.reset('a');
    expect((await limiter.consume('a')).allowed).toBe(true);
  });
});
