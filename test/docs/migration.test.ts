// Holds the tables of docs/migration.md against the peers' sources and against our errors.
import { Controller, Get } from '@nestjs/common';
import { MemoryStore } from 'express-rate-limit';
import Fastify from 'fastify';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rateLimit as express } from 'rate-limiter-kit/express';
import { rateLimit as fastify } from 'rate-limiter-kit/fastify';
import { rateLimit as koa } from 'rate-limiter-kit/koa';
import { RateLimit, RateLimitModule } from 'rate-limiter-kit/nest';
import { createNestApp } from '../support/nest';
import { read, tokensOf } from './manual';

const rule = { limit: 10, window: '1m' };

async function withFastify(options, routeConfig) {
  const app = Fastify();
  try {
    await app.register(fastify, options);
    app.get('/', { config: { rateLimit: routeConfig } }, async () => 'ok');
  } finally {
    await app.close();
  }
}

async function withNest(options, handlerOptions) {
  @Controller()
  class AppController {
    @Get() @RateLimit(handlerOptions) read() {}
  }
  const metadata = { imports: [RateLimitModule.forRoot(options)], controllers: [AppController] };
  await (await createNestApp('express', metadata)).close();
}

const PLACES = {
  Express: async (options) => express(options).limiter.close(),
  Koa: async (options) => koa(options).limiter.close(),
  Fastify: (options) => withFastify(options, undefined),
  'a Fastify route': (options) => withFastify(rule, options),
  NestJS: (options) => withNest(options, rule),
  'a NestJS handler': (options) => withNest(rule, options),
  'a list of rules': async (options) => express({ rules: [options] }).limiter.close(),
  createLimiter: async (options) => createLimiter(options).close(),
};

const errorIn = (place: string, options: object) =>
  PLACES[place]({ ...rule, ...options }).then(
    () => undefined,
    (error) => error,
  );

const namesIn = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name]) => name);

function rowsUnder(heading: string) {
  const section = read('docs/migration.md').split(`\n## ${heading}\n`)[1];
  const { rows } = tokensOf(section).find(({ type }) => type === 'table') as { rows: { text: string }[][] };
  return rows.flatMap(([theirs, here]) =>
    namesIn(theirs.text, /`(\w+)`/g).map((option) => ({ option, here: here.text })),
  );
}

const expressSource = read('node_modules/express-rate-limit/dist/index.mjs');
const fastifySource = read('node_modules/@fastify/rate-limit/index.js');
const koaSource = (file: string) => read(`bench/node_modules/koa-ratelimit/${file}`);
const throttlerTypes = read(
  'bench/node_modules/@nestjs/throttler/dist/throttler-module-options.interface.d.ts',
);

const PEERS = [
  {
    peer: 'express-rate-limit',
    places: ['Express'],
    options: [
      ...namesIn(/optionsMap = \{(.*?)\}/s.exec(expressSource)![1], /(\w+): true/g),
      ...namesIn(expressSource, /notUndefinedOptions\.(\w+)/g),
    ],
  },
  {
    peer: '@fastify/rate-limit',
    places: ['Fastify', 'a Fastify route'],
    options: namesIn(fastifySource, /\b(?:settings|result)\.(\w+)/g),
  },
  {
    peer: 'koa-ratelimit',
    places: ['Koa'],
    options: [
      ...namesIn(koaSource('index.js'), /\bopts\.(\w+)/g),
      ...namesIn(/defaultOpts = \{(.*?)\};/s.exec(koaSource('index.js'))![1], /^ {4}(\w+):/gm),
      ...namesIn(/constructor\(\{(.*?)\}\)/.exec(koaSource('limiter/memory.js'))![1], /(?:^|,) (\w+)/g),
    ],
  },
  {
    peer: '@nestjs/throttler',
    places: ['NestJS', 'a NestJS handler'],
    options: namesIn(throttlerTypes.split('interface ThrottlerOptionsFactory')[0], /^ {4}(\w+)\??:/gm),
  },
];

