import express5 from 'express';
import express4 from 'express4';
import { rateLimit } from 'rate-limiter-kit/express';
import request from 'supertest';

const url = '/items?page=2';

describe.each([
  ['Express 5', express5],
  ['Express 4', express4],
])('%s keeps its originalUrl', (_name, express) => {
  test.each([
    ['as Express sets it', {}],
    ['as an accessor', { get: () => url }],
    ['read-only', { writable: false }],
    ['hidden', { enumerable: false }],
    ['fixed', { configurable: false }],
  ])('%s', async (_how, change) => {
    const seen: unknown[] = [];
    const look = (req, _res, next) => {
      seen.push(Object.getOwnPropertyDescriptor(req, 'originalUrl'));
      next();
    };
    const limit = rateLimit({ limit: 1, window: '1m' });
    const app = express()
      .use((req, _res, next) => void (Object.defineProperty(req, 'originalUrl', change), next()))
      .use(look, limit, look)
      .use((req, res) => void res.send(req.originalUrl));
    await request(app).get(url).expect(200, url);
    expect(seen[1]).toEqual(seen[0]);
    await limit.limiter.close();
  });
});
