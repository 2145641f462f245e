import { createServer } from 'node:http';
import Router from '@koa/router';
import { Controller, Get, UseGuards } from '@nestjs/common';
import express5 from 'express';
import { rateLimit as expressRateLimit } from 'express-rate-limit';
import express4 from 'express4';
import { Hono } from 'hono';
import Koa3 from 'koa';
import Koa2 from 'koa2';
import { rateLimit as expressLimit } from 'rate-limiter-kit/express';
import { rateLimit as fetchLimit } from 'rate-limiter-kit/fetch';
import { rateLimit as honoLimit } from 'rate-limiter-kit/hono';
import { rateLimit as koaLimit } from 'rate-limiter-kit/koa';
import { RateLimitGuard, RateLimitModule } from 'rate-limiter-kit/nest';
import { rateLimit as nodeLimit } from 'rate-limiter-kit/node';
import request from 'supertest';
import { createNestApp, type NestPlatform } from '../support/nest';
import { serve } from '../support/web';

const two = { limit: 2, window: '1h' };

// Each app has one limiter on all of /api, and again on its route /api/items.
function expressApp(express) {
  const limit = expressLimit(two);
  const router = express.Router().use(limit);
  router.get('/items', limit, (_req, res) => void res.send('ok'));
  return express().use('/api', router);
}

function koaApp(Koa) {
  const limit = koaLimit(two);
  const router = new Router({ prefix: '/api' }).use(limit);
  router.get('/items', limit, (ctx) => void (ctx.body = 'ok'));
  return new Koa().use(router.routes()).callback();
}

function nodeApp() {
  const limit = nodeLimit(two);
  return createServer(async (req, res) => {
    if (!req.url!.startsWith('/api')) res.writeHead(404).end();
    else if ((await limit(req, res)) && (await limit(req, res))) res.end('ok');
  });
}

function fetchApp() {
  const limit = fetchLimit({ ...two, key: 'global' });
  const api = limit(limit(() => new Response('ok')));
  return serve((req) => (req.url.includes('/api') ? api(req) : new Response(null, { status: 404 })));
}

function honoApp() {
  const limit = honoLimit(two);
  const api = new Hono().use(limit).get('/items', limit, (c) => c.text('ok'));
  return serve(new Hono().route('/api', api).fetch);
}

async function nestApp(platform: NestPlatform) {
  @Controller('api')
  @UseGuards(RateLimitGuard)
  class ApiController {
    @Get('items')
    @UseGuards(RateLimitGuard)
    items() {
      return 'ok';
    }
  }
  const imports = [RateLimitModule.forRoot({ ...two, global: false })];
  const app = await (await createNestApp(platform, { imports, controllers: [ApiController] })).init();
  await app.getHttpAdapter().getInstance().ready?.();
  return app.getHttpServer();
}

test.each([
  ['Express 4', () => expressApp(express4)],
  ['Express 5', () => expressApp(express5)],
  ['Koa 2', () => koaApp(Koa2)],
  ['Koa 3', () => koaApp(Koa3)],
  ['Node', nodeApp],
  ['fetch', fetchApp],
  ['Hono', honoApp],
  ['NestJS on Express', () => nestApp('express')],
  ['NestJS on Fastify', () => nestApp('fastify')],
])('%s: one limiter on a router and on its route charges once, and only there', async (_name, build) => {
  const app = await build();
  for (const status of [200, 200, 429]) await request(app).get('/api/items').expect(status);
  await request(app).get('/other').expect(404);
});

describe.each([
  ['Express 4', express4],
  ['Express 5', express5],
])('%s', (_name, express) => {
  test('the decision is a plain property, and Express is left as it was', async () => {
    const app = express().use(
      expressLimit(two),
      (req, res) => void res.json({ ...req }.rateLimit!.remaining),
    );
    await request(app).get('/').expect(200, '1');
    expect('rateLimit' in express.request).toBe(false);
  });

  test('express-rate-limit works between two mounts, which still charge once', async () => {
    const limit = expressLimit(two);
    const app = express().use(limit, expressRateLimit({ limit: 9 }), limit, (req, res) => {
      res.json({ ...req }.rateLimit);
    });
    expect((await request(app).get('/')).body).toMatchObject({ limit: 9, used: 1 });
    for (const status of [200, 429]) await request(app).get('/').expect(status);
  });

  test('a request is decided in the same tick', async () => {
    const steps: string[] = [];
    const app = express();
    app.use((_req, _res, next) => {
      next();
      steps.push('returned');
    });
    app.use(expressLimit(two), (_req, res) => {
      steps.push('handled');
      res.end();
    });
    await request(app).get('/').expect(200);
    expect(steps).toEqual(['handled', 'returned']);
  });
});

describe.each([
  ['Koa 2', Koa2],
  ['Koa 3', Koa3],
])('%s', (_name, Koa) => {
  test.each(['/api/login', '/login'])(
    'a rule for %s applies to /login under the mount point /api',
    async (path) => {
      const app = new Koa();
      // As koa-mount does.
      app.use((ctx, next) => ((ctx.path = ctx.path.slice('/api'.length)), next()));
      app.use(koaLimit({ limit: 0, window: '1h', match: { path } }));
      await request(app.callback()).get('/api/login').expect(429);
      await request(app.callback()).get('/api/other').expect(404);
    },
  );

  test('earlier middleware sees the refusal on its way out', async () => {
    const app = new Koa();
    app.use(async (ctx, next) => {
      await next();
      ctx.set('x-seen-status', String(ctx.status));
    });
    app.use(koaLimit({ limit: 0, window: '1h' }));
    await request(app.callback()).get('/').expect(429).expect('x-seen-status', '429');
  });
});

test('Hono: earlier middleware sees the refusal on its way out', async () => {
  const app = new Hono().use(async (c, next) => {
    await next();
    c.header('x-seen-status', String(c.res.status));
  });
  app.use(honoLimit({ limit: 0, window: '1h' }));
  await request(serve(app.fetch)).get('/').expect(429).expect('x-seen-status', '429');
});
