import type { SoakRecord } from '../record';
import { SETTLING_MS } from './allowances';
import { type Counter, wasAdmitted } from './counters';
import type { Fail } from './failure';
import { faultsIn, limitsIn } from './timeline';
import { windowsOf } from './windows';

/** A window full of failures starts a block, in which nobody is admitted. Answers how many blocks a request put to the test. */
export function checkBlocks(record: SoakRecord, counter: Counter, fail: Fail): number {
  const { rule, requests } = counter;
  if (rule.blockFor === undefined || rule.count === undefined) return 0;
  let tested = 0;
  for (const { fromMs, toMs, admitted } of windowsOf(counter)) {
    const startedByMs = admitted.at(-1)!.endedMs + SETTLING_MS;
    const lastsUntilMs = Math.max(...admitted.map(({ sentMs }) => sentMs)) + rule.blockFor;
    const isFull = admitted.length >= Math.max(...limitsIn(record, rule.name, fromMs, toMs));
    if (!isFull || startedByMs > toMs || faultsIn(record, fromMs, startedByMs).length > 0) continue;

    const during = requests.filter(
      ({ sentMs, endedMs }) =>
        sentMs > startedByMs && endedMs < lastsUntilMs && faultsIn(record, fromMs, endedMs).length === 0,
    );
    if (during.length > 0) tested++;
    for (const { sentMs } of during.filter(wasAdmitted))
      fail(
        'over-admitted',
        `${counter.name}: admitted at ${sentMs}, in a block that lasts until ${lastsUntilMs}.`,
      );
  }
  return tested;
}
