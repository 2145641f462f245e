// These hosts call the app with a request and a response of their own making, and no real socket.
import codegenie from '@codegenie/serverless-express';
import express5 from 'express';
import express4 from 'express4';
import fastify from 'fastify';
import Koa from 'koa';
import { createLimiter } from 'rate-limiter-kit';
import { rateLimit as expressLimit } from 'rate-limiter-kit/express';
import { rateLimit as fastifyLimit } from 'rate-limiter-kit/fastify';
import { rateLimit as koaLimit } from 'rate-limiter-kit/koa';
import serverlessHttp from 'serverless-http';

const onExpress = (express) => async (limiter) =>
  express()
    .use(express.json(), expressLimit({ limiter }))
    .use((req, res) => res.sendStatus(Number(req.path.slice(1))));

const APPS = {
  'Express 4': onExpress(express4),
  'Express 5': onExpress(express5),
  Koa: async (limiter) =>
    new Koa().use(koaLimit({ limiter })).use((ctx) => void (ctx.status = Number(ctx.path.slice(1)))),
  async Fastify(limiter) {
    const app = fastify();
    await app.register(fastifyLimit, { limiter });
    app.post('/:status', (request, reply) => reply.code(Number(request.url.slice(1))).send('done'));
    await app.ready();
    return (req, res) => app.routing(req, res);
  },
};

const HOSTS = {
  'serverless-http': (app) => serverlessHttp(app),
  '@codegenie/serverless-express': (app) => codegenie({ app }),
};

function eventFor(status: number) {
  return {
    version: '2.0',
    rawPath: `/${status}`,
    rawQueryString: '',
    headers: { 'content-type': 'application/json' },
    body: '{}',
    requestContext: { http: { method: 'POST', path: `/${status}`, sourceIp: '203.0.113.7' } },
  };
}

afterEach(() => jest.restoreAllMocks());

describe.each(Object.keys(HOSTS))('%s', (host) => {
  describe.each(Object.keys(APPS))('%s', (framework) => {
    async function statuses(rule: object, wanted: number[]) {
      const limiter = createLimiter({ limit: 2, window: '1h', ...rule });
      const handler = HOSTS[host](await APPS[framework](limiter));
      const answers: number[] = [];
      for (const status of wanted) answers.push((await handler(eventFor(status), {})).statusCode);
      await limiter.close();
      return answers;
    }
    const FIVE_GOOD = Array(5).fill(200);

    test.each([{ count: 'failed' }, { count: 'failed', blockFor: '1h' }])(
      '%j counts failures only',
      async (rule) => {
        expect(await statuses(rule, [...FIVE_GOOD, 401, 401, 200])).toEqual([...FIVE_GOOD, 401, 401, 429]);
      },
    );

    test('a held request goes on', async () => {
      expect(await statuses({ algorithm: 'leaky-bucket', window: 20 }, FIVE_GOOD)).toEqual(FIVE_GOOD);
    });

    test('a concurrency slot is freed, and its lease timer stops', async () => {
      const [started, stopped] = [jest.spyOn(global, 'setInterval'), jest.spyOn(global, 'clearInterval')];
      expect(await statuses({ algorithm: 'concurrency' }, FIVE_GOOD)).toEqual(FIVE_GOOD);
      const renewals = started.mock.results.filter((_, i) => started.mock.calls[i]![1] === 1_200_000);
      expect(renewals).toHaveLength(5);
      for (const { value } of renewals) expect(stopped.mock.calls.flat()).toContain(value);
    });
  });
});
