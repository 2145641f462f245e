import type { AttrName, Attrs, Decision, Limiter } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import {
  checkedPeer,
  type Framework,
  goesOnToRoute,
  isResponse,
  overWeb,
  pathsOf,
  PendingResponse,
  statusOfThrown,
  webShape,
} from 'rate-limiter-http';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { faultWithoutPeer } from './address-check';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- each platform passes its own further arguments
type Rest = any[];

export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  Request,
  (request: Request, decision: Decision<A & Attrs>) => Response | void | PromiseLike<Response | void>,
  A,
  R,
  N
> & {
  /** Gets the handler's arguments, and returns the address of the connection's other end. */
  peerAddress?: (request: Request, ...rest: Rest) => string | null | undefined;
};

type Limit<A> = {
  /** Wraps a handler. A refused request gets its answer, and does not reach the handler. */
  <Req extends Request = Request, Args extends Rest = [], Result = Response>(
    handler: (request: Req, ...rest: Args) => Result,
  ): (request: Req, ...rest: Args) => Promise<Awaited<Result> | Response>;
  /** The decision on a request, once a limiter has seen it. */
  decision(request: Request): Decision<A> | undefined;
  limiter: Limiter<Request, A>;
};

const PEER = Symbol.for('rate-limiter-kit.peer');
const DECISION = Symbol.for('rate-limiter-kit.decision');

type NotedRequest = Request & { [PEER]?: string | undefined; [DECISION]?: Decision };

const web: Framework<NotedRequest, PendingResponse> = {
  ...overWeb,
  isRequest: (subject) => 'bodyUsed' in subject && 'method' in subject,
  identity: (request) => request,
  method: (request) => request.method,
  paths: pathsOf,
  header: (request, name) => request.headers.get(name) ?? undefined,
  peer: (request) => request[PEER],
  attach(request, decision) {
    request[DECISION] = decision;
  },
  callbackArguments: (request) => [request],
};

/** A limiter for handlers that take a Web `Request`: Next.js, `Bun.serve`, `Deno.serve`, a Worker. */
export function rateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RateLimitOptions<A, R, N>,
): Limit<A & Attrs> {
  const httpLimiter = createHttpLimiter(web, options, webShape);
  const { limiter } = httpLimiter;
  const { peerAddress } = options;
  const fault =
    peerAddress === undefined && !platform.worker ? faultWithoutPeer(httpLimiter.setup) : undefined;
  if (fault !== undefined) {
    if (options.limiter === undefined) void limiter.close();
    throw fault;
  }

  function limit(handler: (request: Request, ...rest: Rest) => unknown): unknown {
    return async function (this: unknown, request: NotedRequest, ...rest: Rest): Promise<unknown> {
      if (peerAddress !== undefined) request[PEER] = checkedPeer(peerAddress(request, ...rest));
      else if (platform.worker) request[PEER] = platform.worker.addressOf(request);
      const pending = new PendingResponse(() => request, rest[0]);
      const passed = httpLimiter.pass(request, pending);
      if (passed !== true && !(await passed)) return pending.refusal();
      try {
        const response = await handler.call(this, request, ...rest);
        pending.handlerEnded();
        if (isResponse(response))
          return pending.followed ? await pending.finish(response) : pending.addHeaders(response);
        // Bun after a WebSocket upgrade, and a Next.js proxy that lets a request go on, return nothing.
        await pending.end(goesOnToRoute(request, undefined) ? undefined : 200);
        return response;
      } catch (error) {
        pending.handlerEnded();
        await pending.end(statusOfThrown(error));
        throw error;
      }
    };
  }

  const decision = (request: NotedRequest): Decision | undefined => request[DECISION];
  return Object.assign(limit as Limit<A & Attrs>, { decision, limiter });
}
