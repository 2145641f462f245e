// The `overload` option and `release`, as an app writes them. Compiled, never run.
import express from 'express';
import Fastify from 'fastify';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/express';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit as forFetch } from 'rate-limiter-kit/fetch';
import { rateLimit as forHono } from 'rate-limiter-kit/hono';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import { RateLimitModule } from 'rate-limiter-kit/nest';
import { rateLimit as forNode } from 'rate-limiter-kit/node';

const app = express();
const rules = [{ limit: 100, window: '1m' }];
const attrs = (): { org: string; plan: string; seats: number } => ({ org: 'acme', plan: 'paid', seats: 3 });
const limiter = createLimiter({ algorithm: 'concurrency', limit: 5, window: '1m', release: 'handler' });

app.use(rateLimit({ overload: true }));
app.use(rateLimit({ overload: process.env.SHED === 'yes' }));
app.use(
  rateLimit({
    rules,
    attrs,
    overload: { key: 'attr:org', priority: { by: 'plan', values: { paid: 'high' } } },
  }),
);
app.use(rateLimit({ limit: 1, window: '1s', overload: { maxWait: '1s', maxQueue: 10, maxConcurrency: 5 } }));
app.use(rateLimit({ limiter, overload: { match: { path: '/api/*' }, priority: 'low' } }));
app.use(
  rateLimit({
    attrs,
    overload: { priority: (req, { seats }) => (req.path && seats > 2 ? 'high' : undefined) },
  }),
);
app.use(rateLimit({ overload: { key: (req) => req.get('x-org'), priority: async () => 'low' as const } }));

void Fastify().register(forFastify, { overload: true });
void Fastify().register(forFastify, {
  attrs,
  overload: { key: (request, { org }) => request.hostname + org },
});
forKoa({ overload: { key: (ctx) => ctx.path } });
forHono({ overload: { key: (c) => c.req.path } });
forFetch({ overload: true, trustProxy: 1 });
forNode({ overload: true });
RateLimitModule.forRoot({ overload: true });

// @ts-expect-error -- there are three priorities
rateLimit({ overload: { priority: 'urgent' } });
// @ts-expect-error -- the field is `maxWait`
rateLimit({ overload: { maxwait: 5 } });
// @ts-expect-error -- a limit still needs its window
rateLimit({ limit: 5, overload: true });
// @ts-expect-error -- it belongs to the middleware
createLimiter({ limit: 5, window: '1m', overload: true });
