import type { Context, Middleware, Next } from 'koa';
import { MethodWatch } from 'rate-limiter-http';

// Koa has no hook between two middleware, and a store may answer later. So once an app has changed a request's method,
// each of its middleware first asks whether the limiters must see the request again. No other app is touched.

type RunHandler = (ctx: Context, next: Next) => Promise<unknown>;

const gates = new WeakSet<Middleware>();

function gateBefore(middleware: Middleware, runHandler: RunHandler): Middleware {
  const gate: Middleware = (ctx, next) => {
    const passed = MethodWatch.passAgain(ctx.req);
    if (passed === undefined) return middleware(ctx, next) as unknown;
    return Promise.resolve(passed).then((goOn) => goOn && runHandler(ctx, async () => middleware(ctx, next)));
  };
  gates.add(gate);
  return gate;
}

/** Koa reads the list anew at each step, so this also reaches a request that is under way. */
export function gateMiddleware({ app }: Context, runHandler: RunHandler): void {
  const list = app.middleware as Middleware[];
  for (const [i, middleware] of list.entries())
    if (!gates.has(middleware)) list[i] = gateBefore(middleware, runHandler);
}
