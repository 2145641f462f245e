import { OURS } from '../contenders/app';
import { ALGORITHMS, type StoreSetup } from '../contenders/stores';
import { figure, printHeading, printTable } from '../harness/report';
import { compare, ONCE } from '../harness/rounds';
import { SEEN_ONCE } from './memory';
import { ADMITTING } from './stores';

const BUSY = { keys: 20_000, limit: 100, windowMs: 60_000 };
const MOST_BUSY_BYTES = 600;

function setups(load: Omit<StoreSetup, 'store'>): StoreSetup[] {
  return ALGORITHMS.map((algorithm) => ({ store: OURS, algorithm, ...load }));
}

export async function algorithms(): Promise<void> {
  printHeading(
    'Algorithms',
    `CPU time of \`consumeSync\` at ${figure(ADMITTING.keys)} keys; bytes per key at ${figure(SEEN_ONCE.keys)} keys seen once, and at ${figure(BUSY.keys)} busy keys, each with ${BUSY.limit} hits spread over one window.`,
  );
  const time = await compare('store-time', setups(ADMITTING), { launches: 2, rounds: 15, average: 'mean' });
  const once = await compare('store-bytes', setups(SEEN_ONCE), ONCE);
  const busy = await compare('busy-key-bytes', setups(BUSY), ONCE);
  printTable(
    ['Algorithm', 'ns per decision', 'Bytes, key seen once', 'Bytes, busy key', 'Target'],
    ALGORITHMS.map((algorithm, index) => [
      algorithm,
      figure(time(index, 'ns')),
      figure(once(index, 'bytes')),
      figure(busy(index, 'bytes')),
      algorithm === 'sliding-window'
        ? `≤ ${MOST_BUSY_BYTES}: ${busy(index, 'bytes') <= MOST_BUSY_BYTES ? 'met' : 'MISSED'}`
        : '',
    ]),
  );
}
