import fc from 'fast-check';
import { matrix } from '../support/matrix';
import { memory, useRedis } from '../support/store-kinds';
import { ALGORITHMS, Model } from './model';
import { everyday, extreme, forAll, rules, scenarios, type Scenario } from './scenarios';
import { answerOf, timeline } from './timeline';

// The SQL stores run the memory store's algorithms. The parity suite holds them, and Redis, to its answers.
describe.each([matrix(() => memory, useRedis)()])('$name store against the BigInt models', (store) => {
  async function agrees({ rule, startMs, steps }: Scenario) {
    const { limiter, clock } = timeline(store, rule, startMs);
    const model = new Model(rule);
    for (const { advanceMs, cost } of steps) {
      clock.nowMs += advanceMs;
      expect(answerOf(await limiter.consume('client', { cost }))).toEqual(model.consume(clock.nowMs, cost));
    }
  }

  describe.each(ALGORITHMS)('%s', (algorithm) => {
    test('everyday limits', () => forAll(scenarios(rules(algorithm, everyday)), 60, agrees));

    test('limits to 10^12, windows from 1 ms to 400 days', () =>
      forAll(scenarios(rules(algorithm, extreme)), 60, agrees));

    test('a clock that also steps back', () =>
      forAll(scenarios(rules(algorithm, everyday), { stepsBack: true }), 30, agrees));
  });

  test('leaky-bucket with maxWait', () => {
    const withMaxWait = rules('leaky-bucket', fc.oneof(everyday, extreme)).chain((rule) =>
      fc.noBias(fc.integer({ min: 1, max: rule.window })).map((maxWait) => ({ ...rule, maxWait })),
    );
    return forAll(scenarios(withMaxWait), 60, agrees);
  });

  test.each(['sliding-window', 'sliding-log'] as const)('%s with a hit in every slice', (algorithm) =>
    agrees({
      rule: { algorithm, limit: 150, window: 601 },
      startMs: 1_700_000_000_003,
      steps: Array.from({ length: 250 }, (_, index) => ({
        advanceMs: 3 + (index % 7),
        cost: 1 + (index % 3),
      })),
    }),
  );

  test('several rules of any algorithms are charged all or not at all', () => {
    const anyRule = fc.oneof(...ALGORITHMS.map((algorithm) => rules(algorithm, everyday)));
    const source = fc.tuple(scenarios(anyRule), fc.array(anyRule, { minLength: 1, maxLength: 2 }));
    return forAll(source, 60, async ([{ rule, startMs, steps }, others]) => {
      const named = [rule, ...others].map((each, index) => ({ ...each, name: `rule${index}` }));
      const { limiter, clock } = timeline(store, { rules: named }, startMs);
      const models = named.map((each) => new Model(each));
      for (const { advanceMs, cost } of steps) {
        clock.nowMs += advanceMs;
        const costOf = (index: number) => (index === 0 ? cost : 1);
        const allowed = models.every((model, index) => model.fits(clock.nowMs, costOf(index)));
        const expected = models.map((model, index) => model.consume(clock.nowMs, costOf(index), allowed));

        const decision = await limiter.consume('client', { cost: { rule0: cost } });

        expect(decision).toMatchObject({
          allowed,
          retryAfterMs: Math.max(...expected.map((each) => each.retryAfterMs)),
          delayMs: allowed ? Math.max(...expected.map((each) => each.delayMs)) : 0,
          results: expected.map((each, index) => ({
            rule: `rule${index}`,
            allowed: each.allowed,
            remaining: each.remaining,
            retryAfterMs: each.retryAfterMs,
            resetAfterMs: each.resetAfterMs,
          })),
        });
      }
    });
  });
});
