import type { Call, Span } from '../history';
import { STORE_MS, type Timeline } from './timeline';

const WAIT_ERRORS = ['WAIT_TOO_LONG', 'NEVER_ADMITTED', 'AbortError'];

/** A process loads the overrides at its start, and after its clock has jumped. A healthy decision shows that it has them. */
function mayAwaitOverrides({ history }: Timeline, { process, sentMs }: Call): boolean {
  const sinceMs =
    history.steps.filter((step) => step.process === process && step.atMs <= sentMs).at(-1)?.atMs ?? 0;
  const showsLoaded = (call: Call): boolean =>
    call.process === process && call.degraded === false && call.sentMs > sinceMs && call.answeredMs <= sentMs;
  return history.setup.overrides && !history.calls.some(showsLoaded);
}

/** Every call is answered in time, and nothing is degraded or fails without a fault. */
export function* checkAnswers(timeline: Timeline): Generator<string> {
  const { calls, orders, warnings } = timeline.history;
  const hasExcuse = ({ process, sentMs, answeredMs }: Span): boolean =>
    timeline.isTroubled(process, sentMs, answeredMs) || timeline.endMsOf(process) <= answeredMs;

  function* check(span: Span, name: string, errors: readonly string[] = []): Generator<string> {
    const { process, answeredMs, error } = span;
    if (answeredMs === Infinity && timeline.deathMsOf(process) === Infinity) yield `unanswered: ${name}`;
    const isExcused =
      (error === 'STORE_UNAVAILABLE' && hasExcuse(span)) ||
      (error === 'LIMITER_CLOSED' && timeline.endMsOf(process) <= answeredMs);
    if (error !== undefined && !errors.includes(error) && !isExcused)
      yield `bad-error: ${name} rejected with ${error}`;
  }

  for (const call of calls) {
    const name = timeline.nameOf(call);
    yield* check(call, name, call.patienceMs > 0 ? WAIT_ERRORS : []);
    for (const change of call.changes) yield* check(change, `${name} ${change.verb}`);
    if (call.release) yield* check(call.release, `${name} release`);
    if (call.degraded && !hasExcuse(call)) yield `false-outage: ${name} was degraded`;
    const tookMs = call.answeredMs - call.sentMs;
    // A wait may meet the store call of the wait ahead, then make its own, and then refund that.
    const storeCalls =
      call.patienceMs === 0 ? 1 : ['AbortError', 'LIMITER_CLOSED'].includes(call.error!) ? 3 : 2;
    if (
      tookMs < Infinity &&
      tookMs > call.patienceMs + (storeCalls + (mayAwaitOverrides(timeline, call) ? 1 : 0)) * STORE_MS + 10
    )
      yield `slow-answer: ${name} took ${tookMs} ms`;
  }
  for (const order of orders) yield* check(order, `${order.verb} at ${order.sentMs}`);
  for (const { process, atMs, code } of warnings) {
    const isTroubled = timeline.isTroubled(process, Math.min(atMs, timeline.endMsOf(process)), atMs);
    const endMs = timeline.endMsOf(process);
    const closedTooSoon = calls.some(
      (call) =>
        call.process === process &&
        (call.verb === 'run'
          ? call.allowed && (call.release?.answeredMs ?? Infinity) >= endMs
          : call.verb === 'consume' && call.answeredMs >= endMs),
    );
    // An update gives the processes different limits.
    const isDue =
      (code === 'RULE_CONFLICT' && orders.some(({ verb }) => verb === 'update')) ||
      (code === 'USAGE_LOST' && endMs <= atMs && (isTroubled || closedTooSoon)) ||
      (['OVERRIDES_NOT_LOADED', 'CLEANUP_FAILED', 'STORE_CONTENDED'].includes(code) && isTroubled);
    if (!isDue) yield `bad-warning: ${code} in p${process} at ${atMs}`;
  }
}
