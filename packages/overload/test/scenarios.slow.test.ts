import { type Handler, Simulation } from '../../../bench/overload/simulation/simulation';
import { MOST_HARM, quantile, summarise } from '../../../bench/overload/simulation/summary';

test('a sample of the generated scenarios shows no harm, and most of the capacity under overload', () => {
  const { harm, ofCapacity, favoured, recovery } = summarise(1, 40);
  expect(harm.length).toBeGreaterThan(10);
  expect(harm.filter(({ value }) => value > MOST_HARM)).toEqual([]);
  expect(quantile(ofCapacity, 0.5)).toBeGreaterThan(0.9);
  expect(quantile(ofCapacity, 0)).toBeGreaterThan(0.75);
  expect(quantile(favoured, 0.5)).toBeGreaterThanOrEqual(0.98);
  expect(quantile(recovery, 1)).toBeLessThanOrEqual(1);
}, 120_000);

test('an hour of steady overload ends as well as it began', () => {
  const simulation = new Simulation();
  simulation.offer(60, 0, 3_600_000, { handler: simulation.pool(4, 200, 'uniform') });
  simulation.runUntil(3_602_000);
  for (const fromMs of [60_000, 1_800_000, 3_300_000]) {
    const { good } = simulation.result({ fromMs, toMs: fromMs + 300_000, deadlineMs: 1000 });
    expect(good).toBeGreaterThan(0.93 * 20 * 300);
  }
});

test.each([0.45, 0.6])(
  'serves the capacity of a slow pool after a cold start that is short of CPU (%f ms a step)',
  (coldMs) => {
    for (let seed = 1; seed <= 8; seed++) {
      const simulation = new Simulation(seed);
      const { loop } = simulation;
      const pool = simulation.pool(200, 500);
      const step = () =>
        loop.useCpu(loop.nowMs() < 1000 ? coldMs * (simulation.random() < 0.02 ? 20 : 0.6) : 0.08);
      const handler: Handler = (end, work) => (step(), pool(() => (step(), end()), work));
      simulation.offer(1200, 0, 15_000, { handler, timeoutMs: 3000 });
      simulation.readMs = coldMs;
      simulation.runUntil(1000).readMs = 0.08;
      const { good } = simulation.runUntil(17_000).result({ fromMs: 10_000, deadlineMs: 1500 });
      expect(good).toBeGreaterThan(0.9 * 2000);
    }
  },
);
