import { APPS, OUTAGES, type SoakRecord, storeOf } from '../record';
import { recoveryMsOf, STEADY_MS } from './allowances';
import type { Fail } from './failure';
import { isOutage, outagesIn } from './timeline';

/** Outside an outage and the time to recover from it, no app may decide without the store or report it as down. */
export function checkFalseOutages(record: SoakRecord, fail: Fail): void {
  for (const { app, name, atMs } of record.event) {
    if ((name !== 'degraded' && name !== 'storeError') || outagesIn(record, atMs, atMs).length > 0) continue;
    const last = record.fault.findLast(({ fromMs }) => fromMs <= atMs);
    const since =
      last === undefined ? 'before any fault' : `${atMs - last.fromMs} ms after ${last.name} began`;
    fail('false-outage', `${app}: ${name} at ${atMs}, ${since}.`);
  }
}

/** An app reports the end of each outage once the store has been steady. Slow replies are one outage. */
export function checkRecoveries(record: SoakRecord, fail: Fail): void {
  let reported = 0;
  for (const { name, fromMs, toMs } of record.fault.filter((fault) => isOutage(record, fault.name))) {
    const backMs = toMs + recoveryMsOf(name);
    // Answers are not steady during a later fault either.
    const dueMs = record.fault.reduce(
      (ms, next) =>
        toMs < next.fromMs && next.fromMs <= ms ? next.toMs + recoveryMsOf(next.name) + STEADY_MS : ms,
      backMs + STEADY_MS,
    );
    for (const app of APPS) {
      const timesOf = (event: string, untilMs: number): number[] =>
        record.event
          .filter(
            (each) => each.app === app && each.name === event && fromMs <= each.atMs && each.atMs <= untilMs,
          )
          .map(({ atMs }) => atMs);
      const errors = timesOf('storeError', backMs);
      if (errors.length === 0) continue;
      reported++;
      if (name === 'slow' && errors.length > 1)
        fail('flapping', `${app} reported ${errors.length} outages for the slow replies from ${fromMs}.`);
      if (!timesOf('storeRecovered', dueMs).some((atMs) => atMs >= errors.at(-1)!))
        fail('no-recovery', `${app} had not recovered by ${dueMs} from the ${name} that ended at ${toMs}.`);
    }
  }
  if (reported === 0 && OUTAGES[storeOf(record)].length > 0) fail('unproven', 'No app reported an outage.');
}
