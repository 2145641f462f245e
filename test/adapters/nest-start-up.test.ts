import { Controller, Get, Injectable, Module, UseGuards } from '@nestjs/common';
import { ExternalContextCreator, NestFactory } from '@nestjs/core';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { RateLimit, RateLimitGuard, RateLimitModule, SkipRateLimit } from 'rate-limiter-kit/nest';
import { createNestApp, NEST_PLATFORMS, startNestApp, stopNestApps } from '../support/nest';

const rule = { limit: 1, window: '1h' };

@Controller()
class Plain {
  @Get() read() {}
}

afterEach(stopNestApps);

test('a decorator refuses what is not a rule, and a second use in one place', () => {
  expect(() => RateLimit(5 as never)).toThrow(/takes a rule such as .* got 5/);
  expect(() => {
    @RateLimit(rule)
    @RateLimit(rule)
    class Twice {}
    return Twice;
  }).toThrow('Give it a list instead');
});

test.each([
  [{}, 'MISSING_OPTION', 'useFactory'],
  [{ useClass: Plain }, 'UNKNOWN_OPTION', 'useClass'],
  [{ useFactory: () => rule, trustProxy: 1 }, 'UNKNOWN_OPTION', 'trustProxy'],
  [{ useFactory: () => rule, global: 'false' }, 'INVALID_OPTION', 'global'],
])('forRootAsync refuses %p', (options, code, option) => {
  expect(() => RateLimitModule.forRootAsync(options as never)).toThrow(
    expect.objectContaining({ code, option, message: expect.stringMatching(/useFactory|true or false/) }),
  );
});

test('@RateLimit without the module stops an app from starting, but not a worker', async () => {
  @Controller()
  class Alone {
    @Get() @RateLimit(rule) read() {}
  }
  const app = await createNestApp('express', { controllers: [Alone] });
  await expect(app.init()).rejects.toThrow('Import RateLimitModule.forRoot');
  @Module({ controllers: [Alone] })
  class Worker {}
  await (await NestFactory.createApplicationContext(Worker, { logger: false, abortOnError: false })).close();
});

describe.each(NEST_PLATFORMS)('NestJS on %s', (platform) => {
  const start = (options, controllers: unknown[] = [Plain], providers: unknown[] = []) =>
    startNestApp(platform, { imports: [RateLimitModule.forRoot(options)], controllers, providers });

  test.each([
    [{}, {}, 429],
    [{ global: false }, {}, 200],
    [{}, { global: false }, 200],
  ])(
    'forRootAsync takes options from a provider, with %j beside the factory and %j from it',
    async (beside, from, second) => {
      @Module({ providers: [{ provide: 'LIMIT', useValue: 1 }], exports: ['LIMIT'] })
      class Config {}
      const useFactory = async (limit) => ({ limit, window: '1h', ...from });
      const imports = [
        RateLimitModule.forRootAsync({ imports: [Config], inject: ['LIMIT'], useFactory, ...beside }),
      ];
      const { statuses } = await startNestApp(platform, { imports, controllers: [Plain] });
      expect(await statuses(2, '/')).toEqual([200, second]);
    },
  );

  describe('does not start', () => {
    test.each([
      [{ limit: 1 }, '"window" is missing'],
      [[rule], '{ rules: [rule, rule] }'],
      [undefined, 'must be an object'],
    ])('with the options %j', async (options, message) => {
      await expect(start(options)).rejects.toThrow(message);
    });

    test("with a wrong rule on a handler, which it names, and frees the store's names", async () => {
      @Controller()
      class Wrong {
        @Get() @RateLimit({ limit: 1, window: 'soon' }) read() {}
      }
      const options = { ...rule, store: memoryStore() };
      await expect(start(options, [Wrong])).rejects.toThrow(/^@RateLimit on Wrong\.read: "window"/);
      expect(await (await start(options)).statuses(2, '/')).toEqual([200, 429]);
    });

    test('with the module set up twice', async () => {
      const imports = [RateLimitModule.forRoot(rule), RateLimitModule.forRoot({ ...rule, limit: 2 })];
      await expect(startNestApp(platform, { imports })).rejects.toThrow('set up twice');
    });
  });

  test('closes its own limiter at shutdown, and not one that it was given', async () => {
    const [own, given] = [await start(rule), await start({ limiter: createLimiter(rule) })];
    await stopNestApps();
    await expect(own.limiter.wait('ann')).rejects.toMatchObject({ code: 'LIMITER_CLOSED' });
    await expect(given.limiter.wait('ann')).resolves.toMatchObject({ allowed: true });
    await given.limiter.close();
  });

  describe('where a rule cannot apply', () => {
    test('refuses to start with handlers that have rules and no guard', async () => {
      @Controller('partly')
      @RateLimit(rule)
      class Partly {
        @Get('guarded') @UseGuards(RateLimitGuard) guarded() {}
        @Get('skipped') @SkipRateLimit() skipped() {}
        @Get('open') open() {}
        @Get('own') @RateLimit(rule) own() {}
        format() {}
      }
      await expect(start({ ...rule, global: false }, [Plain, Partly])).rejects.toThrow(
        'on Partly.open, Partly.own, because RateLimitGuard does not run',
      );
    });

    test('refuses to start with rules on what is no route', async () => {
      @Injectable()
      @RateLimit(rule)
      class Mailer {
        @RateLimit(rule) send() {}
      }
      @Controller()
      class Orders {
        @Get() read() {}
        @RateLimit(rule) format() {}
      }
      await expect(start(rule, [Orders], [Mailer])).rejects.toThrow(
        'on Mailer, Mailer.send, Orders.format, because it limits only',
      );
    });

    test.each(['rpc', 'ws', undefined])('leaves a message handler of type %p alone', async (type) => {
      @Injectable()
      class Consumer {
        handle(message) {
          return message.text;
        }
      }
      const { app, warnings, statuses } = await start(rule, [Plain], [Consumer]);
      const consumer = app.get(Consumer);
      // Libraries for queues and bots run their handlers through Nest's guards in this way.
      const handlerFor = (name) =>
        app.get(ExternalContextCreator).create(consumer, consumer[name], name, ...Array(5), type);

      expect(await handlerFor('handle')({ text: 'hello' })).toBe('hello');
      expect(warnings).toEqual([]);
      expect(await statuses(2, '/')).toEqual([200, 429]);
    });
  });
});
