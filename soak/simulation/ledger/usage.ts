import type { Call, Span } from '../history';
import { type Count, endOf, STORE_MS, sum, type Timeline } from './timeline';
import { totalsOf } from './totals';

/** Work that a call leaves behind, such as the refund of a wait that was aborted, takes no longer without a fault. */
const BACKGROUND_MS = 200;

/** Whether the manual promises that the store ends up with just what this call did. */
function isKept(timeline: Timeline, { process, sentMs, answeredMs, error }: Span): boolean {
  const endMs = timeline.endMsOf(process);
  if (answeredMs + BACKGROUND_MS >= timeline.deathMsOf(process)) return false;
  // `close` ends the waits itself. Any other call must be over before it.
  if (answeredMs >= endMs && error !== 'LIMITER_CLOSED') return false;
  if (!timeline.isTroubled(process, sentMs, answeredMs + BACKGROUND_MS)) return true;
  if (timeline.ruleNamed('quota')!.onStoreError !== undefined) return false;
  if (timeline.deathMsOf(process) === endMs)
    return !timeline.isTroubled(process, endMs - BACKGROUND_MS, endMs);
  return !timeline.history.warnings.some(
    (warning) => warning.process === process && warning.code === 'USAGE_LOST',
  );
}

/** The least and the most that the store may hold for a call. */
function rangeOf(timeline: Timeline, call: Call): [least: number, most: number] {
  const { process, cost, allowed, degraded, changes } = call;
  const totals = allowed ? totalsOf(call) : [0];
  const total = totals.at(-1)!;
  const receipts = changes.filter(({ verb }) => verb === 'receipt');
  const own = changes.filter(({ verb }) => verb !== 'receipt');
  const isSettled =
    receipts.length === 0 || receipts.some(({ error, answeredMs }) => !error && answeredMs < Infinity);
  const [least, most] =
    isSettled && own.length === 0 ? [total, total] : [Math.min(...totals), Math.max(...totals)];
  if (own.every((change) => isKept(timeline, change))) {
    if (isKept(timeline, call)) return isSettled ? [total, total] : [least, most];
    if (allowed && !degraded && !timeline.isTroubled(process, call.sentMs, call.answeredMs))
      return [least, most];
  }
  // Each commit whose reply did not arrive may hold a charge that nobody took back.
  const untilMs = Math.max(...[call, ...own].map(endOf)) + STORE_MS;
  const commits = timeline.history.commits.filter(
    (each) => each.process === process && each.atMs >= call.sentMs && each.atMs <= untilMs,
  );
  const tries = Math.min(commits.length, call.patienceMs > 0 ? Infinity : 1 + own.length);
  return [degraded ? 0 : least, most + tries * Math.max(cost, most)];
}

/** No usage is counted twice, and none is lost unless its process died or said so. */
export function* checkUsage(timeline: Timeline, count: Count): Generator<string> {
  const readings = timeline.history.readings.filter(({ when, rule }) => when === 'end' && rule === 'quota');
  if (readings.length === 0) yield 'unanswered: the store could not be read after the run';
  for (const { client, used } of readings) {
    const resets = timeline.ordersFor(client, 'reset');
    const ranges = timeline.callsUnder(timeline.ruleNamed('quota')!, client).map((call) => {
      const [least, most] = rangeOf(timeline, call);
      if (resets.every((reset) => endOf(reset) < call.sentMs)) return [least, most] as const;
      const doneMs = Math.max(...[call, ...call.changes].map(endOf));
      const isCleared = resets.some(
        ({ error, sentMs, answeredMs }) => !error && answeredMs < Infinity && sentMs > doneMs,
      );
      const isCalm = ![call, ...call.changes].some((span) =>
        timeline.isTroubled(span.process, span.sentMs, doneMs),
      );
      return [0, isCleared && isCalm ? 0 : most + sum(totalsOf(call))] as const;
    });
    const [least, most] = [sum(ranges.map((range) => range[0])), sum(ranges.map((range) => range[1]))];
    if (least === most)
      count(timeline.history.faults.length > 0 ? 'exact counts after faults' : 'exact counts');
    if (used < least)
      yield `usage-lost: the store holds ${used} for ${client}, and the ledger at least ${least}`;
    if (used > most)
      yield `overcharged: the store holds ${used} for ${client}, and the ledger at most ${most}`;
  }
}
