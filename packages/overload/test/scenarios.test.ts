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
