import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { text } from 'node:stream/consumers';
import Router from '@koa/router';
import { Controller, Get } from '@nestjs/common';
import express5 from 'express';
import express4 from 'express4';
import fastify from 'fastify';
import { Hono } from 'hono';
import Koa from 'koa';
import { rateLimit as expressLimit } from 'rate-limiter-kit/express';
import { rateLimit as fastifyLimit } from 'rate-limiter-kit/fastify';
import { rateLimit as fetchLimit } from 'rate-limiter-kit/fetch';
import { rateLimit as honoLimit } from 'rate-limiter-kit/hono';
import { rateLimit as koaLimit } from 'rate-limiter-kit/koa';
import { RateLimitModule } from 'rate-limiter-kit/nest';
import { rateLimit as nodeLimit } from 'rate-limiter-kit/node';
import { matrix } from '../support/matrix';
import { createNestApp, type NestPlatform } from '../support/nest';
import { serve } from '../support/web';

const ROUTES = ['/login', '/u/:id', '/u/:id/posts'];

const expressApp = (express, inRouter: boolean) => async (options) => {
  const [app, router] = [express(), express.Router()];
  if (options) (inRouter ? router : app).use(expressLimit(options));
  for (const route of ROUTES) router.get(route, (_req, res) => res.end());
  return createServer(app.set('env', 'test').use('/api', router));
};

const fastifyApp = (routerOptions) => async (options) => {
  const app = fastify({ routerOptions });
  if (options) app.register(fastifyLimit, options);
  for (const route of ROUTES) app.get(`/api${route}`, async () => '');
  await app.ready();
  return app.server;
};

async function koaApp(options) {
  const [app, router] = [new Koa(), new Router({ prefix: '/api' })];
  app.silent = true;
  if (options) app.use(koaLimit(options));
  for (const route of ROUTES) router.get(route, (ctx) => void (ctx.body = ''));
  return createServer(app.use(router.routes()).callback());
}

/** How an app without a framework routes. */
function statusByUrl(method: string, target: string) {
  if (!URL.canParse(target, 'http://host')) return 400;
  const { pathname } = new URL(target, 'http://host');
  return method !== 'POST' && /^\/api\/(login|u\/[^/]+(\/posts)?)$/.test(pathname) ? 200 : 404;
}

async function nodeApp(options) {
  const limit = options && nodeLimit(options);
  return createServer(async (req, res) => {
    if (!limit || (await limit(req, res))) res.writeHead(statusByUrl(req.method!, req.url!)).end();
  });
}

async function fetchApp(options) {
  const handler = ({ method, url }: Request) => new Response(null, { status: statusByUrl(method, url) });
  return serve(options ? fetchLimit({ ...options, key: 'global' })(handler) : handler);
}

const honoApp = (inSubApp: boolean) => async (options) => {
  const [app, api] = [new Hono({ strict: !inSubApp }), new Hono()];
  if (options) (inSubApp ? api : app).use(honoLimit(options));
  for (const route of ROUTES) api.get(route, (c) => c.text(''));
  return serve(app.route('/api', api).fetch);
};

const nestApp = (platform: NestPlatform) => async (options) => {
  @Controller()
  class AppController {
    @Get(ROUTES)
    handle() {
      return '';
    }
  }
  const imports = options ? [RateLimitModule.forRoot(options)] : [];
  const app = await createNestApp(platform, { imports, controllers: [AppController] });
  await app.setGlobalPrefix('api').init();
  await app.getHttpAdapter().getInstance().ready?.();
  return app.getHttpServer();
};

const lenient = {
  caseSensitive: false,
  ignoreTrailingSlash: true,
  ignoreDuplicateSlashes: true,
  useSemicolonDelimiter: true,
};

const paths = [
  '/api/login',
  '/API/Login',
  '/api/%6cogin',
  '/%61pi/login',
  '/api//login',
  '//api/login',
  '/api\\login',
  '/api%2flogin',
  '/x/../api/login',
];
const users = ['7', '..', '%2e%2e', 'a%2fb', '', '%zz', '%00', 'a;b', '%c3%a9', '\\'].flatMap((id) => [
  `/api/u/${id}`,
  `/api/u/${id}/posts`,
]);
const SPELLINGS = ['', 'http://host', 'HTTPS://a@host:1', 'ftp://host', '//a@host'].flatMap((origin) =>
  [...paths, ...users].flatMap((path) =>
    ['', '/', ';x', '#x', '?a=/b', '/#'].map((end) => origin + path + end),
  ),
);

/** Sends each target as it is written, which no HTTP client would. */
async function statusesOf(server: Server, requests: string[]) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const statuses: number[] = [];
  for (const request of requests) {
    const socket = connect((server.address() as AddressInfo).port, '127.0.0.1');
    socket.write(`${request} HTTP/1.1\r\nHost: host\r\nConnection: close\r\n\r\n`);
    statuses.push(Number((await text(socket)).split(' ')[1]));
  }
  await once(server.close(), 'close');
  return statuses;
}

const usual = [['Express 5', expressApp(express5, false)]];
const others = [
  ['Express 4', expressApp(express4, false)],
  ['Express 4, inside a router', expressApp(express4, true)],
  ['Express 5, inside a router', expressApp(express5, true)],
  ['Fastify', fastifyApp({})],
  ['Fastify, lenient', fastifyApp(lenient)],
  ['Koa', koaApp],
  ['Node', nodeApp],
  ['fetch', fetchApp],
  ['Hono', honoApp(false)],
  ['Hono, lenient and inside a sub-app', honoApp(true)],
  ['NestJS on Express', nestApp('express')],
  ['NestJS on Fastify', nestApp('fastify')],
];

describe.each(matrix(usual, others))('%s', (_name, build) => {
  test('a path limit covers every spelling that reaches the handler, and crashes on none', async () => {
    const requests = ['HEAD /api/login', ...SPELLINGS.map((target) => `GET ${target}`)];
    const match = { method: 'get', path: ROUTES.map((route) => `/api${route}`) };
    const bare = await statusesOf(await build(undefined), requests);
    const limited = await statusesOf(await build({ limit: 0, window: '1m', match }), requests);

    const routed = requests.filter((_, i) => bare[i] === 200);
    expect(routed.length).toBeGreaterThan(100);
    expect(requests.filter((_, i) => bare[i] === 200 && limited[i] !== 429)).toEqual([]);
    expect(requests.filter((_, i) => limited[i] !== 429 && limited[i] !== bare[i])).toEqual([]);
  });

  test('and leaves other paths and methods alone', async () => {
    const server = await build({ limit: 0, window: '1m', match: { method: 'GET', path: '/api/u/:id' } });
    const requests = ['GET /api/login', 'GET /api/u/7/posts', 'GET /api/login?/api/u/7', 'POST /api/u/7'];
    expect(await statusesOf(server, requests)).toEqual([200, 200, 200, 404]);
  });
});
