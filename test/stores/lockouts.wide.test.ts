import type { Decision } from 'rate-limiter-kit';
import { memory, useMatrixStores } from '../support/store-kinds';
import { closeLimiters, DAY, MINUTE, respond, SECOND, timeline } from './timeline';

afterEach(closeLimiters);

const HOUR = 60 * MINUTE;
const COUNTING = [
  ...['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'].map(
    (algorithm) => ({ algorithm, window: DAY }),
  ),
  { algorithm: 'calendar-window', window: 'day' },
];
const ANN = { ip: '192.0.2.1', attrs: { account: 'ann' } };
const LOGIN = { key: ['attr:account', 'ip'], limit: 3, window: DAY, count: 'failed' };
const GUARD = { ...LOGIN, lockout: ['1m', '15m', '1h'], resetOnSuccess: true };

function setUp(store, options: object, subject: object = ANN) {
  const { clock, limiter } = timeline(store, options);
  const warnings: string[] = [];
  limiter.on('warning', ({ code }) => void warnings.push(code));
  const begin = async (): Promise<Decision> => {
    clock.nowMs += SECOND;
    const decision = await limiter.consume(subject);
    expect(decision.allowed).toBe(true);
    return decision;
  };
  const answer = async (...statuses: number[]) => {
    for (const status of statuses) await respond(await begin(), status);
  };
  const used = async () => (await limiter.usage(subject))[0]!.used;
  /** Fails three times, and answers how long the key is then refused. */
  const lockOut = async () => {
    await answer(401, 401, 401);
    return (await limiter.consume(subject)).retryAfterMs;
  };
  return { clock, limiter, warnings, begin, answer, used, lockOut };
}