/** A value in the peers' shape that works here too, for each name that we share. */
const SHARED = {
  name: 'short',
  limit: async () => 5,
  skip: async () => false,
  message: 'Slow down.',
  headers: false,
  ipv6Subnet: 64,
  hook: 'preHandler',
  onLimited: () => undefined,
  store: memoryStore(),
};

describe.each(PEERS)('$peer', ({ peer, places, options }) => {
  const rows = rowsUnder(peer);
  const isShared = ({ here }) => here.startsWith('The same');

  test('has a row for each of its options, and no other', () => {
    expect(rows.map(({ option }) => option).sort()).toEqual([...new Set(options)].sort());
  });

  describe.each(places)('in %s', (place) => {
    test.each(rows.filter((row) => !isShared(row)))(
      '$option names what the page does',
      async ({ option, here }) => {
        const error = await errorIn(place, { [option]: true });
        expect(error).toMatchObject({ code: 'UNKNOWN_OPTION', option });
        const advice = error.message.replace(`Unknown option "${option}". `, '');
        expect(advice).not.toMatch(/Did you mean|The options here|undefined/);
        // The page writes `count: 'failed'` where a message writes "count": 'failed'.
        const ours = /^`(.*?)`/.exec(here)![1];
        expect(advice).toContain(ours.replace(/^\w+(?=:|$)/, '"$&"'));
      },
    );

    test.each(rows.filter(isShared))('$option works, or says where it does', async ({ option, here }) => {
      const error = await errorIn(place, { [option]: SHARED[option] });
      const misplaced = place === 'a Fastify route' && here.includes('on the plugin only');
      expect(SHARED).toHaveProperty(option);
      expect(error?.message).toEqual(
        misplaced ? expect.stringContaining(`"${option}" goes in the options of`) : undefined,
      );
    });
  });
});

test.each([
  ['Express', 'store', new MemoryStore(), /redisStore\(\{ client \}\).*another limiter's store/],
  ['Fastify', 'store', class Store {}, /redisStore\(\{ client \}\).*another limiter's store/],
  ['Express', 'headers', true, /'legacy' \(X-RateLimit-\*, the default\).*false/],
  ['Express', 'headers', 'draft-8', /'ietf' \(RateLimit and RateLimit-Policy\)/],
  ['Koa', 'headers', { total: 'Rate-Limit-Total' }, /'legacy' \(X-RateLimit-\*, the default\)/],
  ['Express', 'message', { error: 'Slow down.' }, /use "onLimited"/],
  ['Express', 'ipv6Subnet', false, /128 counts each address alone/],
  ['Express', 'ipv6Subnet', () => 64, /must be a whole number/],
  ['Fastify', 'ipv6Subnet', 0, /from 1 to 128/],
])("in %s, %s in a peer's shape (%p) says what to write", async (place, option, value, advice) => {
  expect(await errorIn(place, { [option]: value })).toMatchObject({
    code: 'INVALID_OPTION',
    option,
    message: expect.stringMatching(advice),
  });
});

test.each([
  ['a Fastify route', 'skipOnError', /Use "onStoreError": .* in memory\.$/],
  ['a Fastify route', 'cache', /"store" goes in .* not in a rule or a route's config/],
  ['a list of rules', 'handler', /"onLimited" goes in the options of rateLimit/],
  ['a list of rules', 'skip', /"skip" goes in the options, beside "rules"/],
  ['createLimiter', 'errorMessage', /"message" goes in the options of rateLimit/],
  ['a NestJS handler', 'default', /Write the rule itself/],
  ['a NestJS handler', 'storage', /"store" goes in /],
  ['Express', 'hook', /"hook" goes in the options of the Fastify plugin/],
])('in %s, the advice on %s does not lead to a second error', async (place, option, advice) => {
  expect((await errorIn(place, { [option]: true })).message).toMatch(advice);
});

test("a peer's name gets no advice about an option that the place lacks", async () => {
  expect((await errorIn('Express', { soft: { max: 1, window: '1h' } })).message).toContain('Use "limit"');
  expect(() => memoryStore({ max: 5 } as never)).toThrow('Did you mean "maxKeys"?');
});
