// With no platform package, which is the app's to choose. The app in projects/nest serves HTTP.
import { Injectable, Module } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import type { Limiter } from 'rate-limiter-kit';
import { InjectLimiter, RateLimit, RateLimitModule } from 'rate-limiter-kit/nest';

@Injectable()
class Jobs {
  @InjectLimiter() limiter!: Limiter;
}

@Module({ imports: [RateLimitModule.forRoot({ limit: 1, window: '1h' })], providers: [Jobs] })
class AppModule {}

export async function twoRequests(): Promise<boolean[]> {
  const app = await NestFactory.createApplicationContext(AppModule, { logger: ['error'] });
  const { limiter } = app.get(Jobs);
  const answers = [(await limiter.consume('key')).allowed, (await limiter.consume('key')).allowed];
  await app.close();
  return answers;
}

// @ts-expect-error Fails to compile if the types have decayed to `any`.
export const wrong = () => RateLimit({ limit: true, window: '1h' });