describe.each(useMatrixStores())('$name', (store) => {
  describe.each(COUNTING)('$algorithm', (rule) => {
    const start = (options = {}) => setUp(store, { ...GUARD, ...rule, ...options });

    test('each lockout lasts exactly its entry, starts the key from zero, and the last repeats', async () => {
      const { clock, limiter, lockOut, used } = start();
      for (const durationMs of [MINUTE, 15 * MINUTE, HOUR, HOUR]) {
        expect(await lockOut()).toBe(durationMs);
        expect(await limiter.blocked()).toMatchObject([{ retryAfterMs: durationMs }]);
        clock.nowMs += durationMs - 1;
        expect(await limiter.consume(ANN)).toMatchObject({ reason: 'blocked', retryAfterMs: 1 });
        clock.nowMs += 1;
        expect([await used(), (await limiter.peek(ANN)).allowed]).toEqual([0, true]);
      }
    });

    test('a success clears the failures and the position in the list', async () => {
      const { clock, answer, lockOut, used } = start();
      const firstMs = await lockOut();
      clock.nowMs += firstMs;
      await answer(401, 401, 200);
      expect(await used()).toBe(0);
      expect(await lockOut()).toBe(MINUTE);
    });

    test.each([
      ['fails', (pending) => respond(pending, 401), 1],
      ['hangs up', (pending) => respond(pending, undefined), 1],
      ['succeeds', (pending) => respond(pending, 200), 0],
      ['is refunded', (pending) => pending.refund(), 0],
    ])('a success leaves a pending charge alone, which then %s', async (_what, end, left) => {
      const { clock, answer, begin, used } = start();
      await answer(401);
      const pending = await begin();
      clock.nowMs += HOUR;
      await answer(200);
      expect(await used()).toBe(1);
      await end(pending);
      expect(await used()).toBe(left);
    });

    test('a success from before a reset takes nothing from a later request', async () => {
      const { limiter, begin, used } = start();
      const early = await begin();
      await limiter.reset(ANN);
      await begin();
      await respond(early, 200);
      expect(await used()).toBe(1);
    });

    test('a success never lifts a block in force', async () => {
      const { limiter, begin } = start();
      const pending = await begin();
      await limiter.block(ANN, '5m');
      await respond(pending, 200);
      expect(await limiter.consume(ANN)).toMatchObject({ reason: 'blocked', retryAfterMs: 5 * MINUTE });
    });
  });

  test.each([
    [DAY - 1, 15 * MINUTE],
    [DAY, MINUTE],
  ])('a lockout that starts %i ms after the last one ended lasts %i ms', async (gapMs, durationMs) => {
    const { clock, lockOut } = setUp(store, GUARD);
    const firstMs = await lockOut();
    clock.nowMs += firstMs + gapMs - 3 * SECOND;
    expect(await lockOut()).toBe(durationMs);
  });

  test('one duration repeats, and a success clears nothing without resetOnSuccess', async () => {
    const { clock, limiter, answer, lockOut } = setUp(store, { ...LOGIN, lockout: '2m' });
    expect(await lockOut()).toBe(2 * MINUTE);
    clock.nowMs += 2 * MINUTE;
    await answer(401, 401, 200, 401);
    expect((await limiter.consume(ANN)).retryAfterMs).toBe(2 * MINUTE);
  });

  test('with a count function that is always true, any response leads to a lockout', async () => {
    const { limiter, answer } = setUp(store, { ...LOGIN, count: () => true, lockout: '2m' });
    await answer(200, 200, 200);
    expect((await limiter.consume(ANN)).retryAfterMs).toBe(2 * MINUTE);
  });

  test('blockFor never shortens a window', async () => {
    const { lockOut } = setUp(store, { ...LOGIN, algorithm: 'sliding-log', blockFor: '1m' });
    expect(await lockOut()).toBe(DAY - 2 * SECOND);
  });

  test('pending charges fill the limit, but start no lockout', async () => {
    const { limiter, begin } = setUp(store, GUARD);
    const pending = [await begin(), await begin(), await begin()];
    expect((await limiter.consume(ANN)).reason).toBe('limit');
    await Promise.all(pending.map((decision) => respond(decision, 200)));
    expect(await limiter.consume(ANN)).toMatchObject({ allowed: true, remaining: 2 });
  });

  test('reset lifts a lockout and forgets the earlier ones', async () => {
    const { limiter, lockOut } = setUp(store, GUARD);
    await lockOut();
    await limiter.reset(ANN);
    expect(await lockOut()).toBe(MINUTE);
  });

  test("a failure that ends during an operator's block does not turn the next lockout into a whole window", async () => {
    const { clock, limiter, begin, lockOut } = setUp(store, GUARD);
    const pending = await begin();
    await limiter.block(ANN, '5m');
    await respond(pending, 401);
    clock.nowMs += 5 * MINUTE;
    expect(await lockOut()).toBe(MINUTE);
  });

  test('an error that a count function leaves out is refunded, and clears nothing', async () => {
    const { answer, used } = setUp(store, { ...GUARD, count: (status) => status === 401 });
    await answer(401, 400, 401, 500, 429);
    expect(await used()).toBe(2);
    await answer(302);
    expect(await used()).toBe(0);
  });

  test('a success on the overdraft clears the failures', async () => {
    const soft = { limit: 1, window: '1h' };
    const { answer, used } = setUp(store, { ...LOGIN, resetOnSuccess: true, soft });
    await answer(401, 401, 401, 200);
    expect(await used()).toBe(0);
  });

  describe.each([false, true])('with hashKeys: %s', (hashKeys) => {
    test.each([
      ['attr:account', ANN, 0],
      [['attr:account', 'ip'], ANN, 0],
      ['attr:account', { ip: ANN.ip }, 2],
      [['attr:account', 'ip'], { ip: ANN.ip }, 2],
      [['ip', async () => ''], ANN, 2],
      [['header:x-account', 'ip'], ANN, 2],
    ])('a success under the key %j of %j leaves %i failures', async (key, subject, left) => {
      const { answer, used } = setUp(store, { ...GUARD, key, hashKeys }, subject);
      await answer(401, 401, 200);
      expect(await used()).toBe(left);
    });
  });
});

test.each([
  [{ count: undefined, resetOnSuccess: false }, /"lockout" needs "count"/],
  [{ blockFor: '1m' }, /"lockout" cannot stand beside "blockFor"/],
  [{ lockout: [] }, /"lockout"/],
  [{ lockout: ['1m', 0] }, /lockout/],
  [{ count: 'successful' }, /"resetOnSuccess" needs count: 'failed'/],
])('%j is refused at start-up', (options, message) => {
  expect(() => setUp(memory, { ...GUARD, ...options })).toThrow(message);
});
