import { APPS, FAULTS, type SoakRecord, storeOf } from '../record';
import { RECOVERY_MS, STEADY_MS } from './allowances';
import type { Fail } from './failure';

/** Slow replies are one outage for each app, which ends once the store has been steady. */
export function checkSlowReplies(record: SoakRecord, fail: Fail): void {
  const { fault: faults, event: events } = record;
  if (!FAULTS[storeOf(record)].includes('slow')) {
    if (!events.some(({ name }) => name === 'storeRecovered'))
      fail('unproven', 'No app came back from an outage.');
    return;
  }
  let outages = 0;
  for (const { fromMs, toMs } of faults.filter(({ name }) => name === 'slow')) {
    const dueMs = toMs + RECOVERY_MS + STEADY_MS;
    const disturbed = faults.some((other) => other.fromMs > toMs && other.fromMs <= dueMs);
    for (const app of APPS) {
      const timesOf = (name: string, untilMs: number): number[] =>
        events
          .filter(
            (each) => each.app === app && each.name === name && fromMs <= each.atMs && each.atMs <= untilMs,
          )
          .map(({ atMs }) => atMs);
      const errors = timesOf('storeError', toMs + RECOVERY_MS);
      if (errors.length === 0) continue;
      outages++;
      if (errors.length > 1)
        fail('flapping', `${app} reported ${errors.length} outages for the slow replies from ${fromMs}.`);
      if (!disturbed && !timesOf('storeRecovered', dueMs).some((atMs) => atMs >= errors.at(-1)!))
        fail(
          'no-recovery',
          `${app} had not recovered by ${dueMs} from the slow replies that ended at ${toMs}.`,
        );
    }
  }
  if (outages === 0) fail('unproven', 'Slow replies caused no outage.');
}
