import { once } from 'node:events';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import request from 'supertest';
import { runSnippet } from '../docs/run-snippet';
import { fleet, sqlite } from './rig';

test('the example in docs/stores.md refuses exports, limits bursts and keeps the usage', async () => {
  const { store, cut, heal } = await fleet(sqlite, {}).link();
  const app = express();
  const findAccount = async () => ({ account: 'acme' });
  const { limit } = runSnippet('docs/stores.md', 'A setting for each rule', {
    app,
    store,
    rateLimit,
    findAccount,
  });
  app.use((_req, res) => void res.end());
  limit.limiter.on('storeError', () => undefined);
  const server = app.listen(0, '127.0.0.1');
  await once(server, 'listening');
  const statuses = [];
  try {
    await request(server).get('/export').expect(200);
    cut();
    await request(server).get('/export').expect(503).expect('Retry-After', '1');
    while (statuses.length < 21) statuses.push((await request(server).get('/')).status);
  } finally {
    heal();
    server.close();
    await limit.limiter.close();
  }
  expect(statuses).toEqual([...Array(20).fill(200), 429]);
  expect(await limit.limiter.usage({ attrs: { account: 'acme' } })).toMatchObject([
    { rule: 'burst', used: 1 },
    { rule: 'monthly', used: 21 },
    { rule: 'exports', used: 1 },
  ]);
});

test.each([
  ['fallback', [200, 200, 429]],
  ['allow', [200, 200, 200]],
  ['refuse', [503, 503, 503]],
] as const)("in an outage, '%s' answers %j", async (onStoreError, expected) => {
  const { store, cut } = await fleet(sqlite, {}).link();
  const limit = rateLimit({ limit: 2, window: '1h', key: 'global', store, onStoreError });
  limit.limiter.on('storeError', () => undefined);
  const handler = jest.fn((_req, res) => void res.end());
  const server = express().use(limit, handler).listen(0, '127.0.0.1');
  await once(server, 'listening');
  cut();
  const statuses = [];
  while (statuses.length < 3) statuses.push((await request(server).get('/')).status);
  server.close();
  await limit.limiter.close();
  expect(statuses).toEqual(expected);
  expect(handler).toHaveBeenCalledTimes(statuses.filter((status) => status === 200).length);
});
