import { Controller, Get, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Limiter } from 'rate-limiter-kit';
import { InjectLimiter, RateLimit, RateLimitModule, SkipRateLimit } from 'rate-limiter-kit/nest';

@Controller()
class AppController {
  constructor(@InjectLimiter() private readonly limiter: Limiter) {}

  @Get()
  home() {
    return 'ok';
  }

  @Get('login')
  @RateLimit({ limit: 1, window: '1h' })
  login() {
    return 'ok';
  }

  @Get('job')
  @SkipRateLimit()
  async job() {
    return { allowed: (await this.limiter.consume('job')).allowed };
  }
}

@Module({ imports: [RateLimitModule.forRoot({ limit: 2, window: '1h' })], controllers: [AppController] })
class AppModule {}

const platform =
  process.argv[2] === 'fastify'
    ? new (await import('@nestjs/platform-fastify')).FastifyAdapter()
    : new (await import('@nestjs/platform-express')).ExpressAdapter();
const app = await NestFactory.create(AppModule, platform, { logger: ['error', 'warn'] });
await app.listen(0, '127.0.0.1');
console.log(await app.getUrl());
