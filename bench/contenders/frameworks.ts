import type { AppFactory, AppSetup } from './app';
import { expressApp } from './express';
import { fastifyApp } from './fastify';
import { honoApp } from './hono';
import { koaApp } from './koa';
import { nestApp } from './nest';

/** Each factory imports only the framework and limiter that it is asked for. */
export const FRAMEWORKS: Record<AppSetup['framework'], { createApp: AppFactory; peer: string }> = {
  Express: { createApp: expressApp, peer: 'express-rate-limit' },
  Koa: { createApp: koaApp, peer: 'koa-ratelimit' },
  Fastify: { createApp: fastifyApp, peer: '@fastify/rate-limit' },
  'NestJS on Express': { createApp: nestApp, peer: '@nestjs/throttler' },
  'NestJS on Fastify': { createApp: nestApp, peer: '@nestjs/throttler' },
  Hono: { createApp: honoApp, peer: 'hono-rate-limiter' },
};
