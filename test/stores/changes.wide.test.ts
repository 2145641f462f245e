// What happens to a count when something changes under it: the clock, the rule, or a reset.
import type { Limiter } from 'rate-limiter-kit';
import { useMatrixStores } from '../support/store-kinds';
import {
  closeLimiters,
  consumeAtOnce,
  countAdmitted,
  DAY,
  freshStore,
  MINUTE,
  SECOND,
  START_MS,
  timeline,
} from './timeline';

afterEach(closeLimiters);

const HOUR = 60 * MINUTE;
const left = async (limiter: Limiter) => (await limiter.peek('client', { cost: 0 })).remaining;
const REFUNDABLE = [
  { algorithm: 'sliding-window', window: DAY },
  { algorithm: 'sliding-log', window: DAY },
  { algorithm: 'sliding-counter', window: DAY },
  { algorithm: 'fixed-window', window: DAY },
  { algorithm: 'fixed-window', window: DAY, align: 'clock' },
  { algorithm: 'token-bucket', window: DAY },
  { algorithm: 'calendar-window', window: 'day' },
];

describe.each(useMatrixStores())('$name store', (store) => {
  describe('a clock that steps back by more than a window', () => {
    test.each([
      ...REFUNDABLE.filter(({ window }) => window === DAY),
      { algorithm: 'leaky-bucket', queue: 19 },
      { algorithm: 'concurrency' },
    ])('grants nothing and costs at most a window under %j', async (rule) => {
      const { limiter, clock } = timeline(store, { ...rule, limit: 20, window: 200, key: 'global' });
      expect(countAdmitted(await consumeAtOnce(limiter, 25))).toBe(20);
      clock.nowMs -= HOUR - 7;
      const refusal = await limiter.consume('client');
      expect(refusal.allowed).toBe(false);
      // The counter's estimate fades during the window after the one that was used.
      expect(refusal.resetAfterMs).toBe(
        rule.algorithm === 'sliding-counter' ? 393 : 'align' in rule ? 193 : 200,
      );
      clock.nowMs += refusal.resetAfterMs;
      const later = await consumeAtOnce(limiter, 25);
      expect(countAdmitted(later)).toBe(20);
      expect(later[0]!.delayMs).toBe(0);
    });

    test('carries a calendar count into the period that the clock shows', async () => {
      const { limiter, clock } = timeline(store, { algorithm: 'calendar-window', limit: 1, window: 'day' });
      await limiter.consume('client');
      clock.nowMs -= 30 * DAY - HOUR;
      expect(await limiter.consume('client')).toMatchObject({ allowed: false, retryAfterMs: 23 * HOUR });
    });

    test.each([3, 300])('still lets each of %d holders release its slot', async (limit) => {
      const { limiter, clock } = timeline(store, { algorithm: 'concurrency', limit, window: '10s' });
      const [first] = await consumeAtOnce(limiter, limit);
      clock.nowMs -= HOUR;
      await first!.release();
      expect(await left(limiter)).toBe(1);
      clock.nowMs += 4 * SECOND;
      await limiter.consume('client');
      clock.nowMs += 6 * SECOND;
      expect(await limiter.peek('client', { cost: 0 })).toMatchObject({
        remaining: limit - 1,
        resetAfterMs: 4 * SECOND,
      });
    });
  });

  test('a charge from before the bucket was last full earns no refund', async () => {
    const { limiter, clock } = timeline(store, {
      algorithm: 'token-bucket',
      limit: 60,
      window: '1m',
      burst: 5,
    });
    const old = [];
    for (; old.length < 55; clock.nowMs += SECOND) old.push(await limiter.consume('client'));
    let admitted = countAdmitted(await consumeAtOnce(limiter, 5));
    for (const decision of old) {
      await decision.refund();
      admitted += countAdmitted(await consumeAtOnce(limiter, 1));
    }
    expect(admitted).toBe(5);
  });

  test.each([
    [MINUTE - 1, 4],
    [MINUTE, 0],
  ])('a bucket that was never full since a charge %d ms ago refunds %d of its 4', async (ageMs, refunded) => {
    const rule = { algorithm: 'token-bucket', limit: 10, window: '1m', burst: 100 };
    const { limiter, clock } = timeline(store, rule);
    const old = await limiter.consume('client', { cost: 4 });
    await limiter.consume('client', { cost: 50 });
    clock.nowMs += ageMs;
    const before = await left(limiter);
    await old.refund();
    expect(await left(limiter)).toBe(before + refunded);
  });

  test('a sliding counter takes a refund from the window that was charged', async () => {
    const { limiter, clock } = timeline(store, { algorithm: 'sliding-counter', limit: 100, window: '1m' });
    clock.nowMs += MINUTE - SECOND;
    const earlier = await limiter.consume('client', { cost: 40 });
    clock.nowMs += 31 * SECOND;
    await limiter.consume('client', { cost: 10 });
    expect(await left(limiter)).toBe(70);
    await earlier.refund();
    expect(await left(limiter)).toBe(90);
  });

  test('a fixed window that is shortened ends at its new length, to the millisecond', async () => {
    const rule = { algorithm: 'fixed-window', limit: 5, window: '1h' } as const;
    const { limiter, clock } = timeline(store, rule);
    await limiter.consume('client', { cost: 5 });
    limiter.update([{ ...rule, window: '1m' }]);
    clock.nowMs += MINUTE - 1;
    expect(await left(limiter)).toBe(0);
    clock.nowMs += 1;
    expect(await left(limiter)).toBe(5);
  });

  describe.each(['before', 'after'])('when the clock steps back %s a reset made elsewhere', (when) => {
    test.each([...REFUNDABLE, { window: DAY, key: 'attr:account', count: 'failed', resetOnSuccess: true }])(
      'a refund leaves newer charges alone under %j',
      async (rule) => {
        const { limiterFor, clock } = freshStore(store, START_MS + HOUR);
        const elsewhere = limiterFor({ ...rule, limit: 10 });
        await elsewhere.close();
        const limiter = limiterFor({ ...rule, limit: 10 });
        const earlier = await limiter.consume('client', { cost: 4 });
        if (when === 'before') clock.nowMs -= 5 * SECOND;
        await elsewhere.reset('client');
        if (when === 'after') clock.nowMs -= 5 * SECOND;
        await limiter.consume('client', { cost: 7 });
        clock.nowMs += 10 * SECOND;
        await earlier.refund();
        expect(await left(limiter)).toBe(3);
      },
    );
  });

  describe.each(['elsewhere, a millisecond earlier', 'here, in the same millisecond'])(
    'after a reset made %s',
    (when) => {
      test.each(REFUNDABLE)('a refund leaves newer charges alone under %j', async (rule) => {
        const { limiterFor, clock } = freshStore(store);
        const options = { ...rule, limit: 10, soft: { limit: 4, window: DAY } };
        const elsewhere = limiterFor(options);
        await elsewhere.close();
        const limiter = limiterFor(options);
        const charge = (cost: number) => limiter.consume('client', { cost });
        const before = [await charge(10), await charge(4)];
        await (when.startsWith('here') ? limiter : elsewhere).reset('client');
        if (!when.startsWith('here')) clock.nowMs += 1;
        const [after] = [await charge(3), await charge(7), await charge(4)];
        for (const decision of before) await decision.refund();
        expect((await charge(1)).allowed).toBe(false);
        await after.refund();
        expect(await left(limiter)).toBe(3);
      });
    },
  );

  test.each([
    ['token-bucket', { limit: 10 }, 864_000],
    ['leaky-bucket', { limit: 10 }, 864_000],
    ['sliding-window', { limit: 10, window: '30d' }, DAY],
    ['sliding-log', { limit: 10, window: '30d' }, DAY],
    ['fixed-window', { limit: 10, window: '30d' }, DAY],
  ])(
    'after a %s rule is tightened to %j, the stated wait is the true one',
    async (algorithm, change, waitMs) => {
      const rule = { algorithm, limit: 10_000, window: '1d' };
      const { limiter, clock } = timeline(store, rule);
      await limiter.consume('client', { cost: 100 });
      limiter.update([{ ...rule, ...change } as never]);
      expect(await limiter.consume('client')).toMatchObject({ retryAfterMs: waitMs, resetAfterMs: waitMs });
      clock.nowMs += waitMs - 1;
      expect(await limiter.consume('client')).toMatchObject({ allowed: false, retryAfterMs: 1 });
      clock.nowMs += 1;
      expect((await limiter.consume('client')).allowed).toBe(true);
    },
  );
});
