import assert from 'node:assert/strict';
import type { RequestListener } from 'node:http';
import type { CanActivate, ModuleMetadata } from '@nestjs/common';
import type { FastifyInstance } from 'fastify';
import {
  BARE,
  CONSTANT_HEADERS,
  HEADERS_ONLY,
  LIMIT,
  OURS,
  ourOptions,
  WINDOW_MS,
  type AppSetup,
} from './app';

export async function nestApp(setup: AppSetup): Promise<RequestListener> {
  assert.equal(setup.limits, 1, 'The NestJS contenders apply one limit per request.');
  const { Controller, Get, Module } = await import('@nestjs/common');
  const { NestFactory } = await import('@nestjs/core');

  // The probes are compiled without a tsconfig, so the decorators are called as functions.
  class AppController {
    read(): string {
      return 'ok';
    }
  }
  const { prototype } = AppController;
  Get()(prototype, 'read', Object.getOwnPropertyDescriptor(prototype, 'read')!);
  Controller()(AppController);
  class AppModule {}
  Module({ controllers: [AppController], ...(await limiterMetadata(setup)) })(AppModule);

  const onExpress = setup.framework === 'NestJS on Express';
  const adapter = onExpress
    ? new (await import('@nestjs/platform-express')).ExpressAdapter()
    : new (await import('@nestjs/platform-fastify')).FastifyAdapter();
  await (await NestFactory.create(AppModule, adapter, { logger: ['error'] })).init();
  if (onExpress) return adapter.getInstance<RequestListener>();
  const fastify = adapter.getInstance<FastifyInstance>();
  await fastify.ready();
  return (req, res) => fastify.routing(req, res);
}

async function limiterMetadata(setup: AppSetup): Promise<ModuleMetadata> {
  const { APP_GUARD } = await import('@nestjs/core');
  switch (setup.limiter) {
    case BARE:
      return {};
    case HEADERS_ONLY: {
      const guard: CanActivate = {
        canActivate(context) {
          const response = context.getArgByIndex<{ header(name: string, value: string): void }>(1);
          for (const [name, value] of CONSTANT_HEADERS) response.header(name, value);
          return true;
        },
      };
      return { providers: [{ provide: APP_GUARD, useValue: guard }] };
    }
    case OURS: {
      const { RateLimitModule } = await import('rate-limiter-kit/nest');
      return { imports: [RateLimitModule.forRoot(await ourOptions(setup))] };
    }
    case '@nestjs/throttler': {
      const { ThrottlerGuard, ThrottlerModule } = await import('@nestjs/throttler');
      return {
        imports: [ThrottlerModule.forRoot([{ limit: LIMIT, ttl: WINDOW_MS }])],
        providers: [{ provide: APP_GUARD, useClass: ThrottlerGuard }],
      };
    }
    default:
      throw new Error(`NestJS has no contender named ${setup.limiter}.`);
  }
}
