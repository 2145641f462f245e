import { OURS } from '../contenders/app';
import { STORE_NAMES, type StoreSetup } from '../contenders/stores';
import { figure, printHeading, printTable, times, verdict } from '../harness/report';
import { compare, ONCE } from '../harness/rounds';

/** The window is long so that nothing expires while it is being weighed. */
export const SEEN_ONCE = { keys: 1_000_000, limit: 100, windowMs: 3_600_000 };

export async function memory(): Promise<void> {
  printHeading(
    'Bytes per key',
    `${figure(SEEN_ONCE.keys)} keys seen once: heap and array buffers, key text excluded.`,
  );
  const setups = STORE_NAMES.map((store): StoreSetup => ({ store, ...SEEN_ONCE }));
  const median = await compare('store-bytes', setups, ONCE);
  const leanest = Math.min(
    ...STORE_NAMES.flatMap((store, index) => (store === OURS ? [] : median(index, 'bytes'))),
  );
  printTable(
    ['Store', 'Bytes per key', 'Against the leanest peer', 'Target'],
    STORE_NAMES.map((store, index) => {
      const bytes = median(index, 'bytes');
      return [
        store,
        figure(bytes, 1),
        times(bytes / leanest),
        store === OURS ? verdict(bytes / leanest, 1) : '',
      ];
    }),
  );
}
