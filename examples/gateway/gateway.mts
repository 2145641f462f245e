// A limiting reverse proxy for a service in any language. docs/where-to-limit.md explains each setting.
import { createServer } from 'node:http';
import proxy from '@fastify/http-proxy';
import fastify from 'fastify';
import { Redis } from 'ioredis';
import { register } from 'prom-client';
import { rateLimit } from 'rate-limiter-kit/fastify';
import { prometheus } from 'rate-limiter-kit/prometheus';
import { redisStore } from 'rate-limiter-kit/redis';
import { rulesFile } from 'rate-limiter-kit/rules';

const { UPSTREAM, REDIS_URL, RULES, TRUST_PROXY = '127.0.0.1' } = process.env;
const { HOST = '127.0.0.1', PORT = '3000', METRICS_PORT = '9464' } = process.env;
if (!UPSTREAM || !REDIS_URL) throw new Error('Set UPSTREAM (http://host:port) and REDIS_URL (redis://…).');

const app = fastify({ logger: { level: 'warn' } });

// Servers disagree on where these paths lead, so no rule could be sure to cover them.
const AMBIGUOUS = /^[^/]|^\/\/|\/(\.|%2e){1,2}(\/|;|$)|\\|%2f|%5c|;.*\//i;
app.addHook('onRequest', async ({ url }, reply) => {
  if (AMBIGUOUS.test(url.split(/[?#]/)[0]!)) return reply.code(400).send({ error: 'Ambiguous path' });
});

await app.register(rateLimit, {
  rules: rulesFile(RULES ?? new URL('limits.yaml', import.meta.url), { watch: true }),
  // The limiter reports an outage once; ioredis would at every reconnect.
  store: redisStore({ client: new Redis(REDIS_URL).on('error', () => {}), prefix: 'gateway:' }),
  trustProxy: TRUST_PROXY.split(/\s*,\s*/),
});

app.removeAllContentTypeParsers(); // Or text/plain would be decoded and encoded again.
await app.register(proxy, {
  upstream: UPSTREAM,
  undici: { connect: { rejectUnauthorized: true } },
  replyOptions: {
    retryDelay: () => null, // Or one admitted GET could reach a struggling upstream 11 times.
    rewriteHeaders: (headers) =>
      Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith('x-ratelimit-'))),
    onError: (reply) => void reply.code(502).send({ error: 'The service did not answer' }),
  },
});

// On a port of its own, which nginx does not forward to.
prometheus(app.rateLimiter, { name: 'gateway' });
createServer(async (_request, response) => {
  response.setHeader('content-type', register.contentType).end(await register.metrics());
}).listen(Number(METRICS_PORT), HOST);

console.log(`Limiting ${UPSTREAM} at ${await app.listen({ host: HOST, port: Number(PORT) })}`);
process.once('SIGTERM', () => {
  app.close(() => process.exit());
  // Or nginx's keep-alive would hold the process open after its last answer.
  setInterval(() => app.server.closeIdleConnections(), 100);
});
