// Runs the snippets of docs/dashboard.md themselves.
import { readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { transformSync } from '@swc/core';
import express from 'express';
import Fastify from 'fastify';
import { dashboard } from 'rate-limiter-kit/dashboard';
import { rateLimit as expressLimit } from 'rate-limiter-kit/express';
import { rateLimit } from 'rate-limiter-kit/fastify';
import request from 'supertest';
import { call, listen } from './rig';

const manual = readFileSync(join(__dirname, '../../../../docs/dashboard.md'), 'utf8');
const snippetUnder = (heading: string) => /```ts\n(.*?)```/s.exec(manual.split(`# ${heading}\n`)[1]!)![1];

async function runRecipe(heading: string, aliases: Record<string, string>) {
  const { code } = transformSync(`${snippetUnder('Who may use it')}${snippetUnder(heading)}`, {
    jsc: { parser: { syntax: 'typescript' }, target: 'es2022' },
    module: { type: 'commonjs' },
  });
  const run = new Function(
    'require',
    'exports',
    'process',
    `return (async () => {${code}; return { app };})()`,
  );
  const load = (name: string) => jest.requireActual(aliases[name] ?? name);
  const { app } = await run(load, {}, { env: { DASHBOARD_PASSWORD: 'sésame' } });
  if (heading === 'Fastify') return (await app.ready()).server;
  return heading === 'A port of its own' ? app : createServer(app.callback?.() ?? app);
}

test.each([
  ['Express 4 and 5', {}],
  ['Express 4 and 5', { express: 'express4' }],
  ['Fastify', {}],
  ['Koa 2 and 3', {}],
  ['Koa 2 and 3', { koa: 'koa2' }],
  ['A port of its own', {}],
])('the recipe for %s %j asks for a password, serves the page and blocks', async (heading, aliases) => {
  const origin = await listen(await runRecipe(heading, aliases));
  const order = { client: { text: '127.0.0.1' }, rule: 'default', key: '127.0.0.1' };
  for (const path of ['/admin/limits', '/admin/limits/']) {
    const url = origin + path;
    await request(origin)
      .get(path)
      .expect(401)
      .expect('www-authenticate', /^Basic/);
    await request(origin).get(path).auth('admin', 'wrong').expect(401);
    await request(origin)
      .get(path)
      .auth('admin', 'sésame')
      .expect(200, /<title>Rate limits/);
    await call(url, { action: 'block', ...order, duration: '1h' })
      .auth('admin', 'sésame')
      .expect(200);
    if (heading !== 'A port of its own') await request(origin).get('/').expect(429);
    // The owner who blocked their own address can still undo it.
    expect((await call(url, { action: 'blocks' }).auth('admin', 'sésame')).body.total).toBe(1);
    await call(url, { action: 'reset', ...order })
      .auth('admin', 'sésame')
      .expect(200);
    expect((await call(url, { action: 'blocks' }).auth('admin', 'sésame')).body.total).toBe(0);
  }
});

test("works in a nested router, after body parsers, and drops the app's CORS headers", async () => {
  const { limiter } = expressLimit({ limit: 1, window: '1m' });
  const app = express().use(express.json({ type: () => true }), (_, res, next) => {
    res.set('access-control-allow-origin', '*');
    next();
  });
  app.use('/a', express.Router().use('/:tenant/b', dashboard(limiter, { authorize: () => true })));
  const url = `${await listen(createServer(app))}/a/x/b`;
  const block = call(url, {
    action: 'block',
    client: { text: 'ann' },
    rule: 'default',
    key: 'ann',
    duration: '1h',
  });
  expect((await block.expect(200)).headers).not.toHaveProperty('access-control-allow-origin');
  expect(await limiter.blocked()).toMatchObject([{ key: 'ann' }]);
});

test("shows, looks up, blocks and resets a Fastify route's own rule", async () => {
  const app = Fastify();
  await app.register(rateLimit, { limit: 100, window: '1m' });
  app.post('/login', { config: { rateLimit: { limit: 2, window: '1m' } } }, async () => 'ok');
  const url = await listen(createServer(dashboard(app.rateLimiter, { authorize: () => true })));
  for (let i = 0; i < 3; i++) await app.inject({ method: 'POST', url: '/login' });

  const { body } = await call(url, { action: 'overview', period: '5m' });
  expect(body.rules[1]).toMatchObject({ name: 'POST /login', match: 'its route' });
  expect(body.clients.refused.rows).toMatchObject([{ rule: 'POST /login', key: '127.0.0.1', count: 1 }]);

  const order = { client: { text: '127.0.0.1' }, rule: 'POST /login', key: '127.0.0.1' };
  const rows = async () => (await call(url, { action: 'lookup', ...order })).body.rows;
  expect(await rows()).toMatchObject([{ limit: 2, remaining: 0 }, { remaining: 100 }]);
  await call(url, { action: 'block', ...order, duration: '1h' });
  expect((await rows())[0].blockedMs).toBeGreaterThan(3_500_000);
  await call(url, { action: 'reset', ...order });
  expect(await rows()).toContainEqual(expect.objectContaining({ blockedMs: 0, remaining: 2 }));
  expect((await app.inject({ method: 'POST', url: '/login' })).statusCode).toBe(200);
  await app.close();
});
