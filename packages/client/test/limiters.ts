import { createServer, type Server } from 'node:http';
import fastifyRateLimit from '@fastify/rate-limit';
import express, { type RequestHandler } from 'express';
import { rateLimit as expressRateLimit } from 'express-rate-limit';
import Fastify, { type FastifyInstance } from 'fastify';
import Koa from 'koa';
import { rateLimit as forExpress } from 'rate-limiter-kit/express';
import { rateLimit as forFastify } from 'rate-limiter-kit/fastify';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';

const onExpress = (middleware: RequestHandler) =>
  createServer(express().use(middleware, (_req, res) => void res.send('ok')));

async function onFastify(register: (app: FastifyInstance) => PromiseLike<unknown>) {
  const app = Fastify();
  await register(app);
  await app.get('/', async () => 'ok').ready();
  return app.server;
}

const peer = (standardHeaders: false | 'draft-6' | 'draft-7' | 'draft-8') => (limit: number) =>
  onExpress(expressRateLimit({ limit, windowMs: 1000, standardHeaders, legacyHeaders: !standardHeaders }));

/** Servers that admit `limit` requests a second. */
export const limiters: Record<string, (limit: number) => Server | Promise<Server>> = {
  'rate-limiter-kit/express': (limit) => onExpress(forExpress({ limit, window: '1s' })),
  'rate-limiter-kit/fastify': (limit) =>
    onFastify((app) => app.register(forFastify, { limit, window: '1s', headers: 'ietf' })),
  'rate-limiter-kit/koa': (limit) => {
    const app = new Koa().use(forKoa({ limit, window: '1s', headers: 'both' }));
    return createServer(app.use((ctx) => void (ctx.body = 'ok')).callback());
  },
  'express-rate-limit': peer(false),
  'express-rate-limit, draft-6': peer('draft-6'),
  'express-rate-limit, draft-7': peer('draft-7'),
  'express-rate-limit, draft-8': peer('draft-8'),
  '@fastify/rate-limit': (limit) =>
    onFastify((app) => app.register(fastifyRateLimit, { max: limit, timeWindow: 1000 })),
};
