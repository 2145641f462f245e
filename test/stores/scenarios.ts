import fc from 'fast-check';
import { capacityOf, type Algorithm, type ModelRule } from './model';
import { closeLimiters, DAY, START_MS } from './timeline';
import { runsOf, seed } from '../support/seed';
import type { StoreUnderTest } from '../support/store-kinds';

export interface Scenario {
  rule: ModelRule;
  startMs: number;
  steps: { advanceMs: number; cost: number }[];
}

type Size = fc.Arbitrary<{ limit: number; window: number }>;

const upTo = (max: number, min = 0) => fc.integer({ min, max });

// fast-check favours small numbers and the ends of a range; rounding faults hide in between.
const anywhereUpTo = (max: number, min = 0) => fc.oneof(upTo(max, min), fc.noBias(upTo(max, min)));

export const everyday: Size = fc.record({
  limit: upTo(12, 1),
  window: fc.oneof(upTo(200, 2), fc.constantFrom(1000, 10_000, 60_000), anywhereUpTo(100_000, 61)),
});

export const extreme: Size = fc.oneof(
  fc.constantFrom(
    { limit: 1e9, window: 31 * DAY },
    { limit: 1e12, window: 400 * DAY },
    { limit: 1e12 - 11, window: 400 * DAY - 1 },
    { limit: 1e12, window: 1 },
    { limit: 1, window: 400 * DAY },
    { limit: 1, window: 1 },
  ),
  fc.record({ limit: anywhereUpTo(1e12, 1), window: anywhereUpTo(400 * DAY, 1) }),
);

export function rules(algorithm: Algorithm, size: Size): fc.Arbitrary<ModelRule> {
  return size.chain(({ limit, window }) => {
    const depth = (min: number) => anywhereUpTo(Math.min(3 * limit, 1e12), min);
    const extras: Partial<Record<Algorithm, object>> = {
      'fixed-window': { align: fc.constant('clock') },
      'token-bucket': { burst: depth(1) },
      'leaky-bucket': { queue: depth(0) },
    };
    return fc
      .record({ ...extras[algorithm] }, { requiredKeys: [], noNullPrototype: true })
      .map((extra) => ({ algorithm, limit, window, ...extra }));
  });
}

export function scenarios(ruleSource: fc.Arbitrary<ModelRule>, { stepsBack = false } = {}) {
  return ruleSource.chain((rule): fc.Arbitrary<Scenario> => {
    const { window } = rule;
    const capacity = Math.min(capacityOf(rule), 1e12);
    const advanceMs = fc.oneof(
      { weight: 2, arbitrary: upTo(1) },
      { weight: 2, arbitrary: anywhereUpTo(Math.ceil(window / 60)) },
      { weight: 3, arbitrary: anywhereUpTo(Math.ceil(window / 3)) },
      { weight: 1, arbitrary: fc.constantFrom(window - 1, window, window + 1, 2 * window) },
      { weight: stepsBack ? 2 : 0, arbitrary: anywhereUpTo(window, 1).map((ms) => -ms) },
    );
    const cost = fc.oneof(
      { weight: 3, arbitrary: fc.constant(1) },
      { weight: 4, arbitrary: anywhereUpTo(Math.ceil(capacity / 2)) },
      { weight: 1, arbitrary: fc.constantFrom(0, capacity, Math.min(capacity + 1, 1e12)) },
    );
    return fc.record({
      rule: fc.constant(rule),
      startMs: anywhereUpTo(window).map((offsetMs) => START_MS + offsetMs),
      steps: fc.array(fc.record({ advanceMs, cost }), { minLength: 1, maxLength: 30, size: 'max' }),
    });
  });
}

/** A store that runs the memory store's evaluator has only its storage left to prove, which takes fewer runs. */
export function runsOn(store: StoreUnderTest, runs: number) {
  return store.sharesEvaluator ? Math.ceil(runs / 4) : runs;
}

export function forAll<T>(source: fc.Arbitrary<T>, numRuns: number, check: (value: T) => Promise<void>) {
  return fc.assert(fc.asyncProperty(source, check).afterEach(closeLimiters), {
    seed,
    numRuns: runsOf(numRuns),
    // Shrinking a failure can take many minutes, and would go on after Jest's timeout with no case reported.
    interruptAfterTimeLimit: 28_000,
    markInterruptAsFailure: true,
  });
}
