import type { AppFactory, AppSetup } from './app';
import { expressApp } from './express';
import { fastifyApp } from './fastify';
import { koaApp } from './koa';

/** Each factory imports only the framework and limiter that it is asked for. */
export const FRAMEWORKS: Record<AppSetup['framework'], { createApp: AppFactory; peer: string }> = {
  Express: { createApp: expressApp, peer: 'express-rate-limit' },
  Koa: { createApp: koaApp, peer: 'koa-ratelimit' },
  Fastify: { createApp: fastifyApp, peer: '@fastify/rate-limit' },
};
