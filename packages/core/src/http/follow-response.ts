import { toError } from '../errors';
import type { Outcome } from '../limiter/decision';
import type { Engine } from '../limiter/engine';
import { LONGEST_TIMER_MS } from '../limiter/holds';
import { after, type MaybePromise } from '../maybe-promise';
import type { Charge } from '../store';
import type { ResponseLifecycle } from './framework';

const RENEWALS_PER_LEASE = 3;
const LONGEST_RENEWAL_MS = 3_600_000;
/** An event stream that writes nothing for this long after its client has left is taken to have stopped. */
const QUIET_MS = 1000;

function followsResponse({ rule }: Charge): boolean {
  return rule.followsResponse;
}

/** Most admitted requests need nothing more from the limiter. */
export function needsFollowing({ holds }: Engine, outcome: Outcome): boolean {
  return holds.applyTo(outcome) || outcome.charges.some(followsResponse);
}

/**
 * Holds an admitted request until its turn, renews the leases of its slots, and settles its charges when the response
 * ends. Answers whether its handler should still run.
 */
export function followResponse<Req, Res>(
  lifecycle: ResponseLifecycle<Req, Res>,
  { events, holds }: Engine,
  outcome: Outcome,
  request: Req,
  response: Res,
): MaybePromise<boolean> {
  const { settlement } = outcome;
  const { leaseMs } = settlement;
  const renewalMs = Math.min(leaseMs / RENEWALS_PER_LEASE, LONGEST_RENEWAL_MS);
  const renewal =
    leaseMs === Infinity ? undefined : setInterval(() => void settlement.renew(), renewalMs).unref();
  const ended = holds.applyTo(outcome) ? new AbortController() : undefined;
  const onCountError = (error: unknown): void =>
    events.warnOnce(
      'COUNT_FAILED',
      `A "count" function failed, so the request stays charged: ${toError(error).message}`,
    );
  let [handlerRuns, isOver] = [false, false];
  let deadline: NodeJS.Timeout | undefined;
  const release = (): Promise<void> => {
    clearInterval(renewal);
    clearTimeout(deadline);
    return settlement.release();
  };
  const releaseAbandoned = (goneMs: number): Promise<void> => {
    const nextMs = Math.min(...settlement.afterLeavingMs.filter((ms) => ms > goneMs));
    if (nextMs === Infinity) return release();
    const sleepMs = Math.min(nextMs - goneMs, LONGEST_TIMER_MS);
    deadline = setTimeout(() => void releaseAbandoned(goneMs + sleepMs), sleepMs).unref();
    return settlement.releaseAbandoned(goneMs);
  };
  const onEnd = (status?: number): Promise<unknown> => {
    isOver = true;
    ended?.abort();
    const released = handlerRuns && status === undefined ? releaseAbandoned(0) : release();
    return Promise.all([released, settlement.conclude(status, onCountError)]);
  };
  lifecycle.onEnd(request, response, onEnd, renewal !== undefined);

  const isWanted = (): boolean => !lifecycle.hasEnded(response) && !lifecycle.hasLeft(request, response);
  // If the client has left, its slot is free again, so its work must not start.
  const mayStart = (): boolean => (renewal === undefined ? !lifecycle.hasEnded(response) : isWanted());
  const passed = ended === undefined ? mayStart() : holds.hold(outcome, ended.signal).then(isWanted);
  const afterLeavingMs = renewal === undefined ? 0 : Math.max(0, ...settlement.afterLeavingMs);
  if (afterLeavingMs === 0) return passed;

  const quietMs = settlement.awaitsHandlerEnd ? undefined : QUIET_MS;
  const onHandlerEnd = (): void => {
    handlerRuns = false;
    if (isOver) void release();
  };
  return after(passed, (starts) => {
    handlerRuns = starts;
    if (starts) lifecycle.onHandlerEnd(request, response, onHandlerEnd, afterLeavingMs, quietMs);
    return starts;
  });
}
