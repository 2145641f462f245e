import { memory, useRedis } from '../support/store-kinds';
import { ALGORITHMS, capacityOf, LONGEST_MS } from './model';
import {
  answerOf,
  closeLimiters,
  consumeAtOnce,
  countAdmitted,
  DAY,
  MINUTE,
  SECOND,
  START_MS,
  timeline,
} from './timeline';

afterEach(closeLimiters);

describe.each([memory, useRedis()])('$name store', (store) => {
  test.each([undefined, ...ALGORITHMS.filter((name) => name !== 'leaky-bucket')])(
    '10 simultaneous messages at 3 per second refuse exactly 7 (algorithm: %s)',
    async (algorithm) => {
      const { limiter } = timeline(store, { algorithm, limit: 3, window: '1s' });
      const decisions = await consumeAtOnce(limiter, 10);
      expect(decisions.filter(({ allowed }) => !allowed)).toHaveLength(7);
    },
  );

  test('a bucket of 50 refilled at 10 per second admits 50, then 10 a second', async () => {
    const { limiter, clock } = timeline(store, {
      algorithm: 'token-bucket',
      limit: 10,
      window: '1s',
      burst: 50,
    });
    const admitted = [];
    for (let second = 0; second < 4; second++, clock.nowMs += SECOND) {
      admitted.push(countAdmitted(await consumeAtOnce(limiter, 60)));
    }
    expect(admitted).toEqual([50, 10, 10, 10]);
    expect((await limiter.peek('client')).limit).toBe(50);
  });

  test('a token bucket whose period is no whole millisecond does not drift', async () => {
    const { limiter, clock } = timeline(store, { algorithm: 'token-bucket', limit: 3, window: '1s' });
    await limiter.consume('client', { cost: 3 });
    for (let token = 0; token < 60; token++) {
      clock.nowMs += (await limiter.peek('client')).retryAfterMs;
      await limiter.consume('client');
    }
    expect(clock.nowMs - START_MS).toBe(20 * SECOND);
  });

  test('a sliding counter of 7 per minute, with 5 then 3 and 30% in, refuses the next', async () => {
    const { limiter, clock } = timeline(store, { algorithm: 'sliding-counter', limit: 7, window: '1m' });
    expect(countAdmitted(await consumeAtOnce(limiter, 5))).toBe(5);
    clock.nowMs += 1.3 * MINUTE;
    expect(countAdmitted(await consumeAtOnce(limiter, 3))).toBe(3);
    // 5 × 0.7 + 3 + 1 = 7.5, which falls to 7 at 40% in.
    expect(await limiter.consume('client')).toMatchObject({
      allowed: false,
      remaining: 0,
      retryAfterMs: 6000,
    });
  });

  test.each(['sliding-window', 'sliding-log', 'fixed-window', 'token-bucket'])(
    '%s at 1 per 60 s tells a request at 45.2 s to wait 14.8 s',
    async (algorithm) => {
      const { limiter, clock } = timeline(store, { algorithm, limit: 1, window: '60s' });
      await limiter.consume('client');
      clock.nowMs += 45_200;
      expect(await limiter.consume('client')).toMatchObject({ allowed: false, retryAfterMs: 14_800 });
    },
  );

  test('the default algorithm stamps a slice with its latest hit; the log keeps each hit', async () => {
    const waits = [];
    for (const options of [{}, { algorithm: 'sliding-log' }]) {
      const { limiter, clock } = timeline(store, { ...options, limit: 2, window: '1m' });
      await limiter.consume('client');
      clock.nowMs += 999;
      await limiter.consume('client');
      waits.push((await limiter.consume('client')).retryAfterMs);
    }
    expect(waits).toEqual([60_000, 59_001]);
  });

  test.each([
    [{}, 60_000],
    [{ align: 'clock' }, 15_000],
  ])(
    'a fixed window with %j, first hit 45 s into a minute, ends after %d ms',
    async (options, resetAfterMs) => {
      const rule = { algorithm: 'fixed-window', limit: 1, window: '1m', ...options };
      const { limiter } = timeline(store, rule, START_MS + 45 * SECOND);
      expect(await limiter.consume('client')).toMatchObject({ allowed: true, resetAfterMs });
    },
  );

  test.each([
    [{}, [0, 334, 667, 1000]],
    [{ queue: 0 }, [0]],
    [{ queue: 5 }, [0, 334, 667, 1000, 1334, 1667]],
    [{ maxWait: 667 }, [0, 334, 667]],
    [{ maxWait: '666ms' }, [0, 334]],
  ])('a leaky bucket of 3 per second with %j books the delays %j', async (options, delaysMs) => {
    const { limiter } = timeline(store, { algorithm: 'leaky-bucket', limit: 3, window: '1s', ...options });
    const decisions = await consumeAtOnce(limiter, 10);
    expect(decisions.filter(({ allowed }) => allowed).map(({ delayMs }) => delayMs)).toEqual(delaysMs);
  });

  test('one token of 10^9 per 31 days takes 2.6784 ms', async () => {
    const { limiter, clock } = timeline(store, { algorithm: 'token-bucket', limit: 1e9, window: '31d' });
    await limiter.consume('client', { cost: 1e9 });
    expect((await limiter.peek('client')).retryAfterMs).toBe(3);
    expect((await limiter.peek('client', { cost: 10_000 })).retryAfterMs).toBe(26_784);
    clock.nowMs += 31 * DAY - 1;
    expect(await limiter.consume('client', { cost: 1e9 })).toMatchObject({
      remaining: 1e9 - 1,
      retryAfterMs: 1,
    });
  });

  test('a finite duration is at most 10^15 ms', async () => {
    const { limiter } = timeline(store, { algorithm: 'token-bucket', limit: 1, window: '400d', burst: 1e12 });
    await limiter.consume('client', { cost: 1e12 });
    expect(await limiter.consume('client', { cost: 1e12 })).toMatchObject({
      allowed: false,
      retryAfterMs: LONGEST_MS,
      resetAfterMs: LONGEST_MS,
    });
  });

  test.each([
    { algorithm: 'token-bucket', burst: 5 },
    { algorithm: 'leaky-bucket', queue: 5 },
  ])('limit 0 refuses even with %j', async (options) => {
    const { limiter } = timeline(store, { ...options, limit: 0, window: '1s' });
    expect(await limiter.consume('client')).toMatchObject({
      allowed: false,
      remaining: 0,
      retryAfterMs: Infinity,
    });
  });

  describe.each(ALGORITHMS)('%s', (algorithm) => {
    test('a 30-day window still refuses on day 29', async () => {
      const rule = { algorithm, limit: 1, window: 30 * DAY };
      const { limiter, clock } = timeline(store, rule);
      expect((await limiter.consume('client', { cost: capacityOf(rule) })).allowed).toBe(true);
      clock.nowMs += 29 * DAY;
      expect((await limiter.consume('client')).allowed).toBe(false);
    });

    test.each([0, 1])('limit 0 refuses a cost of %d, with no NaN', async (cost) => {
      const { limiter } = timeline(store, { algorithm, limit: 0, window: '1s' });
      expect(answerOf(await limiter.consume('client', { cost }))).toEqual({
        allowed: false,
        limit: 0,
        remaining: 0,
        retryAfterMs: Infinity,
        resetAfterMs: 0,
        delayMs: 0,
      });
    });
  });
});
