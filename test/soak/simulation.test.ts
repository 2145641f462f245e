import { reportOf, simulate } from '../../soak/simulation/simulate';

const SEEDS = 200;

/** Each must happen in the run, or a check would pass for want of a case. */
const EXERCISED = [
  ...['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'calendar-window'],
  ...['token-bucket', 'leaky-bucket', 'concurrency'],
  ...['consume', 'peek', 'wait', 'run', 'settle', 'partial', 'refund', 'receipt'],
  ...['block', 'reset', 'override', 'removeOverride', 'update', 'close'],
  ...['delay', 'lost replies', 'partition', 'refused', 'flaky', 'conflicts', 'deaths'],
  ...['database clock steps', 'process clock steps'],
  ...['outages', 'write-backs', 'notices', 'lockouts', 'degraded admissions'],
  ...['refusals (limit)', 'refusals (blocked)', 'degraded refusals (limit)', 'degraded refusals (store)'],
  ...['limits reached', 'limits reached in an outage', 'slots all taken', 'calls during a block'],
  'notices at the settled usage',
];

test(`${SEEDS} seeds keep every promise, and exercise every check`, async () => {
  const job = { first: 1, seeds: SEEDS };
  const summary = await simulate(job);
  if (summary.problems.length > 0) throw new Error(reportOf(job, summary));
  expect(summary.ran).toBe(SEEDS);
  expect(EXERCISED.filter((what) => !(summary.counts[what]! >= 10))).toEqual([]);
  // For these the ledger allowed the store one number only.
  expect(summary.counts['exact counts after faults']).toBeGreaterThan(SEEDS / 2);
}, 120_000);

test('a seed gives the same trace, whatever ran before it', async () => {
  const traceOf = async (first: number, seeds: number) =>
    (await simulate({ first, seeds, traces: true })).trace;
  const [alone, afterOthers, another] = await Promise.all([traceOf(6, 1), traceOf(1, 6), traceOf(7, 1)]);
  expect(alone.join('\n')).toMatch(/FAULT.*storeError.*written/s);
  expect(afterOthers).toEqual(alone);
  expect(another).not.toEqual(alone);
});
