import { createLimiter, type Limiter, memoryStore } from 'rate-limiter-kit';

let limiter: Limiter;
afterEach(async () => {
  await limiter.close();
  jest.useRealTimers();
});

/** A global rule of 10 a second, beside one for each key. */
function setUp() {
  jest.useFakeTimers({ now: 0 });
  const store = memoryStore();
  const decide = jest.spyOn(store as unknown as { decide(): unknown }, 'decide');
  const all = {
    name: 'all',
    key: 'global',
    algorithm: 'token-bucket',
    limit: 10,
    window: '1s',
    cost: 1,
  } as const;
  limiter = createLimiter({ store, rules: [all, { name: 'each', limit: 100, window: '1m' }] });
  const admitted: string[] = [];
  const join = (key: string, cost = 1) =>
    void limiter.wait(key, { cost }).then(() => admitted.push(key), String);
  return { decide, admitted, join };
}

test('of many keys that wait for one global rule, only the front asks the store, and they go in order', async () => {
  const { decide, admitted, join } = setUp();
  const keys = Array.from({ length: 2000 }, (_, i) => `key ${i}`);
  for (const key of keys) join(key);
  await jest.advanceTimersByTimeAsync(0);
  decide.mockClear();
  await jest.advanceTimersByTimeAsync(3000);
  expect(admitted).toEqual(keys.slice(0, 40));
  expect(decide.mock.calls.length).toBeLessThanOrEqual(60);
});

test('keys take turns under a global rule, however many calls each has made', async () => {
  const { admitted, join } = setUp();
  await limiter.consume('other', { cost: 10 });
  for (const key of 'aaaaaabbcc') join(key);
  await jest.advanceTimersByTimeAsync(600);
  expect(admitted.join('')).toBe('abcabc');
});

test('a small cost does not wait for a larger one of another key', async () => {
  const { admitted, join } = setUp();
  await limiter.consume('other', { cost: 10 });
  join('large', 10);
  join('small');
  await jest.advanceTimersByTimeAsync(100);
  expect(admitted).toEqual(['small']);
  await jest.advanceTimersByTimeAsync(1000);
  expect(admitted).toEqual(['small', 'large']);
});

test('a turn in a leaky bucket comes with its timer, also where fake timers leave `performance` real', async () => {
  jest.useFakeTimers({ doNotFake: ['performance'] });
  limiter = createLimiter({ algorithm: 'leaky-bucket', limit: 1, window: '1m', queue: 5 });
  let started = 0;
  for (let i = 0; i < 3; i++) void limiter.wait('jobs').then(() => started++);
  await jest.advanceTimersByTimeAsync(119_999);
  expect(started).toBe(2);
  await jest.advanceTimersByTimeAsync(1);
  expect(started).toBe(3);
});

test('a client with a higher limit does not wait behind one with a lower limit on the same counter', async () => {
  jest.useFakeTimers({ now: 0 });
  const limit = (_subject, { plan }) => (plan === 'pro' ? 10 : 1);
  const all = { name: 'all', key: 'global', algorithm: 'sliding-log', limit, window: '10s' } as const;
  limiter = createLimiter({ rules: [all, { name: 'each', key: 'attr:plan', limit: 100, window: '1m' }] });
  for (let i = 0; i < 10; i++, await jest.advanceTimersByTimeAsync(500))
    await limiter.consume({ attrs: { plan: 'pro' } });
  const admitted: string[] = [];
  for (const plan of ['free', 'pro'])
    void limiter.wait({ attrs: { plan } }).then(() => admitted.push(plan), String);
  await jest.advanceTimersByTimeAsync(5000);
  expect(admitted).toEqual(['pro']);
});

test('after new rules, no queue rejects a call for what it learnt under the old ones', async () => {
  jest.useFakeTimers({ now: 0 });
  const rules = (limit: number) => [
    { name: 'all', key: 'global' as const, limit, window: '1h' as const },
    { name: 'each', limit: 100, window: '1h' as const },
  ];
  limiter = createLimiter({ rules: rules(1) });
  for (const key of 'abcdefg') void limiter.wait(key);
  await jest.advanceTimersByTimeAsync(0);
  limiter.update(rules(100));
  await expect(limiter.wait('g', { maxWait: '5s' })).resolves.toMatchObject({ allowed: true });
});

test('requests of several clients get a shared slot in the order of their arrival', async () => {
  const slots = { algorithm: 'concurrency', window: '1m', maxWait: '1m' } as const;
  limiter = createLimiter({
    rules: [
      { ...slots, name: 'all', key: 'global', limit: 2 },
      { ...slots, name: 'each', limit: 10 },
    ],
  });
  const running = [await limiter.consume('x'), await limiter.consume('y')];
  const order: number[] = [];
  const served = [...'aabcabbcca'].map(async (key, i) => {
    const decision = await limiter.consume(key);
    order.push(i);
    await decision.release();
  });
  await Promise.all([...running.map((decision) => decision.release()), ...served]);
  expect(order).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
});
