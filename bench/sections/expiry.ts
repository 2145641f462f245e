import { OURS } from '../contenders/app';
import { STORE_NAMES } from '../contenders/stores';
import { figure, printHeading, printTable } from '../harness/report';
import { compare } from '../harness/rounds';
import type { ExpirySetup } from '../probes/expiry-pause';

/** The watch outlasts two windows, and the 10 s between two sweeps of @joint-ops/hitlimit. */
const LOAD = { keys: 1_000_000, limit: 100, windowMs: 4000, watchMs: 11_000 };
const TARGET_MS = 10;

export async function expiry(): Promise<void> {
  printHeading(
    'Longest pause while keys expire',
    `${figure(LOAD.keys)} keys with a ${LOAD.windowMs / 1000} s window, then ${LOAD.watchMs / 1000} s of one hit per millisecond. @fastify/rate-limit frees nothing on expiry, so it shows the noise floor.`,
  );
  const setups = STORE_NAMES.map((store): ExpirySetup => ({ store, ...LOAD }));
  const median = await compare('expiry-pause', setups, { launches: 3, rounds: 1 });
  printTable(
    ['Store', 'Longest pause, ms', 'Memory freed by the end', 'Target'],
    STORE_NAMES.map((store, index) => [
      store,
      figure(median(index, 'pauseMs'), 1),
      `${Math.round(median(index, 'freed') * 100)}%`,
      store === OURS ? `< ${TARGET_MS} ms: ${median(index, 'pauseMs') < TARGET_MS ? 'met' : 'MISSED'}` : '',
    ]),
  );
}
