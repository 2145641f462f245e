import type { Burst, SoakRecord } from '../record';
import type { Fail } from './failure';
import { faultsIn, outagesIn } from './timeline';

/** Each key is asked for more than its limit, so a healthy store admits exactly that. Answers how many were checked in full. */
export function checkBursts(record: SoakRecord, name: Burst['name'], fail: Fail): number {
  let checked = 0;
  for (const { fromMs, toMs, leaseMs, limit, admitted, degraded } of record.burst.filter(
    (burst) => burst.name === name,
  )) {
    if (outagesIn(record, fromMs, toMs).length > 0) continue;
    const which = `The ${name} burst at ${fromMs}`;
    const [least, most] = [Math.min(...admitted), Math.max(...admitted)];
    if (degraded > 0) fail('false-outage', `${which} had ${degraded} degraded decisions.`);
    // A strain may hold a call up until it is refused, or until a lease has run out. A slot that could not be released
    // stays taken for one lease.
    const isCalm = faultsIn(record, fromMs - leaseMs, toMs).length === 0;
    if (most > limit && (isCalm || leaseMs === 0))
      fail('over-admitted', `${which} admitted ${most} for a key; the limit is ${limit}.`);
    if (!isCalm) continue;
    if (least < limit) fail('under-admitted', `${which} admitted ${least} for a key; the limit is ${limit}.`);
    checked++;
  }
  return checked;
}
