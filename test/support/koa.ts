import { createServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { json } from 'node:stream/consumers';
import type Koa from 'koa';
import type { Decision } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/koa';
import type { Exchange, Framework } from './framework';

const exchangeOf = (ctx: Koa.Context): Exchange => ({
  req: ctx.req,
  res: ctx.res,
  get decision() {
    return ctx.state.rateLimit;
  },
  get body() {
    return ctx.state.body;
  },
  setHeader: (name, value) => ctx.set(name, value),
  send(text, status) {
    if (status !== undefined) ctx.status = status;
    ctx.body = text;
  },
});

const parseBody: Koa.Middleware = async (ctx, next) => {
  if (ctx.get('content-type') === 'application/json') ctx.state.body = await json(ctx.req);
  await next();
};

export const koaFramework = (Application: typeof Koa): Framework => ({
  async build({ http2, limits, frameworkTrusts, parseBodyFirst, before, handler, onError }) {
    const app = new Application({
      proxy: frameworkTrusts !== undefined,
      maxIpsCount: frameworkTrusts === 'nearest' ? 1 : 0,
    });
    const middleware = limits.map((options) => rateLimit(options as never));

    // What is left for Koa to log is a client resetting its connection.
    app.silent = true;
    app.use(async (ctx, next) => {
      try {
        before(exchangeOf(ctx));
        await next();
      } catch (error) {
        onError(error);
        exchangeOf(ctx).send('app error', 500);
      }
    });
    for (const step of parseBodyFirst ? [parseBody, ...middleware] : [...middleware, parseBody])
      app.use(step);
    app.use((ctx) => handler(exchangeOf(ctx)));

    const server = http2 ? createHttp2Server(app.callback()) : createServer(app.callback());
    return { server, limiters: middleware.map(({ limiter }) => limiter) };
  },
  onLimited: (callback) => (ctx: Koa.Context, decision: Decision) => callback(exchangeOf(ctx), decision),
});
