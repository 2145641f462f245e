import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import {
  Catch,
  Controller,
  Get,
  Module,
  Header,
  HttpCode,
  Req,
  Scope,
  UnauthorizedException,
  UseGuards,
} from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import {
  InjectLimiter,
  RateLimit,
  RateLimitGuard,
  RateLimitModule,
  SkipRateLimit,
} from 'rate-limiter-kit/nest';
import supertest from 'supertest';
import { AuthGuard, NEST_PLATFORMS, startNestApp, stopNestApps } from '../support/nest';
import { memory, useRedis } from '../support/store-kinds';

const stores = [memory, useRedis()];

const hourly = (limit: number, more = {}) => ({ limit, window: '1h', ...more });
const byUser = { key: (request) => request.user?.id };
const [ann, bob] = [{ 'x-user': 'ann' }, { 'x-user': 'bob' }];

@Controller()
class Plain {
  @Get('a') a() {}
  @Get('b') b() {}
}

afterEach(stopNestApps);

describe.each(NEST_PLATFORMS)('NestJS on %s', (platform) => {
  const start = (controllers, options: object = hourly(100), providers = [], prepare?) =>
    startNestApp(
      platform,
      { imports: [RateLimitModule.forRoot(options as never)], controllers, providers },
      prepare,
    );

  describe('rules', () => {
    test("a handler's replace its controller's, which replace the module's and are one budget", async () => {
      @Controller('shop')
      @RateLimit(hourly(2))
      class Shop {
        @Get('list') list() {}
        @Get('item') item() {}
        @Get('buy') @RateLimit(hourly(3)) buy() {}
      }
      const { statuses, limiter, warnings } = await start([Plain, Shop], hourly(1));

      expect(await statuses(4, '/shop/buy')).toEqual([200, 200, 200, 429]);
      expect([...(await statuses(1, '/shop/list')), ...(await statuses(2, '/shop/item'))]).toEqual([
        200, 200, 429,
      ]);
      expect([...(await statuses(1, '/a')), ...(await statuses(1, '/b'))]).toEqual([200, 429]);
      expect(limiter.rules.map(({ name }) => name)).toEqual(['default', 'Shop', 'Shop.buy']);
      expect(warnings).toEqual([]);
    });

    test('every rule of a list applies', async () => {
      @Controller()
      class Search {
        @Get()
        @RateLimit([hourly(1, { name: 'user', key: 'header:x-user' }), hourly(2, { name: 'address' })])
        find() {}
      }
      const { get } = await start([Search]);
      const violated = async (user) => (await get('/').set('x-user', user)).body['violated-policies'];

      expect(await violated('ann')).toBeUndefined();
      expect(await violated('ann')).toEqual(['Search.find user']);
      expect(await violated('bob')).toBeUndefined();
      expect(await violated('eve')).toEqual(['Search.find address']);
    });

    test("@SkipRateLimit lifts every rule, but a controller's does not lift a handler's own", async () => {
      @Controller('limited')
      @RateLimit([hourly(0, { name: 'one' }), hourly(0, { name: 'two' })])
      class Limited {
        @Get() @SkipRateLimit() free() {}
        @Get('above') @SkipRateLimit() @RateLimit(hourly(0)) above() {}
        @Get('below') @RateLimit(hourly(0)) @SkipRateLimit() below() {}
      }
      @Controller('skipped')
      @SkipRateLimit()
      class Skipped {
        @Get() free() {}
        @Get('own') @RateLimit(hourly(1)) own() {}
      }
      const { get, statuses } = await start([Limited, Skipped], hourly(0));

      for (const path of ['/limited', '/limited/above', '/limited/below', '/skipped'])
        expect((await get(path).expect(200)).headers).not.toHaveProperty('x-ratelimit-limit');
      expect(await statuses(2, '/skipped/own')).toEqual([200, 429]);
    });

    test('a subclass inherits rules, and counts apart from its siblings', async () => {
      @RateLimit(hourly(5))
      class Base {
        @Get() list() {}
        @Get('find') @RateLimit(hourly(1)) find() {}
      }
      @Controller('cats')
      class Cats extends Base {}
      @Controller('dogs')
      @RateLimit(hourly(7))
      class Dogs extends Base {}
      @Controller('owls')
      class Owls extends Base {
        @Get('find') override find() {}
      }
      const { get, statuses } = await start([Cats, Dogs, Owls]);

      await get('/cats').expect('x-ratelimit-limit', '5');
      await get('/dogs').expect('x-ratelimit-limit', '7');
      await get('/owls/find').expect('x-ratelimit-limit', '5');
      for (const path of ['/cats/find', '/dogs/find']) expect(await statuses(2, path)).toEqual([200, 429]);
    });

    test('classes with one name, or with none, do not share a count', async () => {
      const classes = ['Users', 'Users', ''].map((name, i) => {
        @Controller(`${i}`)
        @RateLimit(hourly(1))
        class Made {
          @Get() list() {}
        }
        return Object.defineProperty(Made, 'name', { value: name });
      });
      const { statuses } = await start([Plain, ...classes], hourly(1));

      for (const path of ['/a', '/0', '/1', '/2']) expect(await statuses(2, path)).toEqual([200, 429]);
    });

    test('a handler keeps its rules when it is wrapped, bound, copied by a mixin or made for each request', async () => {
      const Wrapped = () => (_target, _method, descriptor) => {
        const { value } = descriptor;
        descriptor.value = (...args) => value(...args);
      };
      class Mixin {
        @Get('copied') @RateLimit(hourly(1)) copied() {}
      }
      @Controller()
      class Odd {
        constructor() {
          this.bound = this.bound.bind(this);
        }
        @Get('wrapped') @Wrapped() @RateLimit(hourly(1)) wrapped() {}
        @Get('bound') @RateLimit(hourly(1)) bound() {}
      }
      Object.assign(Odd.prototype, { copied: Mixin.prototype.copied });
      @Controller({ path: 'scoped', scope: Scope.REQUEST })
      class Scoped {
        @Get() @RateLimit(hourly(1)) list() {}
      }
      const { statuses } = await start([Odd, Scoped]);

      for (const path of ['/wrapped', '/bound', '/copied', '/scoped'])
        expect([path, ...(await statuses(2, path))]).toEqual([path, 200, 429]);
    });

    test('count sees the status that an exception filter sent', async () => {
      @Controller()
      @RateLimit(hourly(1, { count: 'failed' }))
      class Login {
        @Get('right') right() {}
        @Get('wrong') wrong() {
          throw new UnauthorizedException();
        }
      }
      const { statuses } = await start([Login]);

      expect(await statuses(3, '/right')).toEqual([200, 200, 200]);
      expect(await statuses(2, '/wrong')).toEqual([401, 429]);
    });
  });

  test('@InjectLimiter gives the limiter that the guard uses, which takes a request', async () => {
    @Controller()
    class Admin {
      constructor(@InjectLimiter() private readonly limiter) {}
      @Get('reset') @SkipRateLimit() async reset(@Req() request) {
        await this.limiter.reset(request);
      }
    }
    const { get, statuses } = await start([Plain, Admin], hourly(1, { trustProxy: 1 }));
    const proxied = { 'x-forwarded-for': '203.0.113.9' };

    expect(await statuses(2, '/a', proxied)).toEqual([200, 429]);
    await get('/reset').set(proxied).expect(200);
    expect(await statuses(2, '/a', proxied)).toEqual([200, 429]);
  });

  test('a rule matches the path with its global prefix, and a path that the prefix leaves out without it', async () => {
    @Controller()
    class Site {
      @Get(['login', 'health', 'other']) read() {}
    }
    const rules = [
      hourly(1, { name: 'login', match: { path: '/api/login' } }),
      hourly(2, { name: 'health', match: { path: '/health' } }),
    ];
    const { statuses } = await start([Site], { rules }, [], (app) =>
      app.setGlobalPrefix('api', { exclude: ['health'] }),
    );
    expect(await statuses(2, '/api/login')).toEqual([200, 429]);
    expect(await statuses(3, '/health')).toEqual([200, 200, 429]);
    expect(await statuses(3, '/api/other')).toEqual([200, 200, 200]);
  });

  describe('a rule keyed by user', () => {
    @Controller()
    @UseGuards(AuthGuard, RateLimitGuard)
    class Account {
      @Get('a') a() {}
    }
    @Controller()
    @UseGuards(AuthGuard)
    class Guarded {
      @Get('a') a() {}
    }
    const impostor = { 'x-user': 'impostor' };
    const globalGuards = [AuthGuard, RateLimitGuard].map((useClass) => ({ provide: APP_GUARD, useClass }));

    test.each([
      ['@UseGuards', [Account], [], undefined],
      ['APP_GUARD', [Plain], globalGuards, undefined],
      [
        'useGlobalGuards',
        [Plain],
        [],
        (app) => app.useGlobalGuards(new AuthGuard(), app.get(RateLimitGuard)),
      ],
    ])(
      'counts each user, when %s puts the guard after authentication',
      async (_how, controllers, providers, prepare) => {
        const options = hourly(1, { ...byUser, global: false });
        const { statuses, warnings } = await start(controllers, options, providers, prepare);

        for (const client of [ann, bob, {}]) expect(await statuses(2, '/a', client)).toEqual([200, 429]);
        expect(warnings).toEqual([]);
      },
    );

    test.each([
      ['a function', byUser],
      ['an attribute', { key: 'attr:user', attrs: async (request) => ({ user: request.user?.id }) }],
      ['a hashed part of a key', { key: ['ip', byUser.key], hashKeys: true }],
      ['a function that throws so far', { key: (request) => request.user.id }],
    ])('waits for a later guard where the key is %s', async (_what, options) => {
      const { statuses, warnings } = await start([Guarded], hourly(1, options));
      for (const client of [ann, bob]) expect(await statuses(2, '/a', client)).toEqual([200, 429]);
      expect(await statuses(2, '/a', impostor)).toEqual([401, 429]);
      expect(warnings).toEqual([]);
    });

    @Controller()
    class OnHandler {
      @Get('a') @RateLimit(hourly(1, byUser)) @UseGuards(AuthGuard) a() {}
    }
    @Module({ providers: [globalGuards[0]] })
    class AuthModule {}

    test.each([
      ["a handler's guard", { controllers: [OnHandler] }],
      ['a later APP_GUARD', { controllers: [Plain], imports: [AuthModule] }],
      ['a guard that is followed by ours', { controllers: [Account] }],
    ])(
      'waits for %s, and charges once',
      async (_what, { controllers, imports = [] }: Record<string, unknown[]>) => {
        const module = RateLimitModule.forRoot(hourly(1, byUser));
        const { statuses } = await startNestApp(platform, { controllers, imports: [module, ...imports] });
        for (const client of [ann, bob, {}]) expect(await statuses(2, '/a', client)).toEqual([200, 429]);
      },
    );

    test.each([true, false])('is decided where the app places the guard, with global: %p', async (global) => {
      @Controller()
      class Login {
        @Get('a') @UseGuards(RateLimitGuard, AuthGuard) a() {}
      }
      const { statuses } = await start([Login], hourly(1, { ...byUser, global }));
      expect([...(await statuses(1, '/a', impostor)), ...(await statuses(1, '/a', ann))]).toEqual([401, 429]);
    });

    test.each(stores)('on $name, refuses a flood that a guard answers, and no user', async (backend) => {
      const replies = {
        canActivate(context) {
          const [request, response] = context.getArgs();
          if (request.headers['x-user']) return true;
          response.status(401).send('Sign in first.');
          return false;
        },
      };
      @Controller()
      class Replying {
        @Get('a') @UseGuards(replies, AuthGuard) a() {}
      }
      const { get, statuses } = await start([Replying], hourly(2, { ...byUser, store: backend.create() }));
      await get('/a').expect(401, 'Sign in first.').expect('x-ratelimit-remaining', '1');
      expect(await statuses(2, '/a', impostor)).toEqual([401, 429]);
      expect((await get('/a').expect(429)).body).toMatchObject({ 'violated-policies': ['default'] });
      expect(await statuses(3, '/a', ann)).toEqual([200, 200, 429]);
    });

    test.each(['ip', 'header:x-api-key', (request) => request.headers.host])(
      'does not wait where the key is %p',
      async (key) => {
        const { statuses, warnings } = await start([Account], hourly(1, { key }));
        expect(await statuses(2, '/a', ann)).toEqual([200, 429]);
        expect(warnings).toEqual([]);
      },
    );
  });

  describe('a refusal', () => {
    test("is the Express middleware's, and no filter, later guard or handler runs", async () => {
      const ran: string[] = [];
      @Catch()
      class AnyErrorFilter {
        catch(_error, host) {
          ran.push('filter');
          host.getArgByIndex(1).status(500).send({ wrapped: true });
        }
      }
      @Controller()
      @UseGuards({ canActivate: () => ran.push('guard') > 0 })
      class Report {
        @Get() @HttpCode(202) @Header('content-type', 'text/csv') read() {
          ran.push('handler');
        }
      }
      const options = hourly(1, { headers: 'ietf' });
      const { url } = await start([Report], options, [], (app) => app.useGlobalFilters(new AnyErrorFilter()));
      async function refusalFrom(target) {
        await supertest(target).get('/');
        const { status, text, headers } = await supertest(target).get('/');
        const names = ['content-type', 'cache-control', 'ratelimit-policy'];
        // The wait depends on the moment.
        const waitless = text.replace(/\d+ minutes|"retryAfter":\d+/g, '');
        return [status, waitless, names.map((name) => headers[name]), Number(headers['retry-after']) > 3500];
      }

      const refusal = await refusalFrom(url);

      expect(refusal).toEqual(await refusalFrom(express().use(rateLimit(options))));
      expect(refusal[0]).toBe(429);
      expect(ran).toEqual(['guard', 'handler']);
    });

    test('leaves nothing in memory, and does not hold up the shutdown', async () => {
      setFlagsFromString('--expose-gc');
      const collect = runInNewContext('gc');
      const requests: WeakRef<object>[] = [];
      const skip = (request) => void requests.push(new WeakRef(request));
      const { app, statuses } = await start([Plain], hourly(0, { skip }));

      expect(await statuses(20, '/a')).toEqual(Array(20).fill(429));
      await setImmediate();
      collect();

      // The latest connection may still be closing.
      expect(requests.slice(0, -2).filter((request) => request.deref())).toHaveLength(0);
      await app.close();
      expect(app.getHttpServer().listening).toBe(false);
    });
  });
});
