// A refusal by a quota or a sliding log needs enough earlier requests that could have been charged.
import type { Exchange, SoakRecord } from '../record';
import { ROUNDING_MS, SETTLING_MS } from './allowances';
import { type Counter, wasAdmitted, wasShed } from './counters';
import type { Fail } from './failure';
import { faultsIn, limitsIn } from './timeline';

/** Answers the refusals that it checked. */
export function checkRefusals(record: SoakRecord, { rule, name, requests }: Counter, fail: Fail): Exchange[] {
  const unrefused = requests.filter(({ outcome }) => outcome !== 429);
  return requests.filter(({ outcome, sentMs, endedMs }) => {
    if (outcome !== 429) return false;
    const sinceMs = sentMs - rule.window - ROUNDING_MS;
    // A call that timed out may be charged late, although the fallback refused its request.
    if (faultsIn(record, Math.max(sinceMs, requests[0]!.sentMs), endedMs).length > 0) return false;
    const earlier = unrefused.filter(
      (each) => each.sentMs <= endedMs && sinceMs <= each.endedMs + SETTLING_MS,
    );
    const charged = earlier.filter((each) => !wasShed(each)).length;
    const limit = Math.min(...limitsIn(record, rule.name, sentMs, endedMs));
    if (charged < limit)
      fail(
        earlier.length > charged ? 'shed-charged' : 'under-admitted',
        `${name}: refused at ${sentMs}, with at most ${charged} of ${limit} used.`,
      );
    return true;
  });
}

/** Counts the admissions for which the quota would have had no room if shed requests were charged. */
export function countSpared(record: SoakRecord, { rule, requests }: Counter): number {
  return requests.filter(
    (request) =>
      wasAdmitted(request) &&
      faultsIn(record, requests[0]!.sentMs, request.endedMs).length === 0 &&
      requests.filter((each) => (wasShed(each) || wasAdmitted(each)) && each.endedMs < request.sentMs)
        .length >= rule.limit,
  ).length;
}
