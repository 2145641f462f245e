import { after, type Charge, type MaybePromise, toError } from 'rate-limiter-core';
import type { Kernel, Outcome } from 'rate-limiter-core/kernel';
import { type Cancel, platform } from 'rate-limiter-core/platform';
import { renewLeases, type Waiting } from 'rate-limiter-waiting';
import type { ResponseLifecycle } from './framework';

/** An event stream that writes nothing for this long after its client has left is taken to have stopped. */
const QUIET_MS = 1000;

function dependsOnResponse({ rule }: Charge): boolean {
  return rule.followsResponse;
}

/** Most admitted requests need nothing more from the limiter. */
export function followsResponse({ charges }: Outcome): boolean {
  return charges.some(dependsOnResponse);
}

/**
 * Holds an admitted request until its turn, renews the leases of its slots, and settles its charges when the response
 * ends. Answers whether its handler should still run.
 */
export function followResponse<Req, Res>(
  lifecycle: ResponseLifecycle<Req, Res>,
  { kernel, waiting }: { kernel: Kernel; waiting: Waiting },
  outcome: Outcome,
  request: Req,
  response: Res,
): MaybePromise<boolean> {
  const { settlement } = outcome;
  const stopRenewing = renewLeases(outcome);
  const ended = waiting.holds(outcome) ? new platform.AbortController() : undefined;
  const onCountError = (error: unknown): void =>
    kernel.events.warnOnce(
      'COUNT_FAILED',
      `A "count" function failed, so the request stays charged: ${toError(error).message}`,
    );
  let [handlerRuns, isOver] = [false, false];
  let cancelDeadline: Cancel | undefined;
  // If the client leaves, a Worker would be killed before it has settled.
  const letGo = platform.worker?.hold();
  const release = (): Promise<void> => {
    stopRenewing?.();
    cancelDeadline?.();
    letGo?.();
    return settlement.release();
  };
  const releaseAbandoned = (goneMs: number): Promise<void> => {
    const nextMs = Math.min(...settlement.afterLeavingMs.filter((ms) => ms > goneMs));
    if (nextMs === Infinity) return release();
    cancelDeadline = platform.appClock.inBackground(nextMs - goneMs, () => void releaseAbandoned(nextMs));
    return settlement.releaseAbandoned(goneMs);
  };
  const onEnd = (status?: number): Promise<unknown> => {
    isOver = true;
    ended?.abort();
    const released = handlerRuns && status === undefined ? releaseAbandoned(0) : release();
    return Promise.all([released, settlement.conclude(status, onCountError)]);
  };
  lifecycle.onEnd(request, response, onEnd, stopRenewing !== undefined || settlement.hasReservations);

  const isWanted = (): boolean => !lifecycle.hasEnded(response) && !lifecycle.hasLeft(request, response);
  // If the client has left, its slot is free again, so its work must not start.
  const mayStart = (): boolean => (stopRenewing === undefined ? !lifecycle.hasEnded(response) : isWanted());
  const passed = ended === undefined ? mayStart() : waiting.hold(outcome, ended.signal).then(isWanted);
  const afterLeavingMs = stopRenewing === undefined ? 0 : Math.max(0, ...settlement.afterLeavingMs);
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
