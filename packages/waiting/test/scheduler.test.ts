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
