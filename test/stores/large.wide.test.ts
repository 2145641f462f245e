// Large keys are stored in another way than small ones. Each is held to a plain list of its charges.
import fc from 'fast-check';
import type { Decision } from 'rate-limiter-kit';
import { matrix } from '../support/matrix';
import { memory, useMatrixStores, useRedis } from '../support/store-kinds';
import { forAll } from './scenarios';
import { closeLimiters, consumeAtOnce, timeline } from './timeline';

afterEach(closeLimiters);

const upTo = (max: number, min = 0) => fc.noBias(fc.integer({ min, max }));
const WINDOW_MS = 3000;
// The usual sizes are just large enough for a key to change its form.
const [CHARGES, HOLDERS] = matrix([400, 600], [1500, 10_000]);
const stores = matrix(useMatrixStores, () => [memory, useRedis(), ...useMatrixStores()])();

interface Held {
  endMs: number;
  cost: number;
  decision: Promise<Decision>;
}

const unitsOf = (held: Held[]) => held.reduce((sum, { cost }) => sum + cost, 0);

/** Rounds of charges a millisecond apart, some refunds, and a pause in which some expire. */
const rounds = (mostCost: number, mostCharges: number) =>
  fc.array(
    fc.record({
      costs: upTo(mostCharges).chain((n) => fc.array(upTo(mostCost, 1), { minLength: n, maxLength: n })),
      refunds: fc.array(upTo(10_000), { maxLength: 30, size: 'max' }),
      pauseMs: upTo(WINDOW_MS * 0.8),
      wanted: upTo(100, 1),
    }),
    { minLength: 6, maxLength: 6 },
  );

describe.each(stores)('$name store', (store) => {
  test.each([
    ['sliding-log', 1, CHARGES],
    ['sliding-log', 9, CHARGES],
    ['concurrency', 1, CHARGES],
    // Redis counts dead holders of several slots each a page at a time, so these are fewer.
    ['concurrency', 9, 120],
  ])('%s is exact with costs up to %d and up to %d charges in a round', (algorithm, mostCost, mostCharges) =>
    forAll(rounds(mostCost, mostCharges), 4, async (plan) => {
      const limit = 1_000_000;
      const { limiter, clock } = timeline(store, { algorithm, limit, window: WINDOW_MS });
      let held: Held[] = [];
      for (const { costs, refunds, pauseMs, wanted } of plan) {
        for (const cost of costs) {
          clock.nowMs += 1;
          held.push({ endMs: clock.nowMs + WINDOW_MS, cost, decision: limiter.consume('client', { cost }) });
        }
        for (const index of refunds) await (await held.splice(index % held.length, 1)[0]?.decision)?.refund();
        clock.nowMs += pauseMs;
        held = held.filter(({ endMs }) => endMs > clock.nowMs);

        const remaining = limit - unitsOf(held);
        expect(await limiter.peek('client', { cost: 0 })).toMatchObject({ remaining });
        expect(await limiter.peek('client')).toMatchObject({
          remaining: remaining - 1,
          resetAfterMs: WINDOW_MS,
        });
        if (held.length === 0) continue;
        const needed = held.slice(0, Math.ceil((held.length * wanted) / 100));
        expect(await limiter.consume('client', { cost: remaining + unitsOf(needed) })).toMatchObject({
          allowed: false,
          ...(algorithm === 'concurrency'
            ? { resetAfterMs: held.at(-1)!.endMs - clock.nowMs }
            : { retryAfterMs: needed.at(-1)!.endMs - clock.nowMs }),
        });
      }
    }),
  );

  test(`${HOLDERS} holders fill a limit of as many, and each frees its own slot`, async () => {
    const { limiter } = timeline(store, { algorithm: 'concurrency', limit: HOLDERS, window: '1m' });
    const decisions = await consumeAtOnce(limiter, HOLDERS + 1);
    expect(decisions.map(({ allowed }) => allowed).indexOf(false)).toBe(HOLDERS);
    await Promise.all(decisions.slice(1).map((decision) => decision.release()));
    expect(await limiter.peek('client', { cost: 0 })).toMatchObject({ remaining: HOLDERS - 1 });
    await decisions[0]!.release();
    expect(await limiter.peek('client', { cost: 0 })).toMatchObject({ remaining: HOLDERS, resetAfterMs: 0 });
  });

  test('the slots of many dead holders all come free, and never too many', async () => {
    const { limiter, clock } = timeline(store, { algorithm: 'concurrency', limit: 10_000, window: 1000 });
    const take = (count: number) =>
      Promise.all(Array.from({ length: count }, () => limiter.consume('client', { cost: 5 })));
    await take(1000);
    clock.nowMs += 500;
    await take(1000);
    clock.nowMs += 500;
    const decisions = await take(1001);
    expect(decisions.map(({ allowed }) => allowed).indexOf(false)).toBe(1000);
  });

  test('leases of different lengths each end at their own time', async () => {
    const window = ({ attrs }) => attrs.leaseMs;
    const { limiter, clock } = timeline(store, {
      algorithm: 'concurrency',
      limit: 300,
      key: 'global',
      window,
    });
    const leases = Array.from({ length: 300 }, (_, i) => 1 + ((i * 77) % 300));
    const decisions = await Promise.all(leases.map((leaseMs) => limiter.consume({ attrs: { leaseMs } })));
    for (const leaseMs of [300, 299, 10]) await decisions[leases.indexOf(leaseMs)]!.release();
    clock.nowMs += 100;
    expect(await limiter.peek({ attrs: { leaseMs: 1 } }, { cost: 0 })).toMatchObject({
      remaining: 102,
      resetAfterMs: 198,
    });
  });
});
