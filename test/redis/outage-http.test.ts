import { redisStore } from 'rate-limiter-kit/redis';
import { startApp, type Target, targets } from '../support/app';
import { kill, readyClientOf, startServer } from './failure-rig';
import { allowOutagesInSuite } from '../support/outages';

allowOutagesInSuite();

async function appWithoutRedis(target: Target, onStoreError: 'fallback' | 'allow' | 'refuse') {
  const server = await startServer();
  const client = await readyClientOf(server);
  const app = await startApp(target, { limit: 2, window: '1h', store: redisStore({ client }), onStoreError });
  app.limiter.on('storeError', () => undefined);
  await kill(server, client);
  return app;
}

describe.each(targets)('$name, with Redis killed', (target) => {
  test("'fallback' keeps limiting", async () => {
    const app = await appWithoutRedis(target, 'fallback');
    expect(await app.statuses(4)).toEqual([200, 200, 429, 429]);
  });

  test("'allow' lets every request through", async () => {
    const app = await appWithoutRedis(target, 'allow');
    expect(await app.statuses(4)).toEqual([200, 200, 200, 200]);
  });

  test("'refuse' answers 503 with Retry-After", async () => {
    const app = await appWithoutRedis(target, 'refuse');
    expect(await app.get()).toMatchObject({
      status: 503,
      headers: { 'retry-after': '1' },
      body: { status: 503 },
    });
    expect([app.handled, app.errors]).toEqual([[], []]);
  });
});
