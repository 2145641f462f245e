import { setImmediate as nextTurn } from 'node:timers/promises';
import express from 'express';
import { rateLimit } from 'rate-limiter-kit/express';
import request from 'supertest';
import { closeLimiters } from '../../packages/core/test/limiters';
import { runSnippet } from '../docs/run-snippet';
import { startApp, targets } from '../support/app';
import { fleet, kinds, sqlite } from './rig';

afterEach(closeLimiters);

/** A rule that covers the subjects whose `uses` name it. */
const rule = (name: string, own: object = {}) => ({
  name,
  limit: 2,
  window: '1h',
  key: 'global',
  match: (_: unknown, { uses }: { uses: string }) => uses.includes(name),
  ...own,
});
const using = (uses: string) => ({ attrs: { uses } });

async function reasons(
  { limiter }: { limiter: { consume(subject): Promise<{ reason }> } },
  uses: string,
  count = 3,
) {
  const seen = [];
  while (seen.length < count) seen.push((await limiter.consume(using(uses))).reason);
  return seen;
}

test.each(kinds)('while $name is out, each rule follows its own setting', async (kind) => {
  const rules = [
    rule('burst', { onStoreError: 'fallback' }),
    rule('quota'),
    rule('open', { onStoreError: 'allow' }),
    rule('trial', { mode: 'shadow' }),
  ];
  const app = await fleet(kind, { rules, onStoreError: 'refuse' }).start();
  await app.fail();
  expect(await reasons(app, 'burst quota')).toEqual(['store', 'store', 'store']);
  expect(await reasons(app, 'open trial')).toEqual([null, null, null]);
  // The refusals above took nothing from this rule.
  expect(await reasons(app, 'burst open')).toEqual([null, null, 'limit']);
});

test("fallbackRules replace the 'fallback' rules, and no others", async () => {
  const rules = [
    rule('burst', { limit: 100 }),
    rule('quota', { onStoreError: 'reconcile', limit: 4 }),
    rule('open', { onStoreError: 'allow' }),
    rule('strict', { onStoreError: 'refuse' }),
  ];
  const fallbackRules = [{ name: 'ceiling', key: 'global', limit: 1, window: '1h' }];
  const { start, stored } = fleet(sqlite, { rules, fallbackRules });
  const app = await start();
  app.cut();
  expect(await reasons(app, 'open')).toEqual([null, null, null]);
  expect(await reasons(app, 'burst strict', 1)).toEqual(['store']);
  expect(await reasons(app, 'burst quota')).toEqual([null, 'limit', 'limit']);
  expect(await reasons(app, 'quota', 4)).toEqual([null, null, null, 'limit']);
  app.heal();
  await app.limiter.close();
  expect([await stored(using('burst quota')), app.warnings]).toMatchObject([[{ used: 0 }, { used: 4 }], []]);
});

test.each(targets)(
  "$name answers 503 for a rule that refuses, whatever the limiter's setting",
  async (target) => {
    const { store, cut } = await fleet(sqlite, {}).link();
    const app = await startApp(target, {
      store,
      rules: [{ limit: 5, window: '1h', onStoreError: 'refuse' }],
    });
    app.limiter.on('storeError', () => undefined);
    await app.get().expect(200);
    cut();
    await app.get().expect(503).expect('Retry-After', '1');
  },
);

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
  await nextTurn();
  const statuses = [];
  try {
    await request(server).get('/export').expect(200);
    cut();
    await request(server).get('/export').expect(503);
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
  ]);
});
