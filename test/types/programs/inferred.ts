// The type of the attributes is inferred from `attrs`. Compiled, never run.
import { createServer } from 'node:http';
import express, { type Request } from 'express';
import Fastify from 'fastify';
import Koa from 'koa';
import { createLimiter, type Decision, type Limiter, type Rule, type Subject } from 'rate-limiter-kit';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit as forExpress, type RateLimitOptions } from 'rate-limiter-kit/express';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit as forFetch } from 'rate-limiter-kit/fetch';
import { rateLimit as forHono } from 'rate-limiter-kit/hono';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import { RateLimit, RateLimitModule } from 'rate-limiter-kit/nest';
import { rateLimit as forNode } from 'rate-limiter-kit/node';
import { openTelemetry } from 'rate-limiter-kit/opentelemetry';
import { prometheus } from 'rate-limiter-kit/prometheus';

interface Customer {
  org: string;
  quota: number;
  renewsAt: Date;
}

declare const customer: Customer;
declare function cached(request: unknown): Customer;
declare function find(request: unknown): Promise<Customer | undefined>;
declare function cachedOrFound(request: unknown): Customer | Promise<Customer | null>;
/** Takes nothing else, not even `any`. */
declare function aNumber<T extends number>(value: T & (0 extends 1 & T ? never : unknown)): number;

const window = '1h';

createLimiter({ attrs: cached, window, limit: (_, attrs) => aNumber(attrs.quota) });
createLimiter({ attrs: (job) => cachedOrFound(job), window, limit: (_, attrs) => aNumber(attrs.quota) });
createLimiter({ window, limit: (_, attrs) => aNumber(attrs.quota), attrs: find });
// @ts-expect-error A date is no limit.
createLimiter({ attrs: find, window, limit: (_, attrs) => attrs.renewsAt });
// @ts-expect-error Nor is an attribute that `attrs` does not return.
createLimiter({ attrs: find, window, limit: (_, attrs) => attrs.qouta });

const limit = forExpress({
  attrs: (req) => find(req),
  skip: (_, attrs) => aNumber(attrs.quota) < 0,
  message: (_, { attrs }) => attrs.renewsAt.toISOString(),
  onLimited: (_, res, { attrs }) => res.json(aNumber(attrs.quota)),
  rules: [
    {
      match: (_, { org }) => org !== undefined,
      key: (_, { org }) => org,
      algorithm: 'calendar-window',
      window: 'month',
      limit: (_, attrs) => aNumber(attrs.quota),
      anchor: (_, attrs) => attrs.renewsAt,
    },
  ],
  fallbackRules: [{ window, limit: (_, attrs) => aNumber(attrs.quota) }],
});
limit.limiter.on('threshold', ({ attrs }) => aNumber(attrs.quota));
limit.limiter.on('decision', ({ attrs }) => aNumber(attrs.quota));
limit.limiter.update([{ window, limit: (_, attrs) => aNumber(attrs.quota) }]);
aNumber((await limit.limiter.consume({ attrs: customer })).attrs.quota);
await limit.limiter.usage({ ip: '192.0.2.1', attrs: { renewsAt: new Date() } });

forKoa({ attrs: (ctx) => find(ctx), window, limit: (_, attrs) => aNumber(attrs.quota) }).limiter.on(
  'threshold',
  ({ attrs }) => aNumber(attrs.quota),
);
forNode({ attrs: (req) => find(req), window, limit: (_, attrs) => aNumber(attrs.quota) }).limiter.on(
  'threshold',
  ({ attrs }) => aNumber(attrs.quota),
);
const hono = forHono({ attrs: (c) => find(c), window, limit: (_, attrs) => aNumber(attrs.quota) });
hono.limiter.on('threshold', ({ attrs }) => aNumber(attrs.quota));
await hono.limiter.usage({} as Parameters<typeof hono>[0]);
const web = forFetch({
  attrs: (request) => find(request),
  window,
  limit: (_, attrs) => aNumber(attrs.quota),
});
web(async (request) =>
  Response.json([aNumber(web.decision(request)!.attrs.quota), await web.limiter.usage(request)]),
);

await Fastify().register(forFastify, {
  prefix: '/api',
  attrs: (request) => find(request.headers),
  window,
  limit: (_, attrs) => aNumber(attrs.quota),
  onLimited: (_, reply, { attrs }) => reply.send(aNumber(attrs.quota)),
});

RateLimitModule.forRoot({ attrs: (req) => find(req), window, limit: (_, attrs) => aNumber(attrs.quota) });
RateLimitModule.forRootAsync({
  useFactory: () => ({ attrs: (req) => find(req), window, limit: (_, attrs) => aNumber(attrs.quota) }),
});
RateLimitModule.forRootAsync<Customer>({
  useFactory: async (lookUp: typeof find) => ({
    attrs: lookUp,
    window,
    limit: (_, attrs) => aNumber(attrs.quota),
  }),
});
RateLimit({ attrs: (req) => find(req), window, limit: (_, attrs) => aNumber(attrs.quota) });
RateLimit<Customer>([{ window, limit: (_, attrs) => aNumber(attrs.quota) }]);

// Named types take `A` last, and mix with those that leave it out.
const typed: Rule<Request, Customer> = { name: 'a', window, limit: (_, attrs) => aNumber(attrs.quota) };
const untyped: Rule<Request> = { name: 'b', window, limit: (_, attrs) => Number(attrs.quota) };
const options: RateLimitOptions<Customer> = { attrs: find, rules: [typed, untyped] };
forExpress(options).limiter.on('threshold', ({ attrs }) => aNumber(attrs.quota));
forExpress({ attrs: (req) => find(req), rules: [typed, untyped] });
// @ts-expect-error This is no customer.
forExpress<Customer>({ attrs: () => ({ org: 5 }), rules: [typed] });
export const anyInterface: RateLimitOptions = { attrs: find, limit: 'attr:quota', window };
export const plain: Limiter<Request> = limit.limiter;
export const plainDecision: Decision = await limit.limiter.peek('acme');

const named: Limiter<Subject, Customer> = createLimiter({ attrs: find, limit: 'attr:quota', window });
forExpress({ limiter: named });
prometheus(named);
openTelemetry(named);
dashboard(named, { authorize: () => true });
forExpress({
  attrs: (req) => find(req),
  rules: [untyped, { name: 'c', window, limit: (_, attrs) => aNumber(attrs.quota) }],
});
forExpress({
  attrs: async (req) => ({ quota: req.url.length }),
  window,
  limit: (_, attrs) => aNumber(attrs.quota),
});

// An adapter's limiter takes its framework's request as a subject.
express().get('/', async (req, res) => res.json(await limit.limiter.usage(req)));
new Koa().use((ctx) => forKoa({ limit: 1, window }).limiter.usage(ctx));
Fastify().get('/', (request) => request.server.rateLimiter.usage(request));
createServer((req) => forNode({ limit: 1, window }).limiter.usage(req));
