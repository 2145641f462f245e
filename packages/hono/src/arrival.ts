// Middleware may replace a request, as `bodyLimit` does, or dispatch it anew, as `mount` and `methodOverride` do.
// The first of our middleware to see a request remembers it, so that later ones know it again.
import type { AsyncLocalStorage } from 'node:async_hooks';
import type { Context, Next } from 'hono';
import { platform } from 'rate-limiter-core/platform';
import { bindingsOf } from 'rate-limiter-http';

interface Arrival {
  readonly c: Context;
  /** Bun knows the address of this object alone. */
  readonly request: Request;
}

// Registered symbols, so that the ESM and CommonJS builds see each other's notes.
const ARRIVAL = Symbol.for('rate-limiter-kit.arrival');
const FIRST_CONTEXT = Symbol.for('rate-limiter-kit.first-context');

type Noted<T> = { [ARRIVAL]?: T };
type NotedContext = Context & { [FIRST_CONTEXT]?: Context };

/** For servers other than Node's, where it would slow every promise. They have no object to leave a note on. */
const arrivals = ((globalThis as Noted<AsyncLocalStorage<Arrival> | undefined>)[ARRIVAL] ??=
  platform.AsyncLocalStorage && new platform.AsyncLocalStorage());

/** What the runtime makes for each request, and Hono passes on to a second dispatch. */
function carrierOf(c: Context): Noted<Arrival> | undefined {
  try {
    return (platform.worker ? c.executionCtx : bindingsOf(c.env)?.incoming) as Noted<Arrival> | undefined;
  } catch {
    // The app was called without an execution context.
    return undefined;
  }
}

function arrivalOf(c: Context): Arrival | undefined {
  const carrier = carrierOf(c);
  return carrier === undefined ? arrivals?.getStore() : carrier[ARRIVAL];
}

/** Calls `next`, and remembers the request for the middleware that follows. */
export function rememberArrival(c: Context, next: Next): Promise<void> {
  const bindings = bindingsOf(c.env);
  // The method of a GET is never overridden, and only Bun loses an address.
  if ((bindings?.requestIP === undefined && c.req.method === 'GET') || arrivalOf(c) !== undefined)
    return next();
  const arrival = { c, request: c.req.raw };
  const carrier = carrierOf(c);
  if (carrier === undefined) return arrivals?.run(arrival, next) ?? next();
  carrier[ARRIVAL] = arrival;
  return next();
}

/** Joins a request whose method was overridden to its first pass. A handler's request for another path is a new one. */
export function joinFirstPass(c: NotedContext): void {
  const first = arrivalOf(c)?.c;
  if (first === undefined || first.finalized || c[FIRST_CONTEXT] !== undefined) return;
  if (first.req.method === c.req.method || first.req.path !== c.req.path) return;
  c[FIRST_CONTEXT] = first;
  c.set('rateLimit', first.get('rateLimit'));
}

export function identityOf(c: NotedContext): Context {
  return c[FIRST_CONTEXT] ?? c;
}

export function peerOf(c: Context): string | undefined {
  if (platform.worker) return platform.worker.addressOf(c.req.raw);
  const bindings = bindingsOf(c.env);
  if (bindings?.requestIP === undefined)
    return bindings?.incoming?.socket?.remoteAddress ?? bindings?.remoteAddr?.hostname;
  return (bindings.requestIP(c.req.raw) ?? bindings.requestIP(arrivalOf(c)?.request ?? c.req.raw))?.address;
}

export function whyAddressIsLost(c: Context): string | undefined {
  const bindings = bindingsOf(c.env);
  if (bindings?.requestIP === undefined || bindings.url?.protocol === 'unix:') return undefined;
  // Bun also forgets the address of a client that has left.
  if ((arrivalOf(c)?.request ?? c.req.raw).signal.aborted) return undefined;
  return (
    'Bun has no address for a request that bodyLimit(), mount() or methodOverride() has replaced. Such requests share ' +
    'one limit, and a "deny" list refuses them all. Put the limiter first, or start the outermost app with ' +
    'app.use(keepAddress), from "rate-limiter-kit/hono".'
  );
}
