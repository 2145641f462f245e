import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import codegenie from '@codegenie/serverless-express';
import websocket from '@fastify/websocket';
import { ApolloDriver } from '@nestjs/apollo';
import { Controller, Get, UseGuards } from '@nestjs/common';
import { GraphQLModule, Query, Resolver } from '@nestjs/graphql';
import express from 'express';
import fastify from 'fastify';
import { Hono } from 'hono';
import Koa from 'koa';
import serverlessHttp from 'serverless-http';
import supertest from 'supertest';
import WebSocket, { WebSocketServer } from 'ws';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit as forExpress } from 'rate-limiter-kit/express';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit as forFetch } from 'rate-limiter-kit/fetch';
import { rateLimit as forHono } from 'rate-limiter-kit/hono';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import { RateLimit, RateLimitGuard, RateLimitModule, SkipRateLimit } from 'rate-limiter-kit/nest';
import { rateLimit as forNode } from 'rate-limiter-kit/node';
import { partsOf } from '../../packages/limiter/src/limiter';
import { NEST_PLATFORMS, startNestApp, stopNestApps } from '../support/nest';
import { until } from '../support/until';

const ONE = { maxConcurrency: 1, maxWait: '1m' };
const NO_QUEUE = { maxConcurrency: 1, maxQueue: 0 };
const HOURLY = { limit: 100, window: '1h' };

const statsOf = (limiter) => partsOf(limiter)!.overloadControllers[0]!.stats();
const portOf = (server) => (server.address() as AddressInfo).port;

const running: (() => void)[] = [];
const held = () => new Promise<string>((resolve) => running.push(() => resolve('ok')));
const stops: (() => unknown)[] = [];
afterEach(async () => {
  for (const finish of running.splice(0)) finish();
  await Promise.all([stopNestApps(), ...stops.splice(0).map((stop) => stop())]);
});

async function listen(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  stops.push(() => server.close().closeAllConnections());
  return `127.0.0.1:${portOf(server)}`;
}

describe('the same middleware twice takes one slot', () => {
  test('in Express, also behind a mount that has applied its rules', async () => {
    const limiter = createLimiter(HOURLY);
    const limit = forExpress({ limiter, overload: NO_QUEUE });
    for (const mounts of [
      [limit, limit],
      [forExpress({ limiter }), limit, limit],
    ]) {
      const app = express().use(mounts, (_req, res) => void res.json(statsOf(limiter).inFlight));
      await supertest(`http://${await listen(createServer(app))}`)
        .get('/')
        .expect(200, '1');
      await until(() => statsOf(limiter).inFlight === 0);
    }
  });

  test('in Koa', async () => {
    const limit = forKoa({ overload: NO_QUEUE });
    const app = new Koa()
      .use(limit)
      .use(limit)
      .use((ctx) => (ctx.body = 'ok'));
    const url = `http://${await listen(createServer(app.callback()))}`;
    for (let i = 0; i < 2; i++) await supertest(url).get('/').expect(200);
  });

  test('in Hono and around a fetch handler', async () => {
    const overload = { ...NO_QUEUE, key: 'global' } as const;
    const [middleware, wrap] = [forHono({ overload }), forFetch({ overload })];
    const app = new Hono().use(middleware, middleware).get('/', (c) => c.text('ok'));
    for (const handler of [app.fetch, wrap(wrap(() => new Response('ok')))])
      for (let i = 0; i < 2; i++) expect((await handler(new Request('http://localhost/'))).status).toBe(200);
  });
});

test('a client that left during earlier middleware is not served', async () => {
  const seen: string[] = [];
  const app = express().use(
    (req, res, next) => {
      res.once('close', () => (next(), seen.push('left')));
      req.socket.destroy();
    },
    forExpress({ overload: true }),
    () => seen.push('handled'),
  );
  await expect(supertest(`http://${await listen(createServer(app))}`).get('/')).rejects.toThrow();
  await until(() => seen.length > 0);
  expect(seen).toEqual(['left']);
});

