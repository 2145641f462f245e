import type { Exchange, Rule, SoakRecord } from '../record';
import { ROUNDING_MS, SETTLING_MS } from './allowances';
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
  const overstayMs = ({ outcome, workMs }: Exchange): number =>
    SETTLING_MS + (rule.release === 'handler' && outcome === 'hung-up' ? workMs : 0);
  for (const { sentMs, endedMs } of refusals) {
    if (endedMs - sentMs + ROUNDING_MS < (rule.maxWait ?? 0))
      fail('no-wait', `${name}: refused at ${sentMs}, after only ${endedMs - sentMs} ms.`);
    const held = holders.filter(
      (each) => each.sentMs <= endedMs && sentMs <= each.endedMs + overstayMs(each),
    ).length;
    const limit = Math.min(...limitsIn(record, rule.name, sentMs, endedMs));
    if (held < limit)
      fail('leaked-slot', `${name}: refused at ${sentMs}, with at most ${held} of ${limit} slots in use.`);
  }
  return refusals.length;
}

/** A handler keeps its slot after its client has left. Answers how often such a handler was among a full set. */
export function checkHandlers(record: SoakRecord, rule: Rule, fail: Fail): number {
  const runs = record.handler
    .filter(({ path }) => path === rule.match.path)
    .sort((a, b) => a.fromMs - b.fromMs);
  let running: typeof runs = [];
  let tested = 0;
  for (const run of runs) {
    running = [...running.filter(({ toMs }) => toMs > run.fromMs + ROUNDING_MS), run];
    const together = running.filter(({ client }) => client === run.client);
    if (faultsIn(record, together[0]!.fromMs, run.fromMs).length > 0) continue;
    if (together.length > rule.limit)
      fail('over-admitted', `${rule.name}/${run.client}: ${together.length} handlers ran at ${run.fromMs}.`);
    if (together.length >= rule.limit && together.some(({ clientLeft }) => clientLeft)) tested++;
  }
  return tested;
}
