import { type Call, DATABASE, type RuleSetup } from '../history';
import { type Count, endOf, sum, type Timeline } from './timeline';
import { refundMsOf, totalsOf } from './totals';

/** The admissions that one counter decided: the store's, or that of one process's fallback. */
interface Counter {
  readonly rule: RuleSetup;
  readonly clock: number;
  readonly calls: readonly Call[];
  readonly admitted: readonly Call[];
}

/** The least that the counter can have held for the call. */
function unitsOf({ name }: RuleSetup, call: Call, atMs: number): number {
  return name === 'quota' ? Math.min(...totalsOf(call, atMs)) : refundMsOf(call) <= atMs ? 0 : 1;
}

/** The most that may be admitted from `fromMs` to `toMs`, where the last decision had this limit. */
function boundOf(
  timeline: Timeline,
  { rule, clock, calls }: Counter,
  limit: number,
  fromMs: number,
  toMs: number,
): number {
  const { name, algorithm, windowMs, lockoutMs } = rule;
  if (name === 'quota') return limit;
  const elapsedMs = timeline.elapsedMs(clock, fromMs, toMs);
  if (algorithm.endsWith('bucket')) {
    const rate = Math.max(...calls.map((call) => timeline.limitFor(rule, call)));
    const returned = calls.filter((call) => call.sentMs <= fromMs && refundMsOf(call) < Infinity).length;
    // A leaky bucket lets one go at once, beside its queue.
    return (
      limit +
      (algorithm === 'leaky-bucket' ? 1 : 0) +
      returned +
      Math.floor((rate * (elapsedMs + 1)) / windowMs)
    );
  }
  if (elapsedMs >= (lockoutMs ?? windowMs) - 1) return Infinity;
  if (algorithm === 'sliding-window' || algorithm === 'sliding-log') return limit;
  const steps = timeline.history.steps.filter(({ process, atMs }) => process === clock && atMs <= toMs);
  const cellOf = (atMs: number): number => Math.floor((atMs + sum(steps.map(({ byMs }) => byMs))) / windowMs);
  const isOneCell = cellOf(fromMs) === cellOf(toMs) && steps.every(({ atMs }) => atMs < fromMs);
  if (isOneCell && (rule.isAligned || algorithm === 'sliding-counter')) return limit;
  return limit + Math.max(...calls.map((call) => timeline.limitFor(rule, call)));
}

/** A call counts in a span only if it was sent and answered within it. So a delay can hide an excess, but not invent one. */
function* checkCounter(timeline: Timeline, counter: Counter, count: Count): Generator<string> {
  const { rule, clock, admitted } = counter;
  const limits = new Map(admitted.map((call) => [call, timeline.limitFor(rule, call)]));
  for (const last of admitted) {
    const toMs = last.answeredMs;
    const resets = rule.name === 'quota' ? timeline.ordersFor(last.client, 'reset') : [];
    const resetMs = Math.max(-1, ...resets.filter(({ sentMs }) => sentMs <= toMs).map(endOf));
    const earlier = admitted
      .filter(({ sentMs, answeredMs }) => sentMs > resetMs && answeredMs <= toMs)
      .reverse();
    let [units, limit] = [0, 0];
    for (const call of earlier) {
      units += unitsOf(rule, call, toMs);
      // Any call that overlaps the latest can have been decided last.
      if (call.answeredMs >= earlier[0]!.sentMs) limit = Math.max(limit, limits.get(call)!);
      const bound = boundOf(timeline, counter, limit, call.sentMs, toMs);
      if (units === bound) count(clock === DATABASE ? 'limits reached' : 'limits reached in an outage');
      if (units <= bound) continue;
      const where = clock === DATABASE ? 'the store' : `the fallback of p${clock}`;
      return yield `over-admitted: ${where} gave ${last.client} ${units} of ${bound} under ${rule.name}, from ${timeline.nameOf(call)} to ${timeline.nameOf(last)}`;
    }
  }
}

/** The store admits no more than the limit. In an outage, each process admits no more than it knew to be left. */
export function* checkLimits(timeline: Timeline, count: Count): Generator<string> {
  const { setup, calls: all } = timeline.history;
  const clients = [...new Set(all.map(({ client }) => client))];
  for (const rule of setup.rules.filter(({ name }) => name !== 'slots'))
    for (const client of rule.isGlobal ? clients.slice(0, 1) : clients) {
      const calls = timeline.callsUnder(rule, client);
      const healthy = calls.filter(({ allowed, degraded }) => allowed && !degraded);
      const degraded = calls.filter(({ allowed, degraded }) => allowed && degraded);
      yield* checkCounter(timeline, { rule, clock: DATABASE, calls, admitted: healthy }, count);
      if (rule.onStoreError === 'refuse' && degraded.length > 0)
        yield `over-admitted: ${timeline.nameOf(degraded[0]!)} passed ${rule.name} in an outage`;
      if (rule.onStoreError === 'allow') continue;
      for (const clock of new Set(degraded.map(({ process }) => process))) {
        const own = degraded.filter(({ process }) => process === clock);
        const remembers = rule.name === 'quota' && rule.onStoreError === undefined;
        const seen = healthy.filter(
          ({ process, answeredMs }) => remembers && process === clock && answeredMs < own[0]!.sentMs,
        );
        yield* checkCounter(timeline, { rule, clock, calls, admitted: [...seen, ...own] }, count);
      }
    }
}
