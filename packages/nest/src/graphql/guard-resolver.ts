import * as nest from '@nestjs/common';
import { RateLimiterError } from 'rate-limiter-core';
import { passEarly } from 'rate-limiter-http';
import type { Mount } from '../handler-limiters';
import { decideLast } from '../last-guard';
import { perPlatform, PLATFORMS } from '../platforms';
import { requestIn, responseIn } from './context';
import { overResolver, ResolverCall } from './resolver-call';

type Info = {
  path: { prev?: unknown };
  operation: { selectionSet: { selections: readonly { kind: string }[] } };
};

const CODES: Record<number, string> = { 403: 'FORBIDDEN', 429: 'TOO_MANY_REQUESTS' };
const frameworks = new Map(PLATFORMS.map((platform) => [platform, overResolver(platform)]));
/** A second guard on the same call must see the same view of the request, so that it charges nothing twice. */
const views = new WeakMap<object, object>();

// `onLimited` writes a whole response, which one resolver must not do.
const limiterOn = perPlatform((mount, platform) =>
  mount.in(frameworks.get(platform)!, { ...mount.settings, onLimited: undefined }),
);

function isOnlyField({ path, operation }: Info): boolean {
  const { selections } = operation.selectionSet;
  return path.prev === undefined && selections.length === 1 && selections[0]!.kind === 'Field';
}

function refusalOf({ status, problem }: ResolverCall, info: Info): Error {
  const { detail = 'The client has left.', ...rest } = JSON.parse(problem ?? '{}') as { detail?: string };
  // Nest logs no error of this class. It has had it since version 11.
  const error = new (nest.IntrinsicException ?? Error)(detail);
  const extensions = { code: CODES[status] ?? 'SERVICE_UNAVAILABLE', ...rest };
  // Where other fields may have run, a 429 would make the client repeat them.
  if (problem === undefined || !isOnlyField(info)) return Object.assign(error, { extensions });
  return Object.assign(error, { statusCode: status, extensions: { ...extensions, http: { status } } });
}

/**
 * A refusal is a GraphQL error, so that the operation's other fields keep their results. With an `owner`, the rules
 * that lack their key wait for the other guards.
 */
export async function guardResolver(
  mount: Mount,
  execution: nest.ExecutionContext,
  owner: object | undefined,
): Promise<true> {
  const args = execution.getArgs<unknown[]>();
  // A federation's reference resolver has no arguments of its own.
  const [, resolverArgs, context, info] = args.length === 3 ? [args[0], {}, args[1], args[2]] : args;
  const found = requestIn(context, mount.settings.ipHeader);
  if (found === undefined) {
    const message =
      'The GraphQL context holds no request, so the client is unknown. Return it as "req" from the "context" option of GraphQLModule.';
    throw new RateLimiterError('INVALID_RESULT', message, { option: 'context' });
  }
  const { request, platform } = found;
  const view = views.get(args) ?? Object.assign(Object.create(request), { resolverArgs });
  views.set(args, view as object);
  const call = new ResolverCall(args, responseIn(context, request));
  const limiter = limiterOn(mount, platform);
  const orRefuse = async (passed: boolean | Promise<boolean>): Promise<true> => {
    if (await passed) return call.admitted();
    await call.end();
    throw refusalOf(call, info as Info);
  };
  if (owner === undefined) return orRefuse(limiter.pass(view, call));
  const passed = passEarly(limiter, view, call, (deferred) => {
    decideLast(execution, owner, () => orRefuse(deferred.pass()));
    call.follow(async () => deferred.isDue && deferred.countAnswered());
  });
  return orRefuse(passed);
}
