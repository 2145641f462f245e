import type { Redis } from 'ioredis';
import { redisStore } from 'rate-limiter-kit/redis';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';
import { limiterIn, limiterOn, PATIENT, readyClientOf, startProxy, startServer } from './failure-rig';

async function setUp() {
  const client = await readyClientOf(await startServer());
  return { client, ...limiterIn(redisStore({ client, sharded: true }), { ...PATIENT, limit: 1000 }) };
}

async function keptForLong(client: Redis) {
  const lives = await Promise.all((await client.keys('*:call:*')).map((key) => client.pttl(key)));
  return lives.filter((lifeMs) => lifeMs > 60_000).length;
}

test('a process that stops right after its request leaves no reply for long', async () => {
  const { client, limiter } = await setUp();
  await limiter.consume('a');
  expect(await keptForLong(client)).toBe(0);
});

test.each(['close()', 'a pause'])('busy keys need few extra calls, and %s leaves nothing', async (end) => {
  const { client, limiter } = await setUp();
  const round = () => Promise.all(Array.from({ length: 50 }, (_, i) => limiter.consume(`k${i}`)));
  await round();
  await client.config('RESETSTAT');
  for (let i = 0; i < 40; i++) await round();
  const extraCalls = Number(/cmdstat_eval:calls=(\d+)/.exec(await client.info('commandstats'))?.[1] ?? 0);
  expect(extraCalls).toBeLessThan(500);
  expect(await keptForLong(client)).toBeLessThanOrEqual(50);
  if (end === 'close()') await limiter.close();
  else await until(async () => (await keptForLong(client)) === 0);
  expect(await keptForLong(client)).toBe(0);
});

test.each(['ran', 'never ran'])(
  'a lost call that %s is counted once, though it reused a key',
  async (fate) => {
    allowOutage();
    const server = await startServer();
    const proxy = await startProxy(server);
    const { limiter, admitted, recovery } = limiterOn(await readyClientOf(proxy), { limit: 100 });
    await admitted('a', 30);
    if (fate === 'ran') proxy.dropReplies = true;
    else server.freeze();
    expect(await limiter.consume('a')).toMatchObject({ degraded: true });
    server.thaw();
    proxy.cut();
    proxy.heal();
    await recovery();
    await limiter.close();
    const { limiter: other } = limiterOn(await readyClientOf(server), { ...PATIENT, limit: 100 });
    expect(await other.peek('a', { cost: 0 })).toMatchObject({ remaining: 69 });
  },
);
