import Fastify from 'fastify';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit } from 'rate-limiter-kit/fastify';

test("a route's rules that are first met after close() limit the request and claim no name", async () => {
  const store = memoryStore();
  const rule = { limit: 1, window: '1h' };
  const app = Fastify();
  // Declared before the plugin loads, so its rules are met at its first request.
  app.get('/late', { config: { rateLimit: rule } }, async () => 'ok');
  await app.register(rateLimit, { rules: [], store });
  await app.rateLimiter.close();
  expect([(await app.inject('/late')).statusCode, (await app.inject('/late')).statusCode]).toEqual([
    200, 429,
  ]);
  await createLimiter({ ...rule, name: 'GET /late', store }).close();
  await app.close();
});
