// Runs @nestjs/throttler beside our module, and checks the differences that docs/migration.md lists.
import { Catch, Controller, Get } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { memoryStore } from 'rate-limiter-kit';
import { RateLimitModule } from 'rate-limiter-kit/nest';
import supertest from 'supertest';
import { ThrottlerGuard, ThrottlerModule } from '../../bench/node_modules/@nestjs/throttler';
import { createNestApp } from '../support/nest';

@Controller()
class AppController {
  @Get('a') a() {}
  @Get('b') b() {}
}

@Catch()
class AnyErrorFilter {
  catch(error, host) {
    host.getArgByIndex(1).status(error.getStatus()).send({ filtered: true });
  }
}

const HOUR_MS = 3_600_000;
const ours = (options) => ({ imports: [RateLimitModule.forRoot(options)] });
const theirs = (options) => ({
  imports: [ThrottlerModule.forRoot(options)],
  providers: [{ provide: APP_GUARD, useClass: ThrottlerGuard }],
});
const [OURS, THEIRS] = [{ limit: 1, window: HOUR_MS }, [{ limit: 1, ttl: HOUR_MS }]];

/** Gets each path in turn. A number among them moves the clock on by that many milliseconds. */
async function responsesOf(metadata, ...steps: (string | number)[]) {
  const app = await createNestApp('express', { ...metadata, controllers: [AppController] });
  await app.useGlobalFilters(new AnyErrorFilter()).init();
  const responses = [];
  for (const step of steps) {
    if (typeof step === 'number') now += step;
    else responses.push(await supertest(app.getHttpServer()).get(step));
  }
  await app.close();
  return responses;
}
const statusesOf = async (metadata, ...steps) =>
  (await responsesOf(metadata, ...steps)).map(({ status }) => status);

let now = Date.now();
beforeEach(() => jest.spyOn(Date, 'now').mockImplementation(() => now));
afterEach(() => jest.restoreAllMocks());

test('handlers share a budget', async () => {
  expect(await statusesOf(theirs(THEIRS), '/a', '/b', '/a')).toEqual([200, 200, 429]);
  expect(await statusesOf(ours(OURS), '/a', '/b', '/a')).toEqual([200, 429, 429]);
});

test('a client that passes the limit is blocked only with blockFor', async () => {
  const steps = ['/a', 0.9 * HOUR_MS, '/a', 0.5 * HOUR_MS, '/a'];
  const store = () => memoryStore({ clock: () => now });
  expect(await statusesOf(theirs(THEIRS), ...steps)).toEqual([200, 429, 429]);
  expect(await statusesOf(ours({ ...OURS, store: store() }), ...steps)).toEqual([200, 429, 200]);
  expect(await statusesOf(ours({ ...OURS, store: store(), blockFor: HOUR_MS }), ...steps)).toEqual([
    200, 429, 429,
  ]);
});

test('exception filters do not see a refusal', async () => {
  expect((await responsesOf(theirs(THEIRS), '/a', '/a'))[1].body).toEqual({ filtered: true });
  expect((await responsesOf(ours(OURS), '/a', '/a'))[1].type).toBe('application/problem+json');
});

test('the headers show the tightest rule, with no suffix, and the reset in epoch seconds', async () => {
  const limits = [
    { name: 'loose', limit: 9 },
    { name: 'tight', limit: 2 },
  ];
  const [peer] = await responsesOf(theirs(limits.map((rule) => ({ ...rule, ttl: HOUR_MS }))), '/a');
  const [own] = await responsesOf(
    ours({ rules: limits.map((rule) => ({ ...rule, window: HOUR_MS })) }),
    '/a',
  );

  expect(peer.headers).toMatchObject({ 'x-ratelimit-limit-loose': '9', 'x-ratelimit-reset-tight': '3600' });
  expect(own.headers['x-ratelimit-limit']).toBe('2');
  expect(Number(own.headers['x-ratelimit-reset'])).toBeGreaterThan(now / 1000);
});
