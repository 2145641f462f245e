import { createLimiter, type Limiter, type LimiterOptions } from 'rate-limiter-kit';
import { useMatrixStores } from '../support/store-kinds';
import { until } from '../support/until';

const limiters: Limiter[] = [];

// A waiter looks again every second. With that timer stopped, every store call comes from a wake-up.
beforeEach(() =>
  jest.useFakeTimers({
    doNotFake: ['nextTick', 'setImmediate', 'performance', 'queueMicrotask', 'hrtime', 'Date'],
  }),
);
afterEach(async () => {
  for (const limiter of limiters.splice(0)) await limiter.close();
  jest.useRealTimers();
});

describe.each(useMatrixStores())('$name', ({ create }) => {
  function setUp(options: object) {
    const store = create(() => Date.UTC(2025, 0, 29));
    const limiter = createLimiter({ ...options, store, storeTimeout: '20s' } as LimiterOptions);
    limiters.push(limiter);
    // `rounds` counts the times that an attempt was made while none was under way.
    const calls = { attempts: 0, open: 0, rounds: 0, onAttempt: () => {} };
    const contract = store as unknown as { decide(...args: unknown[]): unknown };
    const decide = contract.decide.bind(store);
    contract.decide = (...args) => {
      if (args[1] !== 'attempt') return decide(...args);
      calls.attempts++;
      calls.onAttempt();
      if (calls.open++ === 0) calls.rounds++;
      const answers = decide(...args);
      void Promise.resolve(answers).then(() => calls.open--);
      return answers;
    };
    const admitted: unknown[] = [];
    const join = (label: unknown, key: string, waitOptions = {}) =>
      limiter.wait(key, waitOptions).then(
        () => admitted.push(label),
        () => undefined,
      );
    const quiet = async () => {
      for (let before = -1; before !== calls.attempts;) {
        before = calls.attempts;
        await limiter.peek('idle');
        await new Promise(setImmediate);
        await until(() => calls.open === 0);
      }
    };
    const used = async (key: string) => {
      const { limit, remaining } = await limiter.peek(key, { cost: 0 });
      return limit - remaining;
    };
    return { limiter, calls, admitted, join, quiet, used };
  }

  const slots = { algorithm: 'concurrency', limit: 1, window: '1h' };
  const range = (length: number) => Array.from({ length }, (_, i) => i);

  test('a release wakes the waiter of its own key, and none of 1,000 others', async () => {
    const { limiter, calls, admitted, join, quiet } = setUp(slots);
    const held = await Promise.all(range(1001).map((i) => limiter.consume(`k${i}`)));
    for (const i of range(1001)) void join(i, `k${i}`);
    await quiet();
    calls.attempts = 0;
    await held[500]!.release();
    await quiet();
    expect([admitted, calls.attempts]).toEqual([[500], 1]);
  });

  test('a release under a global rule wakes only as many as it has room for', async () => {
    const { limiter, calls, admitted, join, quiet } = setUp({
      rules: [
        { ...slots, name: 'site', key: 'global', limit: 6, cost: 1 },
        { name: 'each', limit: 10, window: '1h' },
      ],
    });
    const [one, five] = [await limiter.consume('a'), await limiter.consume('a', { cost: 5 })];
    for (const i of range(1000)) void join(i, `k${i}`);
    await quiet();
    calls.attempts = 0;
    await one.release();
    await quiet();
    // The second asks to learn how long the line must sleep.
    expect([admitted, calls.attempts]).toEqual([[0], 2]);
    await five.release();
    await quiet();
    expect(admitted).toEqual(range(6));
    expect(calls.attempts).toBeLessThan(15);
  });

  test('a charge or a block wakes nobody, and a reset or new rules do', async () => {
    const { limiter, calls, admitted, join, quiet } = setUp({ limit: 1, window: '1h' });
    const [first] = [await limiter.consume('a'), await limiter.consume('b')];
    for (const key of 'ab') void join(key, key);
    await quiet();
    await first.settle(2);
    await limiter.block('a', '1h');
    await quiet();
    expect(calls.attempts).toBe(2);
    await limiter.reset('a');
    await quiet();
    expect(admitted).toEqual(['a']);
    limiter.update([{ limit: 2, window: '1h' }]);
    await quiet();
    expect(admitted).toEqual(['a', 'b']);
  });

  test('a release that comes while the refusal is on its way is not missed', async () => {
    const { limiter, calls, admitted, join, quiet } = setUp(slots);
    const held = await limiter.consume('a');
    calls.onAttempt = () => queueMicrotask(() => void held.release());
    void join('waiter', 'a');
    await quiet();
    expect(admitted).toEqual(['waiter']);
  });

  test.each(['sliding-window', 'token-bucket', 'concurrency'])(
    '500 %s waits that fit take two rounds, in order',
    async (algorithm) => {
      const { calls, admitted, join, used } = setUp({ algorithm, limit: 5000, window: '1h' });
      await Promise.all(range(500).map((i) => join(i, 'a', { cost: 1 + (i % 2) })));
      expect([admitted, calls.rounds, await used('a')]).toEqual([range(500), 2, 750]);
    },
  );

  test.each([
    ['far under the limit ask together', { queue: 5000 }, 2],
    ['near the capacity ask again at each drop in cost', { queue: 30 }, 7],
    ['near maxWait ask again at each drop in cost', { queue: 5000, maxWait: 30 }, 6],
  ])('leaky-bucket waits of mixed costs %s', async (_, fields, rounds) => {
    const { calls, join, quiet } = setUp({
      algorithm: 'leaky-bucket',
      limit: 1000,
      window: '1s',
      ...fields,
    });
    for (const i of range(20)) void join(i, 'a', { cost: 1 + (i % 2) });
    await quiet();
    expect([calls.rounds, calls.attempts]).toEqual([rounds, 20]);
  });

  test('only those that fit ask together', async () => {
    const { calls, admitted, join, quiet, used } = setUp({ limit: 10, window: '1h' });
    [1, 4, 4, 3, 1].forEach((cost, i) => void join(i, 'a', { cost }));
    await quiet();
    expect([admitted, calls.attempts, await used('a')]).toEqual([[0, 1, 2], 4, 9]);
  });

  test('when somebody else takes the room, a small cost behind a large one is refunded and waits on', async () => {
    const { limiter, admitted, join, quiet, used } = setUp({ limit: 10, window: '1h' });
    const costs: number[] = [];
    limiter.on('decision', ({ results }) => {
      if (costs.push(results[0]!.cost) === 1) void limiter.consume('a', { cost: 5 });
    });
    [1, 7, 2].forEach((cost) => void join(cost, 'a', { cost }));
    await quiet();
    expect([admitted, await used('a')]).toEqual([[1], 6]);
    await limiter.reset('a');
    await quiet();
    expect([admitted, costs, await used('a')]).toEqual([[1, 7, 2], [1, 5, 7, 2], 9]);
  });

  test('a waiter that aborts while the store is asked is refunded', async () => {
    const { calls, admitted, join, used } = setUp({ limit: 10, window: '1h' });
    const controller = new AbortController();
    calls.onAttempt = () => void (calls.attempts === 3 && controller.abort());
    await Promise.all(range(4).map((i) => join(i, 'a', i === 1 ? { signal: controller.signal } : {})));
    expect([admitted, await used('a')]).toEqual([[0, 2, 3], 3]);
  });

  test.each([
    ['a promise', Promise.resolve(5)],
    ['a thenable', { then: () => undefined }],
    ['a Map', new Map([['default', 5]])],
    ['a Set', new Set([5])],
    ['an array', [5]],
    ['an empty array', []],
    ['a date', new Date()],
    ['a boxed number', Object(5)],
  ])('%s is no cost and no options, and leaves the settlement open', async (_, value) => {
    const { limiter, used } = setUp({ limit: 10, window: '1h' });
    const decision = await limiter.consume('a');
    const calls = [
      ...(['consume', 'peek', 'wait'] as const).flatMap((call) => [
        limiter[call]('a', { cost: value }),
        limiter[call]('a', value),
      ]),
      limiter.reset('a', value),
      limiter.block('a', '1h', value),
      decision.settle(value),
    ];
    await Promise.all(calls.map((call) => expect(call).rejects.toMatchObject({ code: 'INVALID_ARGUMENT' })));
    expect(await used('a')).toBe(1);
    await decision.settle(Object.assign(Object.create(null), { default: 4 }));
    expect(await used('a')).toBe(4);
  });

  test('update() after close() throws, and leaves the names free', async () => {
    const options = { limit: 1, window: '1h', store: create(Date.now) };
    const closed = createLimiter(options);
    await closed.close();
    expect(() => closed.update([{ limit: 2, window: '1h' }])).toThrow(
      expect.objectContaining({ code: 'LIMITER_CLOSED' }),
    );
    limiters.push(createLimiter(options));
  });
});
