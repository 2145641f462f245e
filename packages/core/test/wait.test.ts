import { getEventListeners } from 'node:events';
import { memoryStore } from 'rate-limiter-kit';
import { closeLimiters, openLimiter, START_MS } from './limiters';

beforeEach(() => jest.useFakeTimers({ now: START_MS }));

afterEach(async () => {
  await closeLimiters();
  jest.useRealTimers();
});

/** `log` tells who was let through or turned away, in order, and at which millisecond. */
function waitingRoom(options: object) {
  const limiter = openLimiter(options);
  const log: string[] = [];
  const errors: unknown[] = [];
  const join = (label: string, waitOptions: { cost?: number; signal?: AbortSignal } = {}, key = 'jobs') => {
    limiter.wait(key, waitOptions).then(
      ({ allowed }) => log.push(`${label} ${allowed ? 'admitted' : 'refused'} ${Date.now() - START_MS}`),
      (error: unknown) => {
        errors.push(error);
        log.push(`${label} rejected ${Date.now() - START_MS}`);
      },
    );
  };
  return { limiter, log, errors, join };
}

test('admits first come, first served, as soon as there is room', async () => {
  const { log, join } = waitingRoom({ limit: 2, window: '1s' });
  for (const label of 'abcde') join(label);
  await jest.advanceTimersByTimeAsync(5000);
  expect(log).toEqual([
    'a admitted 0',
    'b admitted 0',
    'c admitted 1000',
    'd admitted 1000',
    'e admitted 2000',
  ]);
});

test('a small cost does not overtake a large one', async () => {
  const { log, join } = waitingRoom({ algorithm: 'token-bucket', limit: 10, window: '1s' });
  join('first', { cost: 10 });
  join('large', { cost: 8 });
  await jest.advanceTimersByTimeAsync(300);
  join('small', { cost: 1 });
  await jest.advanceTimersByTimeAsync(5000);
  expect(log).toEqual(['first admitted 0', 'large admitted 800', 'small admitted 900']);
});

test('one key does not hold up another', async () => {
  const { log, join } = waitingRoom({ limit: 1, window: '1s' });
  join('a');
  join('b');
  join('other', {}, 'other key');
  await jest.advanceTimersByTimeAsync(0);
  expect(log.sort()).toEqual(['a admitted 0', 'other admitted 0']);
});

test('waits on when consume takes the room first', async () => {
  const { limiter, log, join } = waitingRoom({ algorithm: 'token-bucket', limit: 2, window: '1s' });
  limiter.consumeSync('jobs', { cost: 2 });
  join('a', { cost: 2 });
  await jest.advanceTimersByTimeAsync(500);
  limiter.consumeSync('jobs');
  await jest.advanceTimersByTimeAsync(5000);
  expect(log).toEqual(['a admitted 1500']);
});

test('a wait longer than the longest timer ends on time', async () => {
  const windowMs = 30 * 86_400_000;
  const { limiter, log, join } = waitingRoom({ limit: 1, window: windowMs, store: memoryStore() });
  let decisions = 0;
  limiter.on('decision', () => (decisions += 1));
  join('a');
  join('b');
  await jest.advanceTimersByTimeAsync(1000);
  // An overflowing setTimeout fires after 1 ms, which would show as a thousand attempts.
  expect(decisions).toBeLessThan(5);
  expect(log).toEqual(['a admitted 0']);
});

test('a long queue drains in order, a window at a time', async () => {
  const { log, join } = waitingRoom({ limit: 2500, window: '1s' });
  for (let i = 0; i < 10_000; i++) join(`${i}`);
  await jest.advanceTimersByTimeAsync(3000);
  expect(log).toEqual(
    Array.from({ length: 10_000 }, (_, i) => `${i} admitted ${Math.floor(i / 2500) * 1000}`),
  );
});

describe('a cost that can never fit', () => {
  test('rejects at once, and lets the next through', async () => {
    const { log, errors, join } = waitingRoom({ limit: 2, window: '1s' });
    join('huge', { cost: 3 });
    join('next');
    await jest.advanceTimersByTimeAsync(0);
    expect(log).toEqual(['huge rejected 0', 'next admitted 0']);
    expect(errors).toMatchObject([{ code: expect.any(String) }]);
  });

  test('includes any cost at limit 0', async () => {
    await expect(openLimiter({ limit: 0, window: '1s' }).wait('jobs')).rejects.toHaveProperty('code');
  });
});

