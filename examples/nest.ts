// In your app, with "experimentalDecorators" in tsconfig.json: npx tsx nest.ts
// In a clone of this repository: npm run example examples/nest.ts
import { Controller, Get, HttpCode, Module, Post, Req } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Decision } from 'rate-limiter-kit';
import { RateLimit, RateLimitModule, SkipRateLimit } from 'rate-limiter-kit/nest';

@Controller()
class AppController {
  @Get()
  home(@Req() request: { rateLimit: Decision }): object {
    return { remaining: request.rateLimit.remaining };
  }

  // A handler's own rules replace the module's.
  @Post('login')
  @HttpCode(200)
  @RateLimit({ limit: 3, window: '15m' })
  login(): object {
    return { welcome: true };
  }

  @Get('health')
  @SkipRateLimit()
  health(): string {
    return 'ok';
  }
}

@Module({
  imports: [RateLimitModule.forRoot({ limit: 100, window: '1m' })],
  controllers: [AppController],
})
class AppModule {}

async function main(): Promise<void> {
  const app = await NestFactory.create(AppModule, { logger: ['error', 'warn'] });
  await app.listen(Number(process.env.PORT ?? 3000), '127.0.0.1');
  console.log(`Listening on ${await app.getUrl()}`);
}

void main();
