import { once } from 'node:events';
import { ApolloDriver } from '@nestjs/apollo';
import { UnauthorizedException, UseGuards } from '@nestjs/common';
import { Args, GraphQLModule, Query, ResolveField, Resolver, Subscription } from '@nestjs/graphql';
import { RateLimit, RateLimitGuard, RateLimitModule, SkipRateLimit } from 'rate-limiter-kit/nest';
import supertest from 'supertest';
import { WebSocket } from 'ws';
import { AuthGuard, NEST_PLATFORMS, startNestApp, stopNestApps } from '../support/nest';
import { until } from '../support/until';

const hourly = (limit: number, more = {}) => ({ limit, window: '1h', ...more });
const oneAtATime = hourly(1, { algorithm: 'concurrency' });
const typeDefs = `
  type Post { summary: String }
  type Subscription { news: String }
  type Query {
    plain: String, free: String, twice: String, mine: String, yours: String, slow: String, private: String, posts: [Post]
    login(name: String, password: String): String
  }`;

let running: (() => void)[] = [];

@Resolver()
class Queries {
  @Query() plain() {
    return 'ok';
  }
  @Query() @SkipRateLimit() free() {
    return 'ok';
  }
  @Query() @SkipRateLimit() posts() {
    return [{}, {}];
  }
  @Query() @RateLimit(hourly(2)) twice() {
    return 'ok';
  }
  @Query()
  @UseGuards(AuthGuard, RateLimitGuard)
  @RateLimit(hourly(1, { key: (request) => request.user?.id }))
  mine() {
    return 'ok';
  }
  @Query()
  @RateLimit(hourly(1, { count: 'failed', key: (request) => request.resolverArgs.name }))
  login(@Args('password') password) {
    if (password !== 'right') throw new UnauthorizedException();
    return 'ok';
  }
  @Query() @UseGuards(AuthGuard) @RateLimit(hourly(1, { key: (request) => request.user?.id })) yours() {
    return 'ok';
  }
  @Subscription() @UseGuards(AuthGuard) async *news() {
    yield { news: 'ok' };
  }
  @Query() @RateLimit(oneAtATime) slow() {
    return new Promise((resolve) => running.push(() => resolve('ok')));
  }
  @Query() @RateLimit(oneAtATime) @UseGuards(AuthGuard) private() {
    return 'ok';
  }
}

@Resolver()
class Placed {
  @Query()
  @UseGuards(AuthGuard, RateLimitGuard)
  @RateLimit(hourly(1, { key: (request) => request.user?.id }))
  mine() {
    return 'ok';
  }
}

@Resolver('Post')
class Posts {
  @ResolveField() @RateLimit(hourly(1)) summary() {
    return 'ok';
  }
}

afterEach(() => {
  running = [];
  return stopNestApps();
});

