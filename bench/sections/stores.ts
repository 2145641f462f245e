import { CLIENTS, WINDOW_MS } from '../contenders/app';
import { STORE_NAMES, type StoreSetup } from '../contenders/stores';
import { figure, printHeading, printTable } from '../harness/report';
import { compare, type Medians } from '../harness/rounds';

/** The limit admits every hit, yet a bucket does not refill between one hit and the next. */
export const ADMITTING = { keys: CLIENTS, limit: 10_000, windowMs: WINDOW_MS };
const KEY_COUNTS = [CLIENTS, CLIENTS * 10];

export async function stores(): Promise<void> {
  printHeading(
    'One call without HTTP',
    "CPU time of `consumeSync`, a whole sliding-window decision, beside the peers' bare stores, which add one to a fixed window's count.",
  );
  const means: Medians[] = [];
  for (const keys of KEY_COUNTS) {
    const setups = STORE_NAMES.map((store): StoreSetup => ({ store, ...ADMITTING, keys }));
    means.push(await compare('store-time', setups, { launches: 2, rounds: 15, average: 'mean' }));
  }
  printTable(
    ['Store', ...KEY_COUNTS.map((keys) => `ns at ${figure(keys)} keys`)],
    STORE_NAMES.map((store, index) => [store, ...means.map((mean) => figure(mean(index, 'ns')))]),
  );
}
