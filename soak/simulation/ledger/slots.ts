import { type Call, DATABASE, type RuleSetup } from '../history';
import type { Count, Timeline } from './timeline';
import { refundMsOf } from './totals';

/** Whether the call is sure to hold its slot at that time. `run` renews the lease while it can reach the store. */
function holds(timeline: Timeline, { windowMs }: RuleSetup, call: Call, atMs: number): boolean {
  const { process, sentMs, answeredMs, release, verb } = call;
  if (answeredMs > atMs || Math.min(release?.sentMs ?? Infinity, refundMsOf(call)) <= atMs) return false;
  const elapsedMs = timeline.elapsedMs(DATABASE, sentMs, atMs);
  const isRenewed =
    verb === 'run' &&
    elapsedMs === atMs - sentMs &&
    atMs < timeline.endMsOf(process) &&
    !timeline.isTroubled(process, sentMs, atMs);
  return isRenewed || elapsedMs < windowMs - 1;
}

/** Whether its process ended before it could give the slot back. */
function mayBeLeft(timeline: Timeline, call: Call): boolean {
  const endMs = timeline.endMsOf(call.process);
  const doneMs = call.allowed ? (call.release?.answeredMs ?? Infinity) : call.answeredMs + 200;
  if (doneMs >= endMs) return true;
  return (
    timeline.isTroubled(call.process, call.sentMs, doneMs) &&
    timeline.isTroubled(call.process, endMs - 1000, endMs)
  );
}

/** No more hold a slot than the limit says. Every slot comes back: at its release, or else when its lease ends. */
export function* checkSlots(timeline: Timeline, count: Count): Generator<string> {
  const rule = timeline.ruleNamed('slots');
  for (const { when, client, used } of timeline.history.readings.filter(
    (reading) => reading.rule === 'slots',
  )) {
    const calls = timeline.callsUnder(rule!, client);
    const left = when === 'end' ? calls.filter((call) => mayBeLeft(timeline, call)).length : 0;
    if (used > left) yield `leaked-slot: ${client} has ${used} slots taken, and at most ${left} may be`;
    if (when === 'later') continue;
    const admitted = calls.filter(({ allowed }) => allowed);
    for (const call of admitted) {
      // A fallback counts only the slots of its own process.
      const rivals = admitted.filter(({ degraded, process }) =>
        call.degraded ? degraded && process === call.process : !degraded,
      );
      const holders = rivals.filter((each) => holds(timeline, rule!, each, call.answeredMs));
      const limit = Math.max(...[call, ...holders].map((each) => timeline.limitFor(rule!, each)));
      const isStepped =
        call.degraded && timeline.elapsedMs(call.process, 0, call.answeredMs) > call.answeredMs;
      if (holders.length === limit) count('slots all taken');
      if (holders.length > limit && !isStepped)
        yield `over-admitted: ${timeline.nameOf(call)} made ${holders.length} holders of ${limit} slots`;
    }
  }
}
