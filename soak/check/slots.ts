import type { SoakRecord } from '../record';
import { SETTLING_MS } from './allowances';
import type { Counter } from './counters';
import type { Fail } from './failure';
import { faultsIn, limitsIn } from './timeline';

/** A refusal shows a leak if too few requests could have been holding the slots. Answers how many were checked. */
export function checkSlots(record: SoakRecord, { rule, name, requests }: Counter, fail: Fail): number {
  if (rule.algorithm !== 'concurrency') return 0;
  const holders = requests.filter(({ outcome }) => outcome !== 429);
  // A slot that could not be released in an outage stays taken for one lease.
  const refusals = requests.filter(
    ({ outcome, sentMs, endedMs }) =>
      outcome === 429 && faultsIn(record, sentMs - rule.window, endedMs).length === 0,
  );
  for (const { sentMs, endedMs } of refusals) {
    const held = holders.filter(
      (each) => each.sentMs <= endedMs && sentMs <= each.endedMs + SETTLING_MS,
    ).length;
    const limit = Math.min(...limitsIn(record, rule.name, sentMs, endedMs));
    if (held < limit)
      fail('leaked-slot', `${name}: refused at ${sentMs}, with at most ${held} of ${limit} slots in use.`);
  }
  return refusals.length;
}