describe('Fastify', () => {
  async function start(overload: object) {
    const app = fastify();
    stops.push(() => app.close());
    await app.register(websocket);
    await app.register(forFastify, { overload });
    app.get('/held', held);
    app.get('/own', { config: { rateLimit: { limit: 1, window: '1h' } } }, () => 'ok');
    app.get('/free', { config: { rateLimit: false } }, () => 'ok');
    app.get('/ws', { websocket: true }, () => undefined);
    return app;
  }

  test("a route's own rules share the plugin's slots, and `false` needs none, also under inject", async () => {
    const app = await start(NO_QUEUE);
    const statusOf = async (url: string) => (await app.inject(url)).statusCode;
    const first = statusOf('/held');
    await until(() => running.length === 1);
    expect([await statusOf('/own'), await statusOf('/free')]).toEqual([503, 200]);
    running.pop()!();
    expect([await first, await statusOf('/own'), await statusOf('/own')]).toEqual([200, 200, 429]);
    expect(statsOf(app.rateLimiter).inFlight).toBe(0);
  });

  test('an injected request waits for its turn', async () => {
    const app = await start(ONE);
    const answers = Promise.all([app.inject('/held'), app.inject('/own')]);
    await until(() => statsOf(app.rateLimiter).queued === 1);
    running.pop()!();
    expect((await answers).map(({ statusCode }) => statusCode)).toEqual([200, 200]);
  });

  test('an open WebSocket frees its slot, and closing the app answers those that wait', async () => {
    const app = await start(ONE);
    const url = await app.listen({ port: 0, host: '127.0.0.1' });
    await once(new WebSocket(`${url.replace('http', 'ws')}/ws`), 'open');
    const first = supertest(url)
      .get('/held')
      .then(({ status }) => status);
    await until(() => running.length === 1);
    const waiter = supertest(url)
      .get('/own')
      .then(({ status }) => status);
    await until(() => statsOf(app.rateLimiter).queued === 1);
    const closed = app.close();
    expect(await waiter).toBe(503);
    running.pop()!();
    expect(await first).toBe(200);
    await closed;
  });
});

test("Node's upgrade is shed with a 503, and an open WebSocket frees its slot", async () => {
  const limit = forNode({ overload: NO_QUEUE });
  const sockets = new WebSocketServer({ noServer: true });
  const server = createServer(async (req, res) => (await limit(req, res)) && res.end(await held()));
  server.on('upgrade', async (req, socket, head) => {
    if (await limit.upgrade(req, socket)) sockets.handleUpgrade(req, socket, head, () => undefined);
  });
  const host = await listen(server);
  const client = new WebSocket(`ws://${host}`);
  stops.push(() => client.terminate());
  await once(client, 'open');
  await until(() => statsOf(limit.limiter).inFlight === 0);
  const first = supertest(`http://${host}`)
    .get('/')
    .then(({ status }) => status);
  await until(() => running.length === 1);
  await expect(once(new WebSocket(`ws://${host}`), 'open')).rejects.toThrow('503');
  running.pop()!();
  expect(await first).toBe(200);
});

describe.each(NEST_PLATFORMS)('NestJS on %s', (platform) => {
  @Controller()
  class Routes {
    @Get('held') @UseGuards(RateLimitGuard) held() {
      return held();
    }
    @Get('own') @RateLimit(HOURLY) own() {
      return 'ok';
    }
    @Get('free') @SkipRateLimit() free() {
      return 'ok';
    }
  }

  @Resolver()
  class Queries {
    @Query() slow() {
      return held();
    }
    @Query() @RateLimit({ algorithm: 'concurrency', limit: 1, window: '1h' }) quick() {
      return 'ok';
    }
  }

  test('decorated handlers share the slots, and closing the app answers those that wait', async () => {
    const imports = [RateLimitModule.forRoot({ overload: ONE })];
    const { app, limiter, get } = await startNestApp(platform, { imports, controllers: [Routes] });
    const first = get('/held').then(({ status }) => status);
    await until(() => running.length === 1);
    const waiter = get('/own').then(({ status }) => status);
    await until(() => statsOf(limiter).queued === 1);
    await get('/free').expect(200);
    const closed = app.close();
    expect(await waiter).toBe(503);
    running.pop()!();
    expect(await first).toBe(200);
    await closed;
  });

  test('each GraphQL field takes a slot until its resolver is done', async () => {
    const typeDefs = 'type Query { slow: String, quick: String }';
    const imports = [
      RateLimitModule.forRoot({ overload: { ...ONE, maxQueue: 1 } }),
      GraphQLModule.forRoot({ driver: ApolloDriver, typeDefs }),
    ];
    const { url, limiter } = await startNestApp(platform, { imports, providers: [Queries] });
    const query = '{ slow a: quick b: quick }';
    const answer = supertest(url)
      .post('/graphql')
      .send({ query })
      .then(({ body }) => body);
    await until(() => running.length === 1 && statsOf(limiter).shed.normal === 1);
    running.pop()!();
    expect(await answer).toMatchObject({
      data: { slow: 'ok', a: null, b: 'ok' },
      errors: [{ extensions: { code: 'SERVICE_UNAVAILABLE', retryAfter: 1 } }],
    });
    expect(statsOf(limiter).inFlight).toBe(0);
  });
});

