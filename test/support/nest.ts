import { setImmediate } from 'node:timers/promises';
import {
  All,
  Catch,
  Controller,
  type ExecutionContext,
  type INestApplication,
  Module,
  Req,
  Res,
  UnauthorizedException,
  UseGuards,
} from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { ExpressAdapter } from '@nestjs/platform-express';
import { FastifyAdapter } from '@nestjs/platform-fastify';
import { RateLimitGuard, RateLimitModule } from 'rate-limiter-kit/nest';
import supertest from 'supertest';
import { exchangeOf as expressExchange } from './express';
import { exchangeOf as fastifyExchange } from './fastify';
import type { Framework } from './framework';

export const NEST_PLATFORMS = ['express', 'fastify'] as const;
export type NestPlatform = (typeof NEST_PLATFORMS)[number];

/** An app that is not yet initialised. Errors at start-up are thrown, and do not end the process. */
export function createNestApp(platform: NestPlatform, metadata, adapterOptions = {}) {
  @Module(metadata)
  class AppModule {}
  const adapter = platform === 'express' ? new ExpressAdapter() : new FastifyAdapter(adapterOptions);
  return NestFactory.create(AppModule, adapter, { logger: false, abortOnError: false });
}

const started: INestApplication[] = [];

/** A listening app, with the warnings that its limiter has given. `prepare` gets the app before it is initialised. */
export async function startNestApp(
  platform: NestPlatform,
  metadata,
  prepare = (_app: INestApplication): unknown => _app,
) {
  const app = await createNestApp(platform, metadata);
  started.push(app);
  const warnings: { code: string; message: string }[] = [];
  const { limiter } = app.get(RateLimitGuard);
  limiter.on('warning', (warning) => warnings.push(warning));
  prepare(app);
  await app.listen(0, '127.0.0.1');
  const url = await app.getUrl();
  async function statuses(count: number, path: string, headers = {}) {
    const seen: number[] = [];
    while (seen.length < count) seen.push((await supertest(url).get(path).set(headers)).status);
    return seen;
  }
  return { app, limiter, warnings, url, statuses, get: (path: string) => supertest(url).get(path) };
}

export async function stopNestApps() {
  await Promise.all(started.splice(0).map((app) => app.close()));
}

/** Sets `request.user` from the x-user header, a moment later, as a real one does. */
export class AuthGuard {
  async canActivate(context: ExecutionContext) {
    const request = context.getType() === 'http' ? context.getArgByIndex(0) : context.getArgByIndex(2).req;
    await setImmediate();
    const id = request.headers['x-user'];
    if (id === 'impostor') throw new UnauthorizedException();
    if (id !== undefined) request.user = { id };
    return true;
  }
}

/** An app has one module, so the guard of a further mount comes from a context of its own. */
async function guardFor(options) {
  @Module({ imports: [RateLimitModule.forRoot(options)] })
  class GuardModule {}
  const context = await NestFactory.createApplicationContext(GuardModule, {
    logger: false,
    abortOnError: false,
  });
  return context.get(RateLimitGuard);
}

export function nestFramework(platform: NestPlatform): Framework {
  const exchangeOf = platform === 'express' ? expressExchange : fastifyExchange;
  return {
    async build({ limits: [first, ...rest], frameworkTrusts, before, handler, onError }) {
      const further: RateLimitGuard[] = [];
      for (const options of rest) further.push(await guardFor(options));

      @Controller()
      @UseGuards(...further)
      class AppController {
        @All(['', platform === 'express' ? '*path' : '*'])
        async handle(@Req() request, @Res() response) {
          await handler(exchangeOf(request, response));
        }
      }

      @Catch()
      class AnyErrorFilter {
        catch(error, host) {
          onError(error);
          exchangeOf(host.getArgByIndex(0), host.getArgByIndex(1)).send('app error', 500);
        }
      }

      const trustProxy = frameworkTrusts === 'nearest' ? '127.0.0.1' : frameworkTrusts === 'all';
      const metadata = { imports: [RateLimitModule.forRoot(first as never)], controllers: [AppController] };
      const app = await createNestApp(platform, metadata, { trustProxy });
      const instance = app.getHttpAdapter().getInstance();
      const runBefore = (request, response, next) => {
        before(exchangeOf(request, response));
        next();
      };
      if (platform === 'express') instance.set('trust proxy', trustProxy).use(runBefore);
      else instance.addHook('onRequest', runBefore);
      await app.useGlobalFilters(new AnyErrorFilter()).init();
      await instance.ready?.();
      const limiters = [app.get(RateLimitGuard), ...further].map(({ limiter }) => limiter);
      return { server: app.getHttpServer(), limiters };
    },
    onLimited: (callback) => (request, response, decision) =>
      callback(exchangeOf(request, response), decision),
  };
}
