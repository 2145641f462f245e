import type { Context, Middleware, Next } from 'koa';
import type { AttrName, Attrs, Decision, Limiter } from 'rate-limiter-core';
import { type Framework, HandlerEndListeners, MethodWatch, overNodeHttp } from 'rate-limiter-http';
import { createHttpLimiter, type HttpOptions } from 'rate-limiter-limiter';
import { gateMiddleware } from './middleware-gates';
import { hasOwnIp } from './own-ip';

declare module 'koa' {
  interface DefaultState {
    /** The decision on this request, once a limiter has seen it. */
    rateLimit?: Decision;
  }
}

export type RateLimitOptions<A = Attrs, R = unknown, N extends string = never> = HttpOptions<
  Context,
  (ctx: Context, decision: Decision<A & Attrs>) => unknown,
  A,
  R,
  N
>;

const HANDLER_END = Symbol('rate-limiter-kit.handlerEnd');

type NotedContext = Context & { [HANDLER_END]?: HandlerEndListeners | undefined };

const koa: Framework<NotedContext, Context> = {
  ...overNodeHttp<Context, Context>(
    (ctx) => ctx.req,
    (ctx) => ctx.res,
  ),
  isRequest: (subject) => 'req' in subject && 'request' in subject && 'originalUrl' in subject,
  ip: (ctx) => ctx.request.ip,
  trustsEveryHop: (ctx) => ctx.app.proxy && !ctx.app.maxIpsCount && !hasOwnIp(ctx.request),
  proxyHeader: ({ app }) => (app.proxy ? app.proxyIpHeader.toLowerCase() : undefined),
  // `path` lacks the mount point under koa-mount.
  paths: (ctx) => [ctx.path, ctx.originalUrl],
  attach(ctx, decision) {
    ctx.state.rateLimit = decision;
  },
  setHeader(ctx, name, value) {
    ctx.res.setHeader(name, value);
  },
  setStatus(ctx, status) {
    ctx.status = status;
  },
  send(ctx, contentType, body) {
    ctx.set('content-type', contentType);
    ctx.body = body;
    ctx.respond = true;
  },
  hasAnswer: (ctx) => ctx.respond !== false && (ctx.body !== undefined || ctx.status !== 429),
  callbackArguments: (ctx) => [ctx],
  onHandlerEnd: (ctx, _response, callback) => (ctx[HANDLER_END] ??= new HandlerEndListeners()).add(callback),
};

function runHandler(ctx: NotedContext, next: Next): Promise<unknown> {
  const listeners = ctx[HANDLER_END];
  if (listeners === undefined) return next();
  // A limiter further in has listeners of its own.
  ctx[HANDLER_END] = undefined;
  const handled = next();
  handled.then(listeners.notify, listeners.notify);
  return handled;
}

function runHandlerLater(passed: Promise<boolean>, ctx: Context, next: Next): Promise<unknown> {
  return passed.then((goOn) => goOn && runHandler(ctx, next));
}

/** Middleware for Koa 2 and 3. */
export function rateLimit<A extends object = Attrs, R = unknown, N extends AttrName<R> = never>(
  options: RateLimitOptions<A, R, N>,
): Middleware & { limiter: Limiter<Context, A & Attrs> } {
  const httpLimiter = createHttpLimiter(koa, options);
  const methodWatch = new MethodWatch(httpLimiter, (ctx) => gateMiddleware(ctx, runHandler));
  function rateLimit(ctx: Context, next: Next): Promise<unknown> | undefined {
    methodWatch.watch(ctx, ctx);
    const passed = httpLimiter.pass(ctx, ctx);
    if (passed === true) return runHandler(ctx, next);
    return passed === false ? undefined : runHandlerLater(passed, ctx, next);
  }
  return Object.assign(rateLimit, { limiter: httpLimiter.limiter as Limiter<Context, A & Attrs> });
}
