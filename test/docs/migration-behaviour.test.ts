// Follows the advice of docs/migration.md beside the real peers, and checks the differences that it lists.
import peerPlugin from '@fastify/rate-limit';
import express from 'express';
import { rateLimit as peerMiddleware } from 'express-rate-limit';
import Fastify, { type FastifyInstance } from 'fastify';
import { Redis } from 'ioredis';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit as middleware } from 'rate-limiter-kit/express';
import { rateLimit as plugin } from 'rate-limiter-kit/fastify';
import { redisStore } from 'rate-limiter-kit/redis';
import supertest from 'supertest';
import { RedisServer } from '../../scripts/redis-server';
import { allowOutage } from '../support/outages';

const ok = async () => 'ok';
const one = { limit: 1, window: '1h' };
const withConfig = (rateLimit) => ({ config: { rateLimit } });

let app: FastifyInstance;
beforeEach(() => {
  app = Fastify();
});
afterEach(() => app.close());

async function send(count: number, url: string, method: 'GET' | 'HEAD' = 'GET') {
  const responses = [];
  while (responses.length < count) responses.push(await app.inject({ method, url }));
  return responses;
}
const statusesOf = (responses) => responses.map(({ statusCode }) => statusCode);

describe.each(['before', 'after'])('shadow mode %s @fastify/rate-limit', (order) => {
  describe.each([
    ['awaited', true],
    ['with the routes in a plugin', false],
  ])('%s', (_how, awaited) => {
    test.each([{ max: 5 }, { max: 5, timeWindow: '1 hour', hook: 'preHandler' }])(
      'leaves %j to it, and reports what would be refused',
      async (config) => {
        const limiter = createLimiter({ limit: 3, window: '1h', mode: 'shadow' });
        const [wouldAllow, warnings] = [[], []];
        limiter.on('decision', ({ results }) => wouldAllow.push(results[0].allowed));
        limiter.on('warning', ({ code }) => warnings.push(code));
        const steps = [() => app.register(plugin, { limiter }), () => app.register(peerPlugin, { max: 100 })];
        for (const step of order === 'before' ? steps : steps.reverse()) {
          if (awaited) await step();
          else step();
        }
        const routes = async (scope) => void scope.get('/', withConfig(config), ok);
        if (awaited) await routes(app);
        else app.register(routes);

        const responses = await send(6, '/');

        expect(statusesOf(responses)).toEqual([200, 200, 200, 200, 200, 429]);
        expect(responses.map(({ headers }) => headers['x-ratelimit-limit'])).toEqual(Array(6).fill('5'));
        expect(wouldAllow).toEqual([true, true, true, false, false, false]);
        expect(warnings).toEqual([]);
      },
    );
  });

  test("keeps both plugins' decorators, and still checks a config of ours", async () => {
    if (order === 'after') await app.register(peerPlugin, { global: false });
    await app.register(plugin, { ...one, mode: 'shadow' });
    if (order === 'before') await app.register(peerPlugin, { global: false });
    app.get('/', { preHandler: app.rateLimit({ max: 2 }) }, async (request) => request.rateLimit.results);
    expect(() => app.get('/mixed', withConfig({ max: 5, window: '1m' }), ok)).toThrow('Use "limit"');

    const responses = await send(3, '/');

    expect(statusesOf(responses)).toEqual([200, 200, 429]);
    expect(responses[1].json()).toMatchObject([{ allowed: false }]);
  });
});

test('a config of @fastify/rate-limit is an error in a scope that lacks that plugin', async () => {
  await app.register(async (sibling) => void (await sibling.register(peerPlugin)));
  await app.register(plugin, { ...one, mode: 'shadow' });
  expect(() => app.get('/', withConfig({ max: 5 }), ok)).toThrow('Unknown option "max". Use "limit".');
});

describe('what behaves differently', () => {
  test('stacked limiters list only the tighter IETF policy', async () => {
    async function policies(limiterOf) {
      const server = express().use(limiterOf('tight', 2), limiterOf('loose', 9), (_req, res) => res.end());
      return (await supertest(server).get('/')).headers['ratelimit-policy'].match(/tight|loose/g);
    }
    expect(
      await policies((identifier, limit) =>
        peerMiddleware({ identifier, limit, standardHeaders: 'draft-8' }),
      ),
    ).toEqual(['tight', 'loose']);
    const rules = [
      { name: 'tight', limit: 2, window: '1m' },
      { name: 'loose', limit: 9, window: '1m' },
    ];
    const together = express().use(middleware({ rules, headers: 'ietf' }), (_req, res) => res.end());
    expect((await supertest(together).get('/')).headers['ratelimit-policy']).toMatch(/tight.*loose/);
    expect(
      await policies((name, limit) => middleware({ name, limit, window: '1m', headers: 'ietf' })),
    ).toEqual(['tight']);
  });

  test('the status is already 429 when onLimited throws', async () => {
    const fail = () => {
      throw new Error('Too many.');
    };
    async function secondStatus(limiter) {
      const server = express().use(
        limiter,
        (_req, res) => res.end(),
        (_error, _req, res, _next) => res.end(),
      );
      await supertest(server).get('/');
      return (await supertest(server).get('/')).status;
    }
    expect(await secondStatus(peerMiddleware({ limit: 1, handler: fail }))).toBe(200);
    expect(await secondStatus(middleware({ ...one, onLimited: fail }))).toBe(429);
  });

  test.each([
    ['@fastify/rate-limit', peerPlugin, {}, { max: 1 }, 200],
    ['our plugin', plugin, { rules: [] }, one, 429],
  ])("HEAD after a route's GETs are spent, under %s", async (_name, limiter, options, config, status) => {
    await app.register(limiter, options);
    app.get('/', withConfig(config), ok);
    expect(statusesOf([...(await send(2, '/')), ...(await send(1, '/', 'HEAD'))])).toEqual([
      200,
      429,
      status,
    ]);
  });

  test("onStoreError: 'allow' sends no headers, where skipOnError does", async () => {
    allowOutage();
    const server = await RedisServer.start();
    const client = new Redis(server.port, '127.0.0.1');
    await client.quit();
    await server.stop();
    app.register(async (theirs) => {
      await theirs.register(peerPlugin, { max: 1, redis: client, skipOnError: true });
      theirs.get('/theirs', ok);
    });
    app.register(async (ours) => {
      await ours.register(plugin, { ...one, store: redisStore({ client }), onStoreError: 'allow' });
      ours.rateLimiter.on('storeError', () => {});
      ours.get('/ours', ok);
    });

    const responses = [...(await send(2, '/theirs')), ...(await send(2, '/ours'))];

    expect(statusesOf(responses)).toEqual([200, 200, 200, 200]);
    expect(responses.map(({ headers }) => headers['x-ratelimit-limit'])).toEqual([
      '1',
      '1',
      undefined,
      undefined,
    ]);
  });
});