describe.each([
  ['serverless-http', (app) => serverlessHttp(app)],
  ['@codegenie/serverless-express', (app) => codegenie({ app })],
])('%s', (_name, host: (app: unknown) => (event: object, context: object) => unknown) => {
  const http = { method: 'GET', path: '/', sourceIp: '203.0.113.7' };
  const event = { version: '2.0', rawPath: '/', rawQueryString: '', headers: {}, requestContext: { http } };

  test.each(['Express', 'Fastify', 'Koa'])(
    '%s has freed the slot by the time of its answer',
    async (name) => {
      const limiter = createLimiter({ algorithm: 'concurrency', limit: 1, window: '1h', release: 'handler' });
      const options = { limiter, overload: NO_QUEUE };
      const apps = {
        Express: () => express().use(forExpress(options), (_req, res) => void res.send('ok')),
        Koa: () => new Koa().use(forKoa(options)).use((ctx) => (ctx.body = 'ok')),
        async Fastify() {
          const app = fastify();
          await app.register(forFastify, options);
          await app.get('/', () => 'ok').ready();
          return (req, res) => app.routing(req, res);
        },
      };
      const handler = host(await apps[name]());
      for (let i = 0; i < 3; i++) expect(await handler({ ...event }, {})).toMatchObject({ statusCode: 200 });
    },
  );
});

describe('options', () => {
  test.each([
    ['yes', '"overload" must be true, or an object with fields such as key and priority'],
    [{ maxwait: 5 }, 'Unknown option "overload.maxwait". Did you mean "maxWait"?'],
    [{ maxWait: '2m' }, '"overload.maxWait" must be at most a minute'],
    [{ maxConcurrency: 0 }, '"overload.maxConcurrency" must be a whole number from 1'],
    [
      { priority: 'hihg' },
      `"overload.priority" must be one of 'high', 'normal', 'low' (did you mean 'high'?)`,
    ],
    [{ priority: 1 }, `"overload.priority" must be 'high', 'normal', 'low', a table`],
    [{ priority: { by: 'plan' } }, '"overload.priority.values" is missing'],
    [{ priority: { by: 'plan', values: { paid: 1 } } }, '"overload.priority.values.paid" must be one of'],
    [{ key: 'org' }, '"overload.key" must'],
  ])('overload: %j is refused', (overload, message) => {
    expect(() => forExpress({ overload } as never)).toThrow(message);
  });

  test('createLimiter says where the option belongs', () => {
    expect(() => createLimiter({ overload: true } as never)).toThrow(
      'belongs in the options of the middleware',
    );
  });

  test('false switches it off, and asks for no rule', () => {
    expect(partsOf(forExpress({ overload: false }).limiter)!.overloadControllers).toEqual([]);
  });

  test('/fetch needs an address only if the key is one', () => {
    expect(() => forFetch({ overload: true })).toThrow('"overload" needs the client\'s address');
    expect(() => forFetch({ overload: true, trustProxy: 1 })).not.toThrow();
    expect(() => forFetch({ overload: { key: 'global' } })).not.toThrow();
  });
});
