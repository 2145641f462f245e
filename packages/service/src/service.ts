import type { Limiter, RulesSource, Store } from 'rate-limiter-core';
import type { RulesFeed } from 'rate-limiter-core/kernel';
import { memoryStore } from 'rate-limiter-core/memory';
import { createHttpLimiter } from 'rate-limiter-limiter';
import type { KeyOptions } from 'rate-limiter-limiter/admin';
import { rebindingGuard, tokenGuard } from './access';
import { ApplicableRules } from './applicable-rules';
import { type AttrsFunction, guardedAttrs } from './attrs';
import { checkRoutes } from './check-routes';
import { trustBeyondCaller } from './forwarded-request';
import { forwardAuth } from './framework';
import { jsonRoutes } from './json-routes';
import { type Log, throttled } from './log';
import { operatorRoutes } from './operator-routes';
import { router } from './router';
import { listen } from './server';

export interface ServiceOptions extends Partial<KeyOptions> {
  readonly rules: RulesSource;
  /** Default: this process's memory. */
  readonly store?: Store;
  readonly host: string;
  readonly port: number;
  /** The proxies before the one that calls the service: their number, or their addresses. */
  readonly trustProxy?: number | readonly string[];
  readonly attrs?: AttrsFunction;
  readonly token?: string;
  /** Of the dashboard, which is not served without one. */
  readonly password?: string;
  readonly log: Log;
}

export interface Service {
  readonly url: string;
  readonly paths: readonly string[];
  /** Finishes the requests, then writes back what the store has missed. */
  close(): Promise<void>;
}

function logEvents(limiter: Limiter<never>, log: Log): void {
  limiter.on('warning', ({ code, message }) => log(code, message));
  limiter.on('storeError', ({ message }) => log('STORE_UNAVAILABLE', message));
  limiter.on('storeRecovered', ({ outageMs }) =>
    log('STORE_RECOVERED', `The store is back after ${Math.round(outageMs)} ms.`),
  );
  limiter.on('rules', ({ source, version }) =>
    log(
      'RULES_CHANGED',
      `${version === undefined ? 'The file' : `Version ${version} of`} ${source} is in force.`,
    ),
  );
  // The service has no other way to pass a notice on.
  limiter.on('threshold', ({ rule, key, used, limit }) =>
    log(
      'THRESHOLD',
      `${JSON.stringify(key)} has used ${used} of ${limit} under rule ${JSON.stringify(rule)}.`,
    ),
  );
}

export async function startService(options: ServiceOptions): Promise<Service> {
  const { store, host, port, trustProxy = 0, attrs, token, password, ipv6Subnet, hashKeys, log } = options;
  const logRarely = throttled(log);
  const trusts = trustBeyondCaller(trustProxy);
  const source = options.rules as RulesFeed;
  const rules = new ApplicableRules(source, source.history !== undefined, log);
  const http = createHttpLimiter(forwardAuth, {
    rules: rules.feed,
    // Named, because a limiter refuses to count a long quota in memory unasked. `--memory` has asked.
    store: store ?? memoryStore(),
    ipv6Subnet,
    hashKeys,
    overrides: store !== undefined || password !== undefined,
    attrs: attrs && guardedAttrs(attrs, logRarely),
    // A ForwardedRequest has found its client already.
    trustProxy: 0,
  });
  const limiter = http.limiter as Limiter<never>;
  try {
    logEvents(limiter, log);
    const routes = {
      ...checkRoutes(http, trusts),
      ...jsonRoutes(http),
      ...operatorRoutes(limiter, password, () => rules.skipped),
    };
    const guard = token === undefined ? rebindingGuard() : tokenGuard(token);
    const { url, drain } = await listen(router(routes, guard, logRarely), host, port, logRarely);
    return { url, paths: Object.keys(routes), close: () => drain().then(() => limiter.close()) };
  } catch (error) {
    await limiter.close();
    throw error;
  }
}
