import fc from 'fast-check';
import { runsOf } from '../support/seed';
import { memory } from '../support/store-kinds';
import { ALGORITHMS, capacityOf } from './model';
import { everyday, extreme, forAll, rules, scenarios } from './scenarios';
import { answerOf, closeLimiters, MINUTE, timeline } from './timeline';

afterEach(closeLimiters);

test.each(['sliding-window', 'sliding-log'] as const)(
  '%s never admits more than the limit in a span of one window',
  (algorithm) =>
    forAll(scenarios(rules(algorithm, everyday)), 60, async ({ rule, startMs, steps }) => {
      const { limiter, clock } = timeline(memory, rule, startMs);
      const admitted: { atMs: number; cost: number }[] = [];
      for (const { advanceMs, cost } of steps) {
        clock.nowMs += advanceMs;
        if ((await limiter.consume('client', { cost })).allowed) admitted.push({ atMs: clock.nowMs, cost });
        const inSpan = admitted.filter(({ atMs }) => atMs > clock.nowMs - rule.window);
        expect(inSpan.reduce((sum, hit) => sum + hit.cost, 0)).toBeLessThanOrEqual(rule.limit);
      }
    }),
);

describe.each(ALGORITHMS)('%s', (algorithm) => {
  const anyScenario = scenarios(rules(algorithm, fc.oneof(everyday, extreme)));
  const rule = { algorithm, limit: 4, window: MINUTE };
  const capacity = capacityOf(rule);

  test('a retry passes at retryAfterMs and not a millisecond earlier', async () => {
    let retries = 0;
    await forAll(anyScenario, 25, async ({ rule, startMs, steps }) => {
      const { limiter, clock } = timeline(memory, rule, startMs);
      for (const { advanceMs, cost } of steps) {
        clock.nowMs += advanceMs;
        const { allowed, retryAfterMs } = await limiter.consume('client', { cost });
        expect(retryAfterMs === Infinity).toBe(cost > capacityOf(rule));
        if (allowed || retryAfterMs === Infinity) continue;
        clock.nowMs += retryAfterMs - 1;
        expect(await limiter.consume('client', { cost })).toMatchObject({
          allowed: false,
          retryAfterMs: 1,
        });
        clock.nowMs += 1;
        expect(await limiter.consume('client', { cost })).toMatchObject({ allowed: true, retryAfterMs: 0 });
        retries += 1;
      }
    });
    expect(retries).toBeGreaterThan(runsOf(20));
  });

  test('refusals change nothing, and peek answers as consume does', () =>
    forAll(anyScenario, 20, async ({ rule, startMs, steps }) => {
      const { limiter, clock } = timeline(memory, rule, startMs);
      for (const { advanceMs, cost } of steps) {
        clock.nowMs += advanceMs;
        // The polite client asks first, so it is never refused; the pushy one always tries.
        const peeked = answerOf(await limiter.peek('polite', { cost }));
        expect(answerOf(await limiter.consume('pushy', { cost }))).toEqual(peeked);
        if (peeked.allowed) expect(answerOf(await limiter.consume('polite', { cost }))).toEqual(peeked);
      }
    }));

  test('the whole capacity is back at resetAfterMs and not a millisecond earlier', async () => {
    const { limiter, clock } = timeline(memory, rule);
    await limiter.consume('client');
    clock.nowMs += 7001;
    const { resetAfterMs } = await limiter.consume('client', { cost: 2 });
    clock.nowMs += resetAfterMs - 1;
    expect((await limiter.consume('client', { cost: capacity })).allowed).toBe(false);
    clock.nowMs += 1;
    expect((await limiter.consume('client', { cost: capacity })).allowed).toBe(true);
  });

  test('a cost that can never fit waits for ever and takes nothing', async () => {
    const { limiter } = timeline(memory, rule);
    expect(await limiter.consume('client', { cost: capacity + 1 })).toMatchObject({
      allowed: false,
      remaining: 4,
      retryAfterMs: Infinity,
      resetAfterMs: 0,
    });
    expect((await limiter.consume('client', { cost: capacity })).allowed).toBe(true);
  });

  test('neither a peek nor a cost of 0 starts a window', async () => {
    const { limiter, clock } = timeline(memory, rule);
    await limiter.peek('seen');
    await limiter.consume('seen', { cost: 0 });
    clock.nowMs += 20_000;
    expect(answerOf(await limiter.consume('seen'))).toEqual(answerOf(await limiter.consume('new')));
  });

  test.each([1, MINUTE])('a clock that steps back %d ms grants nothing', async (gapMs) => {
    const { limiter, clock } = timeline(memory, rule);
    await limiter.consume('client', { cost: capacity - 1 });
    clock.nowMs -= gapMs;
    expect((await limiter.consume('client')).allowed).toBe(true);
    const behind = await limiter.consume('client');
    clock.nowMs += gapMs;
    const caughtUp = await limiter.consume('client');

    expect([behind.allowed, caughtUp.allowed]).toEqual([false, false]);
    expect(behind.retryAfterMs).toBe(caughtUp.retryAfterMs + gapMs);
    expect(behind.resetAfterMs).toBe(caughtUp.resetAfterMs + gapMs);
  });

  test('reset forgives one key and no other', async () => {
    const { limiter } = timeline(memory, rule);
    const first = answerOf(await limiter.consume('forgiven', { cost: capacity }));
    await limiter.consume('other', { cost: capacity });
    await limiter.reset('forgiven');
    await limiter.reset('never seen');
    expect(answerOf(await limiter.consume('forgiven', { cost: capacity }))).toEqual(first);
    expect((await limiter.consume('other')).allowed).toBe(false);
  });
});
