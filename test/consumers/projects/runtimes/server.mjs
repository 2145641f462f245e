// One server for Bun and for Deno. Its arguments are the Redis client to use, the port of Redis and `storeTimeout`.
/* global Bun, Deno, Response, performance */
import { Hono } from 'hono';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fetch';
import { rateLimit as honoRateLimit } from 'rate-limiter-kit/hono';
import { redisStore } from 'rate-limiter-kit/redis';

const [clientName, redisPort, storeTimeout] = process.argv.slice(2);
const onBun = 'Bun' in globalThis;

async function connect(url) {
  if (clientName === 'redis') return (await import('redis')).createClient({ url }).connect();
  const client = new (await import('ioredis')).Redis(url);
  await client.ping();
  return client;
}

const client = await connect(`redis://127.0.0.1:${redisPort}`);
client.on('error', () => undefined);

const shared = (name, rule) => ({
  ...rule,
  store: redisStore({ client, prefix: `${name}:` }),
  storeTimeout: Number(storeTimeout),
});
const twoAnHour = { limit: 2, window: '1h' };

const limit = rateLimit({
  ...shared('fetch', twoAnHour),
  peerAddress: (request, info) => (onBun ? info.requestIP(request).address : info.remoteAddr.hostname),
});
const limited = limit((request) => Response.json(limit.decision(request)));

const app = new Hono();
app.get('/hono', honoRateLimit(shared('hono', twoAnHour)), (c) => c.json(c.get('rateLimit')));

const limiters = {
  memory: createLimiter({ limit: 100, window: '1h' }),
  redis: createLimiter(shared('core', { limit: 100, window: '1h' })),
};
limiters.redis.on('storeError', () => undefined);

app.get('/consume/:store/:key/:count', async (c) => {
  const { store, key, count } = c.req.param();
  const startMs = performance.now();
  const decisions = await Promise.all(
    Array.from({ length: Number(count) }, () => limiters[store].consume(key)),
  );
  return c.json({
    allowed: decisions.filter(({ allowed }) => allowed).length,
    degraded: decisions.filter(({ degraded }) => degraded).length,
    tookMs: performance.now() - startMs,
  });
});

const handler = (request, info) => (request.url.endsWith('/fetch') ? limited : app.fetch)(request, info);
const address = { hostname: '127.0.0.1', port: 0 };
const { port } = onBun
  ? Bun.serve({ ...address, fetch: handler })
  : Deno.serve({ ...address, onListen() {} }, handler).addr;
console.log(`http://127.0.0.1:${port}`);
