import { once } from 'node:events';
import { Redis } from 'ioredis';
import { redisStore } from 'rate-limiter-kit/redis';
import { providerLimiter, work } from '../../examples/provider-worker';
import { RedisServer } from '../../scripts/redis-server';
import { DAY, SECOND, START_MS } from '../stores/timeline';
import { allowOutage } from '../support/outages';
import { until } from '../support/until';

const stops: (() => unknown)[] = [];
afterEach(async () => {
  jest.useRealTimers();
  for (const stop of stops.splice(0).reverse()) await stop();
});

/** Three workers, each with its own connection to one Redis. Time stands still until the test moves it. */
async function startWorkers() {
  const server = await RedisServer.start();
  stops.push(() => server.stop());
  const clients = [1, 2, 3].map(() => new Redis(server.port, '127.0.0.1').on('error', () => undefined));
  await Promise.all(clients.map((client) => once(client, 'ready')));
  jest.useFakeTimers({ now: START_MS, doNotFake: ['nextTick', 'setImmediate', 'queueMicrotask'] });
  const limiters = clients.map((client) => providerLimiter(redisStore({ client, clock: Date.now }), '1m'));
  stops.push(async () => {
    await Promise.all(limiters.map((limiter) => limiter.close()));
    for (const client of clients) client.disconnect();
  });
  for (const limiter of limiters) limiter.on('storeError', () => undefined);
  const calls: number[] = [];
  const run = () =>
    Promise.all(limiters.map((limiter) => work(limiter, async () => calls.push(Date.now() - START_MS))));
  return { server, clients, limiters, calls, run };
}

test("three workers share 10 calls in 1.1 seconds, and stop at once when the day's quota is spent", async () => {
  const { limiters, calls, run } = await startWorkers();
  await limiters[0]!.consume('provider', { cost: { second: 0, day: 965 } });
  const ends = run();
  for (const count of [10, 20]) {
    await until(() => calls.length === count);
    // Each worker's refusal is on its way, ahead of these answers.
    await Promise.all(limiters.map((limiter) => limiter.usage('provider')));
    jest.advanceTimersByTime(1100);
  }
  expect(await ends).toEqual(Array(3).fill(DAY - 2200));
  expect(calls).toEqual([...Array(10).fill(0), ...Array(10).fill(1100), ...Array(5).fill(2200)]);
});

test('no worker calls while Redis is down, and each gives up after maxWait', async () => {
  allowOutage();
  const { server, clients, calls, run } = await startWorkers();
  await server.stop();
  await until(() => clients.every(({ status }) => status !== 'ready'));
  let ended = false;
  void run().then(() => (ended = true));
  await jest.advanceTimersByTimeAsync(29 * SECOND);
  expect(ended).toBe(false);
  await jest.advanceTimersByTimeAsync(SECOND);
  await until(() => ended);
  expect(calls).toEqual([]);
});
