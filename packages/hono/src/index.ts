import type { Context, MiddlewareHandler, Next } from 'hono';
import type { AttrName, Attrs, Decision, Limiter } from 'rate-limiter-core';
import {
  bindingsOf,
  checkedPeer,
  type Framework,
  overWeb,
  PendingResponse,
  statusOfThrown,
  webShape,
} from 'rate-limiter-http';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { identityOf, joinFirstPass, peerOf, rememberArrival, whyAddressIsLost } from './arrival';

declare module 'hono' {
  interface ContextVariableMap {
    /** The decision on this request, once a limiter has seen it. */
    rateLimit: Decision;
  }
}

export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  Context,
  (c: Context, decision: Decision<A & Attrs>) => Response | void | PromiseLike<Response | void>,
  A,
  R,
  N
> & {
  /** Returns the address of the connection's other end. It is not needed on Node, Bun, Deno or Cloudflare Workers. */
  peerAddress?: (c: Context) => string | null | undefined;
};

const hono: Framework<Context, PendingResponse> = {
  ...overWeb,
  peer: peerOf,
  isConnected: (c) => bindingsOf(c.env)?.incoming?.socket?.destroyed !== true,
  whyAddressIsLost,
  isRequest: (subject) => 'req' in subject && 'finalized' in subject,
  identity: identityOf,
  method: (c) => c.req.method,
  // An app's own `getPath` may route by something other than the URL's path.
  paths: (c) => [c.req.path, c.req.url],
  header: (c, name) => c.req.header(name),
  attach: (c, decision) => c.set('rateLimit', decision),
  callbackArguments(c) {
    c.status(429);
    return [c];
  },
};

/** On Bun, keeps the client's address for a limiter that follows `bodyLimit`, `mount` or `methodOverride`. */
export const keepAddress: MiddlewareHandler = rememberArrival;

/** Middleware for Hono 4. */
export function rateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RateLimitOptions<A, R, N>,
): MiddlewareHandler & { limiter: Limiter<Context, A & Attrs> } {
  const peerAddress = options?.peerAddress;
  const framework = peerAddress
    ? {
        ...hono,
        whyAddressIsLost: (): undefined => undefined,
        peer: (c: Context): string | undefined => checkedPeer(peerAddress(c)),
      }
    : hono;
  const httpLimiter = createHttpLimiter(framework, options, webShape);

  async function rateLimit(c: Context, next: Next): Promise<Response | void> {
    // A wrong result must throw before anything is charged.
    if (peerAddress !== undefined) framework.peer(c);
    joinFirstPass(c);
    const pending = new PendingResponse(() => c.req.raw, c.env);
    const passed = httpLimiter.pass(c, pending);
    if (passed !== true && !(await passed)) return refusalOn(c, pending);
    try {
      // Hono turns a handler's error into a response before this resolves, so `count` sees the status that is sent.
      await rememberArrival(c, next);
      pending.handlerEnded();
      if (!c.finalized) return await pending.end(500);
      const response = pending.followed ? await pending.finish(c.res) : pending.addHeaders(c.res);
      if (response !== c.res) replaceResponse(c, response);
    } catch (error) {
      pending.handlerEnded();
      await pending.end(statusOfThrown(error));
      throw error;
    }
  }
  return Object.assign(rateLimit, { limiter: httpLimiter.limiter as Limiter<Context, A & Attrs> });
}

/** Hono would copy the old response's headers over the new one's, unless the old one is taken away first. */
function replaceResponse(c: Context, response: Response): void {
  c.res = undefined;
  c.res = response;
}

/** Keeps the headers of earlier middleware, such as CORS, but lets none of them overwrite the refusal's own. */
function refusalOn(c: Context, pending: PendingResponse): void {
  const refusal = pending.refusal();
  replaceResponse(c, c.newResponse(refusal.body, refusal));
}
