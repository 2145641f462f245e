import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import { Redis as Redis5 } from 'ioredis5';
import { allowOutagesInSuite } from '../support/outages';
import { until } from '../support/until';
import {
  clientOf,
  comesAtOnce,
  kill,
  FIVE_OF_SIX,
  limiterWithoutWriteBackOn as limiterOn,
  ONE_OUTAGE,
  PATIENT,
  queued,
  readyClientOf,
  startProxy,
  startServer,
} from './failure-rig';

allowOutagesInSuite();

describe.each([
  ['ioredis 6', Redis],
  ['ioredis 5', Redis5 as unknown as typeof Redis],
])('%s', (_, Client) => {
  test('down at start-up: limits in memory, then in Redis once it is there', async () => {
    const server = await startServer();
    await server.kill();
    const client = clientOf(server, Client);
    const { limiter, events, errors, admitted, recovery } = limiterOn(client, PATIENT);
    expect(await admitted('a', 6)).toEqual(FIVE_OF_SIX);
    expect(errors).toMatchObject([{ code: 'STORE_UNAVAILABLE' }]);
    expect(queued(client)).toBe(0);

    await server.restart();
    await recovery();
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 4 });
    expect(events).toEqual(ONE_OUTAGE);
  });

  test('killed and restarted empty, twice: answers at once, queues nothing, reports each outage once', async () => {
    const server = await startServer();
    const client = await readyClientOf(server, Client);
    const { limiter, events, admitted, recovery } = limiterOn(client, PATIENT);
    for (const key of ['a', 'b']) {
      await limiter.consume(key);
      await kill(server, client);
      const underWay = queued(client);
      expect(await admitted(key, 6)).toEqual(FIVE_OF_SIX);
      expect(await comesAtOnce(limiter.consume(key))).toBe(true);
      await admitted(key, 500);
      expect(queued(client)).toBeLessThanOrEqual(underWay);

      await server.restart();
      await recovery();
      expect(await limiter.consume(key)).toMatchObject({ degraded: false, remaining: 4 });
    }
    expect(events).toEqual([...ONE_OUTAGE, ...ONE_OUTAGE]);
  });

  test('a call that the client replays after its deadline is not charged', async () => {
    const server = await startServer();
    const { limiter, events, recovery } = limiterOn(await readyClientOf(server, Client));
    await limiter.consume('a');
    server.freeze();
    expect(await limiter.consume('a')).toMatchObject({ degraded: true });
    await server.restart();
    await recovery();
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 4 });
    expect(events).toEqual(ONE_OUTAGE);
  });
});

test('a link slower than storeTimeout is one outage, and what crosses it late is not charged', async () => {
  const proxy = await startProxy(await startServer());
  const { limiter, events, admitted, recovery } = limiterOn(await readyClientOf(proxy), {
    storeTimeout: 250,
  });
  await limiter.consume('a');
  proxy.latencyMs = 400;
  expect(await admitted('a', 6)).toEqual(FIVE_OF_SIX);
  proxy.cut();
  proxy.latencyMs = 0;
  proxy.heal();
  await recovery();
  expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 3 });
  expect(events).toEqual(ONE_OUTAGE);
});

test('an explicit storeTimeout holds even while the replies to earlier calls keep coming', async () => {
  const proxy = await startProxy(await startServer());
  const { limiter } = limiterOn(await readyClientOf(proxy), { limit: 1000, storeTimeout: 250 });
  await limiter.consume('a');
  const answers: Promise<{ degraded: boolean }>[] = [];
  for (let i = 0; i < 60; i++) {
    proxy.latencyMs = i * 5;
    answers.push(limiter.consume('a'));
    await sleep(10);
  }
  expect((await Promise.all(answers)).slice(-10)).toMatchObject(Array(10).fill({ degraded: true }));
});

test('latency that varies around storeTimeout is one outage, until it has been steady', async () => {
  const proxy = await startProxy(await startServer());
  const { limiter, events } = limiterOn(await readyClientOf(proxy), { limit: 1000, storeTimeout: 250 });
  await limiter.consume('a');
  const degraded: boolean[] = [];
  for (const roundTripMs of [
    300, 100, 160, 200, 140, 300, 100, 180, 100, 220, 160, 300, 100, 160, 140, 300,
  ]) {
    proxy.latencyMs = roundTripMs / 2;
    degraded.push((await limiter.consume('a')).degraded);
  }
  expect(events).toEqual(['storeError']);
  // Redis still decides the calls that it answers in time.
  expect(degraded).toContain(false);
  proxy.latencyMs = 0;
  await until(() => limiter.stats().healthy);
  expect(events).toEqual(ONE_OUTAGE);
});
