import Router from '@koa/router';
import express5 from 'express';
import { rateLimit as expressRateLimit } from 'express-rate-limit';
import express4 from 'express4';
import Koa3 from 'koa';
import Koa2 from 'koa2';
import { rateLimit as expressLimit } from 'rate-limiter-kit/express';
import { rateLimit as koaLimit } from 'rate-limiter-kit/koa';
import request from 'supertest';

const two = { limit: 2, window: '1h' };

describe.each([
  ['Express 4', express4],
  ['Express 5', express5],
])('%s', (_name, express) => {
  test('one middleware on a router and on its route charges once, and only there', async () => {
    const limit = expressLimit(two);
    const router = express.Router().use(limit);
    router.get('/items', limit, (_req, res) => void res.send('ok'));
    const app = express().use('/api', router);

    for (const status of [200, 200, 429]) await request(app).get('/api/items').expect(status);
    await request(app).get('/other').expect(404);
  });

  test('the decision is a plain property, and Express is left as it was', async () => {
    const app = express().use(
      expressLimit(two),
      (req, res) => void res.json({ ...req }.rateLimit!.remaining),
    );
    await request(app).get('/').expect(200, '1');
    expect('rateLimit' in express.request).toBe(false);
  });

  test('express-rate-limit works between two mounts, which still charge once', async () => {
    const limit = expressLimit(two);
    const app = express().use(limit, expressRateLimit({ limit: 9 }), limit, (req, res) => {
      res.json({ ...req }.rateLimit);
    });
    expect((await request(app).get('/')).body).toMatchObject({ limit: 9, used: 1 });
    for (const status of [200, 429]) await request(app).get('/').expect(status);
  });

  test('a request is decided in the same tick', async () => {
    const steps: string[] = [];
    const app = express();
    app.use((_req, _res, next) => {
      next();
      steps.push('returned');
    });
    app.use(expressLimit(two), (_req, res) => {
      steps.push('handled');
      res.end();
    });
    await request(app).get('/').expect(200);
    expect(steps).toEqual(['handled', 'returned']);
  });
});

describe.each([
  ['Koa 2', Koa2],
  ['Koa 3', Koa3],
])('%s', (_name, Koa) => {
  test('one middleware on a router and on its route charges once, and only there', async () => {
    const limit = koaLimit(two);
    const router = new Router({ prefix: '/api' }).use(limit);
    router.get('/items', limit, (ctx) => void (ctx.body = 'ok'));
    const app = new Koa().use(router.routes()).callback();

    for (const status of [200, 200, 429]) await request(app).get('/api/items').expect(status);
    await request(app).get('/other').expect(404);
  });

  test('earlier middleware sees the refusal on its way out', async () => {
    const app = new Koa();
    app.use(async (ctx, next) => {
      await next();
      ctx.set('x-seen-status', String(ctx.status));
    });
    app.use(koaLimit({ limit: 0, window: '1h' }));
    await request(app.callback()).get('/').expect(429).expect('x-seen-status', '429');
  });
});
