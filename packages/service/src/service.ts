import type { RulesSource, Store } from 'rate-limiter-core';
import { createHttpLimiter } from 'rate-limiter-limiter';
import { rebindingGuard, tokenGuard } from './access';
import { type AttrsFunction, guardedAttrs } from './attrs';
import { checkRoutes } from './check-routes';
import { trustBeyondCaller } from './forwarded-request';
import { forwardAuth } from './framework';
import { jsonRoutes } from './json-routes';
import { type Log, throttled } from './log';
import { jsonAnswer } from './reply';
import { router } from './router';
import { listen } from './server';

export interface ServiceOptions {
  readonly rules: RulesSource;
  /** Default: this process's memory. */
  readonly store?: Store;
  readonly host: string;
  readonly port: number;
  /** The proxies before the one that calls the service: their number, or their addresses. */
  readonly trustProxy?: number | readonly string[];
  readonly attrs?: AttrsFunction;
  readonly token?: string;
  readonly log: Log;
}

export interface Service {
  readonly url: string;
  /** Finishes the requests, then writes back what the store has missed. */
  close(): Promise<void>;
}

export async function startService(options: ServiceOptions): Promise<Service> {
  const { rules, store, host, port, trustProxy = 0, attrs, token, log } = options;
  const logRarely = throttled(log);
  const trusts = trustBeyondCaller(trustProxy);
  const http = createHttpLimiter(forwardAuth, {
    rules,
    store,
    attrs: attrs && guardedAttrs(attrs, logRarely),
    // A ForwardedRequest has found its client already.
    trustProxy: 0,
  });
  const { limiter } = http;
  limiter.on('warning', ({ code, message }) => log(code, message));
  const routes = {
    ...checkRoutes(http, trusts),
    ...jsonRoutes(http),
    '/healthz': { method: 'GET', isOpen: true, handle: () => jsonAnswer({ status: 'ok' }) } as const,
  };
  const guard = token === undefined ? rebindingGuard() : tokenGuard(token);
  const listener = await listen(router(routes, guard, logRarely), host, port, logRarely);
  return { url: listener.url, close: () => listener.drain().then(() => limiter.close()) };
}
