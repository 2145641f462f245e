import express5 from 'express';
import express4 from 'express4';
import Koa3 from 'koa';
import Koa2 from 'koa2';
import methodOverride from 'method-override';
import type { Limiter } from 'rate-limiter-kit';
import { rateLimit as forExpress } from 'rate-limiter-kit/express';
import { rateLimit as forKoa } from 'rate-limiter-kit/koa';
import request from 'supertest';

const rulesWith = (key: () => string | Promise<string>) =>
  [
    { name: 'all', limit: 100, window: '1h', key },
    { name: 'deletes', limit: 3, window: '1h', key, match: { method: 'DELETE', path: '/api/items/:id' } },
  ] as const;

describe.each([
  ['at once', () => 'ann'],
  ['later', async () => 'ann'],
])('a decision that comes %s', (_when, key) => {
  async function check(app, limiter: Limiter, ran: string[]) {
    const post = (query = '') => request(app).post(`/api/items/1${query}`);
    await post().expect(200);
    await post().set('x-http-method-override', 'DELETE').expect(200).expect('x-ratelimit-remaining', '2');
    await post('?_method=DELETE').expect(200);
    await post().send({ verb: 'DELETE' }).expect(200);
    await post().send({ verb: 'DELETE' }).expect(429);
    // The second of two overrides counts too.
    await post('?_method=DELETE').set('x-http-method-override', 'PUT').expect(429);
    await post().expect(200);
    expect(ran).toEqual(['POST', 'DELETE', 'DELETE', 'DELETE', 'POST']);
    expect((await limiter.usage('ann')).map(({ used }) => used)).toEqual([7, 3]);
  }

  test.each([
    ['Express 4', express4],
    ['Express 5', express5],
  ])('%s applies the rules of an overridden method, and charges each rule once', async (_name, express) => {
    const ran: string[] = [];
    const limit = forExpress({ rules: rulesWith(key) });
    const api = express
      .Router()
      .use(express.json())
      .use(methodOverride((req) => req.body?.verb))
      .all('/items/:id', (req, res) => void res.json(ran.push(req.method)));
    const app = express().use(limit).use(methodOverride()).use(methodOverride('_method')).use('/api', api);
    await check(app, limit.limiter as Limiter, ran);
  });

  test.each([
    ['Koa 2', Koa2],
    ['Koa 3', Koa3],
  ])('%s does so when ctx.method is set', async (_name, Koa) => {
    const ran: string[] = [];
    const limit = forKoa({ rules: rulesWith(key) });
    const override = (read) => async (ctx, next) => {
      ctx.method = (await read(ctx)) || ctx.method;
      await next();
    };
    const app = new Koa()
      .use(limit)
      .use(override((ctx) => ctx.get('x-http-method-override')))
      .use(override((ctx) => ctx.query._method))
      .use(override(async (ctx) => JSON.parse((await ctx.req.toArray()).join('') || '{}').verb))
      .use((ctx) => void (ctx.body = ran.push(ctx.method)));
    await check(app.callback(), limit.limiter as Limiter, ran);
  });
});
