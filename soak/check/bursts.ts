import type { Burst, SoakRecord } from '../record';
import type { Fail } from './failure';
import { faultsIn } from './timeline';

/** Each key is asked for more than its limit, so a healthy store admits exactly that. Answers how many were checked. */
export function checkBursts(record: SoakRecord, name: Burst['name'], fail: Fail): number {
  // A slot that could not be released in an outage stays taken for one lease.
  const bursts = record.burst.filter(
    (burst) => burst.name === name && faultsIn(record, burst.fromMs - burst.leaseMs, burst.toMs).length === 0,
  );
  for (const { fromMs, limit, admitted, degraded } of bursts) {
    const which = `The ${name} burst at ${fromMs}`;
    const [least, most] = [Math.min(...admitted), Math.max(...admitted)];
    if (degraded > 0) fail('false-outage', `${which} had ${degraded} degraded decisions.`);
    if (most > limit) fail('over-admitted', `${which} admitted ${most} for a key; the limit is ${limit}.`);
    if (least < limit) fail('under-admitted', `${which} admitted ${least} for a key; the limit is ${limit}.`);
  }
  if (bursts.length === 0) fail('unproven', `No ${name} burst met a healthy store.`);
  return bursts.length;
}