describe('abort', () => {
  test('a signal that is already aborted charges nothing', async () => {
    const limiter = openLimiter({ limit: 1, window: '1s' });
    const reason = new Error('changed my mind');
    await expect(limiter.wait('jobs', { signal: AbortSignal.abort(reason) })).rejects.toBe(reason);
    expect(limiter.consumeSync('jobs').allowed).toBe(true);
  });

  test.each([
    ['b', ['a admitted 0', 'b rejected 400', 'c admitted 1000', 'd admitted 2000']],
    ['c', ['a admitted 0', 'c rejected 400', 'b admitted 1000', 'd admitted 2000']],
    ['d', ['a admitted 0', 'd rejected 400', 'b admitted 1000', 'c admitted 2000']],
  ])('%s leaves the line at once, and the rest move up', async (leaver, expected) => {
    const { log, errors, join } = waitingRoom({ limit: 1, window: '1s' });
    const controller = new AbortController();
    for (const label of 'abcd') join(label, label === leaver ? { signal: controller.signal } : {});
    await jest.advanceTimersByTimeAsync(400);
    controller.abort();
    await jest.advanceTimersByTimeAsync(5000);
    expect(log).toEqual(expected);
    expect(errors).toEqual([controller.signal.reason]);
  });

  test('a long-lived signal collects no listeners', async () => {
    const { log, join } = waitingRoom({ limit: 1, window: '1s' });
    const { signal } = new AbortController();
    for (const label of 'abc') join(label, { signal });
    await jest.advanceTimersByTimeAsync(5000);
    expect(log).toHaveLength(3);
    expect(getEventListeners(signal, 'abort')).toEqual([]);
  });
});

describe('leaky bucket', () => {
  const rule = { algorithm: 'leaky-bucket', limit: 4, window: '1s' };

  test.each([0, 1, 10])('releases evenly and in order with a queue of %d', async (queue) => {
    const { log, join } = waitingRoom({ ...rule, queue });
    for (const label of 'abcde') join(label);
    await jest.advanceTimersByTimeAsync(5000);
    expect(log).toEqual([...'abcde'].map((label, index) => `${label} admitted ${index * 250}`));
  });

  test('an abort during the hold does not give the slot back', async () => {
    const { log, join } = waitingRoom(rule);
    const controller = new AbortController();
    join('a');
    join('b', { signal: controller.signal });
    await jest.advanceTimersByTimeAsync(100);
    controller.abort();
    join('c');
    await jest.advanceTimersByTimeAsync(5000);
    expect(log).toEqual(['a admitted 0', 'b rejected 100', 'c admitted 500']);
  });
});

test('close rejects those still waiting and leaves no timer', async () => {
  const { limiter, log, join } = waitingRoom({ limit: 1, window: '1h' });
  for (const label of 'abc') join(label);
  await jest.advanceTimersByTimeAsync(10);
  await limiter.close();
  await jest.advanceTimersByTimeAsync(0);
  expect(log.sort()).toEqual(['a admitted 0', 'b rejected 10', 'c rejected 10']);
  expect(jest.getTimerCount()).toBe(0);
});

test('a leaky bucket keeps its pace and its bound after the process has stalled', async () => {
  const { limiter, log, join } = waitingRoom({
    algorithm: 'leaky-bucket',
    limit: 10,
    window: '1s',
    queue: 40,
  });
  for (let i = 0; i <= 40; i++) join('job');
  await jest.advanceTimersByTimeAsync(0);
  // The timers all fire before anything that awaits them can run.
  jest.advanceTimersByTime(1500);
  await new Promise<void>(jest.requireActual('node:timers').setImmediate);
  // All but one are still waiting, so the queue has room for one more, and not for fifteen.
  expect(await limiter.peek('jobs')).toMatchObject({ allowed: true, delayMs: 4000 });
  join('job');
  await jest.advanceTimersByTimeAsync(4000);
  expect(log.slice(1)).toEqual(Array.from({ length: 41 }, (_, i) => `job admitted ${1500 + i * 100}`));
});
