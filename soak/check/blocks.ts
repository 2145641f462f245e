import type { SoakRecord } from '../record';
import { SETTLING_MS } from './allowances';
import { type Counter, wasAdmitted } from './counters';
import type { Fail } from './failure';
import { faultsIn, limitsIn, mayHaveLostData } from './timeline';
import { windowsOf } from './windows';

/** A window full of failures starts a block or a lockout, which admits nobody. Answers how many a request put to the test. */
export function checkBlocks(record: SoakRecord, counter: Counter, fail: Fail): number {
  const { rule, requests } = counter;
  const lengthsMs = rule.lockout ?? (rule.blockFor === undefined ? [] : [rule.blockFor]);
  if (lengthsMs.length === 0 || rule.count === undefined) return 0;
  let tested = 0;
  let previous: { fromMs: number; toMs: number; step: number } | undefined;
  for (const { fromMs, toMs, admitted } of windowsOf(counter)) {
    const startedByMs = admitted.at(-1)!.endedMs + SETTLING_MS;
    const isFull = admitted.length >= Math.max(...limitsIn(record, rule.name, fromMs, toMs));
    if (!isFull || startedByMs > toMs || faultsIn(record, fromMs, startedByMs).length > 0) continue;

    // A lockout takes the next length if the store must remember an earlier one.
    const step =
      previous !== undefined && previous.toMs < fromMs && !mayHaveLostData(record, previous.fromMs, toMs)
        ? Math.min(previous.step + 1, lengthsMs.length - 1)
        : 0;
    previous = { fromMs, toMs, step };
    const lastsUntilMs = Math.max(...admitted.map(({ sentMs }) => sentMs)) + lengthsMs[step]!;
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
