import { setImmediate as nextTurn } from 'node:timers/promises';
import { clientNamed, clientOf, limiterOn, PATIENT, readyClientOf, startServer } from './failure-rig';
import { allowOutage } from '../support/outages';

function stall(durationMs: number) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, durationMs);
}

describe.each([
  { call: 'the first call', earlier: 0 },
  { call: 'a later call', earlier: 1 },
])('a busy event loop is no outage for $call', ({ earlier }) => {
  async function check(disturb: (answered: () => boolean) => unknown) {
    const { limiter, events, admitted } = limiterOn(await readyClientOf(await startServer()));
    await admitted('a', earlier);
    let answered = false;
    const answer = limiter.consume('a').finally(() => (answered = true));
    await disturb(() => answered);
    expect(await answer).toMatchObject({ degraded: false, remaining: 4 - earlier });
    expect(await limiter.consume('a')).toMatchObject({ degraded: false, remaining: 3 - earlier });
    expect(events).toEqual([]);
  }

  test('blocked before it is sent', () => check(() => stall(300)));

  test('blocked after it is sent', () => check(() => nextTurn().then(() => stall(300))));

  // Just over the timeout, where the timer is hardly late, and well over it.
  test.each([255, 320])('blocked for %i ms on every turn', (stallMs) =>
    check(async (answered) => {
      for (await nextTurn(); !answered(); await nextTurn()) stall(stallMs);
    }),
  );
});

describe.each(['ioredis 6', 'node-redis'] as const)('with %s', (name) => {
  test('20,000 first calls at once, with work after each answer, are no outage', async () => {
    const { limiter, events } = limiterOn(await clientNamed(name, await startServer()), { limit: 10 });
    const decisions = await Promise.all(
      Array.from({ length: 20_000 }, async (_, i) => {
        const decision = await limiter.consume(`client${i % 100}`);
        for (const endMs = performance.now() + 0.1; performance.now() < endMs;);
        return decision;
      }),
    );
    expect(events).toEqual([]);
    expect(decisions.filter(({ allowed }) => allowed)).toHaveLength(1000);
  });

  test('a call that is written late on every try is no outage', async () => {
    const { limiter, events } = limiterOn(await clientNamed(name, await startServer()), {
      storeTimeout: 100,
    });
    await limiter.consume('a');
    let answered = false;
    const answer = limiter.consume('a').finally(() => (answered = true));
    for (await nextTurn(); !answered; await nextTurn()) stall(150);
    expect(await answer).toMatchObject({ degraded: false, remaining: 3 });
    expect(events).toEqual([]);
  });
});

test('an event loop that is never idle still notices a frozen Redis', async () => {
  allowOutage();
  const server = await startServer();
  const { limiter, events } = limiterOn(await readyClientOf(server));
  await limiter.consume('a');
  server.freeze();
  const answer = limiter.consume('a');
  for (let turns = 0; turns < 30 && events.length === 0; turns++) await nextTurn().then(() => stall(40));
  expect(events).toEqual(['storeError']);
  expect(await answer).toMatchObject({ degraded: true });
});

describe('a first connection', () => {
  test('is waited for, even through a long start-up that blocks the event loop', async () => {
    const server = await startServer();
    server.freeze();
    const { limiter, events } = limiterOn(clientOf(server), PATIENT);
    const answer = limiter.consume('a');
    await nextTurn();
    stall(2100);
    server.thaw();
    expect(await answer).toMatchObject({ degraded: false, remaining: 4 });
    expect(events).toEqual([]);
  });
});
