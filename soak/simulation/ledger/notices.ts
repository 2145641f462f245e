import type { Call, Span } from '../history';
import { type Count, sum, type Timeline } from './timeline';
import { totalsOf } from './totals';

/** An estimate that is never settled counts from this long after its work has ended. */
const LINGER_MS = 3000;

/** The highest total that a call has stood for as settled usage, up to this time. */
function mostSettled(timeline: Timeline, call: Call, atMs: number): number {
  const { process, isEstimate, allowed, release, changes } = call;
  if (allowed === false) return 0;
  const totals = totalsOf(call, atMs);
  const standsFromMs = Math.min((release?.sentMs ?? Infinity) + LINGER_MS, timeline.endMsOf(process));
  const settledMs = Math.min(atMs, changes.find(({ verb }) => verb !== 'partial')?.sentMs ?? Infinity);
  const neverStood = isEstimate && settledMs < standsFromMs;
  return Math.max(0, ...(neverStood ? totals.slice(1) : totals));
}

/** What the store may hold besides, from charges whose replies were lost, until those are taken back. */
function mostInDoubt(timeline: Timeline, call: Call, atMs: number): number {
  const isInDoubt = ({ process, sentMs, answeredMs }: Span): boolean =>
    sentMs <= atMs && timeline.isTroubled(process, sentMs, answeredMs);
  // A wait may have tried any number of times.
  if (call.patienceMs > 0 && isInDoubt(call)) return Infinity;
  const least = Math.min(...totalsOf(call, atMs));
  const rises = call.changes.filter((change) => change.verb !== 'receipt' && isInDoubt(change));
  const own = isInDoubt(call) && call.degraded !== false ? call.cost : 0;
  return own + sum(rises.map(({ total }) => Math.max(0, total - least)));
}

/** A notice fires at most once for a key, a threshold and a limit, and not before settled usage reaches its threshold. */
export function* checkNotices(timeline: Timeline, count: Count): Generator<string> {
  const fired = new Set<string>();
  for (const { key, threshold, used, limit, atMs } of timeline.history.notices) {
    const notice = `${threshold} of ${limit} for ${key}`;
    if (fired.has(notice)) yield `notice-repeated: ${notice}`;
    fired.add(notice);
    if (used / limit < Math.min(threshold, 0.9)) yield `notice-early: ${notice}, at ${used}`;
    const calls = timeline
      .callsUnder(timeline.ruleNamed('quota')!, key)
      .filter(({ sentMs }) => sentMs <= atMs);
    const most = sum(
      calls.map((call) => mostSettled(timeline, call, atMs) + mostInDoubt(timeline, call, atMs)),
    );
    if (used === most) count('notices at the settled usage');
    if (used > most) yield `notice-early: ${notice}, at ${used}, of which at most ${most} was settled`;
  }
}
