import { createLimiter, type LimiterOptions, type Store } from 'rate-limiter-kit';
import type { StoreContract } from '../../packages/core/src/store';
import { adminOf } from '../../packages/limiter/src/admin/admin';
import { type FiguresOptions, watchFigures } from '../../packages/monitor/src/dashboard/figures';
import type { Fleet } from '../../packages/monitor/src/dashboard/figures/fleet';
import type { Period } from '../../packages/monitor/src/dashboard/figures/types';

export const START_MS = Date.UTC(2030, 0, 1);
export const MINUTE_MS = 60_000;
export const HOUR_MS = 60 * MINUTE_MS;

const open: { close(): Promise<void> }[] = [];
export const closeAll = () => Promise.all(open.splice(0).map((limiter) => limiter.close()));
afterEach(closeAll);

export const documentsOf = (store: Store) => (store as StoreContract).documents;

export const sightingsOf = async (figures: Fleet, key: string) =>
  (await figures.seen()).sightings.filter(({ counters }) => counters.some((each) => each.key === key));

/** A limiter that stands for one process of a fleet. */
export function member(store: Store, options: object = {}, label?: FiguresOptions['label']) {
  // Another process would not know which rule names this one holds.
  (store as StoreContract).names.clear();
  const rules = 'rules' in options ? {} : { limit: 3, window: '1h' };
  const limiter = createLimiter({ store, storeTimeout: '5s', ...rules, ...options } as LimiterOptions);
  open.push(limiter);
  const warnings: { code: string; message: string }[] = [];
  limiter.on('warning', (warning) => warnings.push(warning));
  limiter.on('storeError', () => undefined);
  const figures = watchFigures(adminOf(limiter), { fleet: true, label }) as Fleet;
  return {
    limiter,
    figures,
    warnings,
    report: () => figures.reporter.report(),
    async send(subject: Parameters<typeof limiter.consume>[0], times = 1) {
      await Promise.all(Array.from({ length: times }, () => limiter.consume(subject)));
    },
    async total(period: Period = '5m') {
      const { admitted, refused } = (await figures.read(period)).traffic.totals;
      return admitted + refused;
    },
  };
}
