import { attempt, type Charge, type MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest, Kernel, RequestHooks } from 'rate-limiter-core/kernel';

/**
 * Plans a request whose authentication may be yet to run. `attrs`, `skip` and `match` may then fail only because nobody
 * has signed in, so what they would decide is left to the late part. Just before the handler, a failure is an error.
 */
export function planAtPoint(
  kernel: Kernel,
  request: DecisionRequest,
  hooks: RequestHooks,
): MaybePromise<readonly Charge[]> {
  const { point } = request.context;
  const mayFail =
    request.rules.deferral !== undefined || hooks.attrs !== undefined || hooks.skip !== undefined;
  return point === undefined || point === 'late' || !mayFail
    ? kernel.plan(request, hooks)
    : planForgivingly(kernel, request, hooks);
}

function planForgivingly(
  kernel: Kernel,
  request: DecisionRequest,
  hooks: RequestHooks,
): MaybePromise<readonly Charge[]> {
  const { context, rules } = request;
  const withoutHooks = (): MaybePromise<Charge[]> => {
    context.isSplit = true;
    if (context.point === 'early' && hooks.skip !== undefined) return [];
    return attempt(
      () => rules.chargesFor(context, undefined),
      () => [],
    );
  };
  return attempt(() => kernel.plan(request, hooks), withoutHooks);
}