describe.each(NEST_PLATFORMS)('GraphQL on %s', (platform) => {
  const withResponse = platform === 'fastify' ? { context: (req, reply) => ({ req, reply }) } : {};

  async function start(
    options: object = hourly(1),
    graphql: object = withResponse,
    providers: unknown[] = [Queries],
  ) {
    const imports = [
      RateLimitModule.forRoot(options as never),
      GraphQLModule.forRoot({
        driver: ApolloDriver,
        typeDefs,
        includeStacktraceInErrorResponses: false,
        ...graphql,
      }),
    ];
    const app = await startNestApp(platform, { imports, providers });
    const send = (query: string, headers = {}) =>
      supertest(app.url).post('/graphql').set(headers).send({ query });
    /** The result of each field, or the code of its error. */
    async function results(query: string, headers = {}) {
      const { data, errors = [] } = (await send(query, headers)).body;
      const codeOf = (field) => errors.find(({ path }) => path[0] === field).extensions.code;
      return Object.entries(data).map(([field, value]) => value ?? codeOf(field));
    }
    return { ...app, send, results };
  }

  test.each([
    [200, {}],
    [429, { preserveHttpStatusForExecutionErrors: false }],
  ])(
    'a sole field is refused with a GraphQL error, the headers and status %d, given %j',
    async (status, graphql) => {
      const onLimited = jest.fn();
      const { send, warnings } = await start(hourly(1, { message: 'Slow down.', onLimited }), {
        ...graphql,
      });

      await send('{ plain }')
        .expect(200, { data: { plain: 'ok' } })
        .expect('x-ratelimit-remaining', '0');
      const { body, headers } = await send('{ plain }').expect(status).expect('x-ratelimit-limit', '1');

      const extensions = {
        code: 'TOO_MANY_REQUESTS',
        retryAfter: Number(headers['retry-after']),
        'violated-policies': ['default'],
      };
      expect(body.errors).toMatchObject([{ message: 'Slow down.', path: ['plain'], extensions }]);
      expect(onLimited).not.toHaveBeenCalled();
      expect(warnings).toEqual([]);
    },
  );

  test('each alias is charged, and the other fields keep their results', async () => {
    const { results, send } = await start(hourly(1), { preserveHttpStatusForExecutionErrors: false });
    expect(await results('{ a: twice, b: twice, ... { c: twice }, plain, free }')).toEqual([
      'ok',
      'ok',
      'TOO_MANY_REQUESTS',
      'ok',
      'ok',
    ]);
    await send('{ twice, free }').expect(200);
  });

  test('a denied address is forbidden', async () => {
    const { results } = await start(hourly(1, { deny: ['127.0.0.1'] }));
    expect(await results('{ plain, twice }')).toEqual(['FORBIDDEN', 'FORBIDDEN']);
  });

  test('behind an authentication guard each user is counted', async () => {
    const { results, warnings } = await start(hourly(1, { global: false }), withResponse, [Placed]);
    for (const user of ['ann', 'bob'])
      expect(await results('{ a: mine, b: mine }', { 'x-user': user })).toEqual(['ok', 'TOO_MANY_REQUESTS']);
    expect(warnings).toEqual([]);
  });

  test.each(['yours', 'mine'])(
    '%s waits for the user, and an impostor is counted by address',
    async (field) => {
      const { results } = await start(hourly(1), {});
      for (const user of ['ann', 'bob'])
        expect(await results(`{ a: ${field}, b: ${field} }`, { 'x-user': user })).toEqual([
          'ok',
          'TOO_MANY_REQUESTS',
        ]);
      expect(await results(`{ ${field} }`, { 'x-user': 'impostor' })).toEqual(['UNAUTHENTICATED']);
      expect(await results(`{ ${field} }`)).toEqual(['TOO_MANY_REQUESTS']);
    },
  );

  describe('a subscription whose context builds its own req', () => {
    const alone = ({ connectionParams }) => ({ req: { headers: connectionParams } });
    const withHandshake = (context) => ({ ...alone(context), extra: context.extra });
    const withAddress = ({ connectionParams, extra }) => ({
      req: { headers: connectionParams, ip: extra.request.socket.remoteAddress },
    });

    async function subscribeEach(options, context, payloads) {
      const { url, limiter } = await start(hourly(1, options), {
        context,
        subscriptions: { 'graphql-ws': true },
      });
      const [seen, keys] = [[], []];
      limiter.on('decision', ({ results }) => keys.push(results[0].key));
      for (const payload of payloads) {
        const socket = new WebSocket(`${url.replace('http', 'ws')}/graphql`, 'graphql-transport-ws');
        const ask = async (message) => {
          socket.send(JSON.stringify(message));
          return JSON.parse((await once(socket, 'message'))[0]).payload;
        };
        await once(socket, 'open');
        await ask({ type: 'connection_init', payload });
        const answer = await ask({ type: 'subscribe', id: '1', payload: { query: 'subscription { news }' } });
        seen.push(answer.data?.news ?? (answer.errors ?? answer)[0].extensions?.code);
        socket.terminate();
      }
      return { seen, keys };
    }

    test.each([
      ['the user that a guard sets', (request) => request.user?.id, alone],
      ['that user beside the handshake', (request) => request.user?.id, withHandshake],
      ['a header', 'header:x-user', alone],
    ])('is limited by %s', async (_what, key, context) => {
      const { seen } = await subscribeEach(
        { key },
        context,
        ['ann', 'bob', 'ann'].map((user) => ({ 'x-user': user })),
      );
      expect(seen).toEqual(['ok', 'ok', 'TOO_MANY_REQUESTS']);
    });

    test.each([withHandshake, withAddress])(
      'is limited by the address from %p, which the client cannot choose',
      async (context) => {
        const payloads = ['192.0.2.1', '192.0.2.2'].map((ip) => ({ 'X-Forwarded-For': ip }));
        expect(await subscribeEach({ trustProxy: 1 }, context, payloads)).toEqual({
          seen: ['ok', 'TOO_MANY_REQUESTS'],
          keys: ['127.0.0.1', '127.0.0.1'],
        });
      },
    );
  });

  describe.each([
    ['the response in the context', withResponse],
    ['the default context', {}],
  ])('with %s', (_what, graphql) => {
    test("count sees the resolver's result, and a key its arguments", async () => {
      const { results } = await start(hourly(1), graphql);
      const login = async (name, password) =>
        (await results(`{ login(name: "${name}", password: "${password}") }`))[0];

      expect([await login('ann', 'right'), await login('ann', 'right')]).toEqual(['ok', 'ok']);
      expect(await login('ann', 'wrong')).toBe('UNAUTHENTICATED');
      expect([await login('ann', 'right'), await login('bob', 'right')]).toEqual(['TOO_MANY_REQUESTS', 'ok']);
    });

    test('a concurrency slot is held while the resolver runs', async () => {
      const { results } = await start(hourly(1), graphql);
      for (let round = 0; round < 2; round++) {
        const first = results('{ a: slow, b: slow }');
        await until(() => running.length === 1);
        expect(await results('{ slow }')).toEqual(['TOO_MANY_REQUESTS']);
        running.pop()!();
        expect(await first).toEqual(['ok', 'TOO_MANY_REQUESTS']);
      }
    });
  });

  test('a slot is freed when a later guard refuses', async () => {
    const { results } = await start();
    expect(await results('{ private }', { 'x-user': 'impostor' })).toEqual(['UNAUTHENTICATED']);
    expect(await results('{ private }')).toEqual(['ok']);
  });

  test('a context without the request is an error, and the resolver does not run', async () => {
    const { send } = await start(hourly(1), { context: () => 'no request' });
    expect((await send('{ plain }')).body).toMatchObject({
      data: { plain: null },
      errors: [{ message: expect.stringContaining('holds no request') }],
    });
  });

  test('a rule on a field resolver stops the start, until Nest is told to guard those', async () => {
    await expect(start(hourly(1), {}, [Queries, Posts])).rejects.toThrow(
      /Posts\.summary.*fieldResolverEnhancers/,
    );

    const guarded = await start(hourly(1), { fieldResolverEnhancers: ['guards', 'interceptors'] }, [
      Queries,
      Posts,
    ]);
    expect(await guarded.results('{ posts { summary } }')).toEqual([[{ summary: 'ok' }, { summary: null }]]);
    expect(guarded.warnings).toEqual([]);
  });
});
