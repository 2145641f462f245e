import { toError } from '../errors';
import type { Outcome } from '../limiter/decision';
import type { Engine } from '../limiter/engine';
import { after, type MaybePromise } from '../maybe-promise';
import type { Charge } from '../store';
import type { ResponseLifecycle } from './framework';

const RENEWALS_PER_LEASE = 3;
const LONGEST_RENEWAL_MS = 3_600_000;

const END_NOT_SEEN =
  "A client left, and its handler was not seen to end, so a rule with release: 'handler' kept the slot for its whole " +
  '"window". This happens to a response that is piped or never ended, and to a cancelled HTTP/2 stream. Call release() ' +
  'on the decision when the work is done, or give the rule a shorter "window".';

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
  const { leaseMs, handlerLeaseMs } = settlement;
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
  const onEnd = (status?: number): Promise<unknown> => {
    isOver = true;
    clearInterval(renewal);
    ended?.abort();
    const released =
      handlerRuns && status === undefined ? settlement.releaseAllButHandlerSlots() : settlement.release();
    return Promise.all([released, settlement.conclude(status, onCountError)]);
  };
  lifecycle.onEnd(request, response, onEnd, renewal !== undefined);

  const isWanted = (): boolean => !lifecycle.hasEnded(response) && !lifecycle.hasLeft(request, response);
  // If the client has left, its slot is free again, so its work must not start.
  const mayStart = (): boolean => (renewal === undefined ? !lifecycle.hasEnded(response) : isWanted());
  const passed = ended === undefined ? mayStart() : holds.hold(outcome, ended.signal).then(isWanted);
  if (handlerLeaseMs === 0) return passed;

  const onHandlerEnd = (ended: boolean): void => {
    handlerRuns = false;
    if (!ended && settlement.handlerLeaseMs > 0) events.warnOnce('HANDLER_END_NOT_SEEN', END_NOT_SEEN);
    if (isOver) void settlement.release();
  };
  return after(passed, (starts) => {
    handlerRuns = starts;
    if (starts) lifecycle.onHandlerEnd(request, response, onHandlerEnd, handlerLeaseMs);
    return starts;
  });
}
