import { AsyncLocalStorage } from 'node:async_hooks';
import { createLimiter, type Limiter, memoryStore } from 'rate-limiter-kit';

let limiter: Limiter;
let started: string[];
beforeEach(() => {
  jest.useFakeTimers({ now: 0 });
  started = [];
});
afterEach(async () => {
  await limiter.close();
  jest.useRealTimers();
});

const PRIORITY = { h: 'high', n: 'normal', l: 'low' } as const;
const pass = (ms: number) => jest.advanceTimersByTimeAsync(ms);
const sleep = (ms: number) => new Promise((resolve) => setTimeout(resolve, ms));
const each = { name: 'each', limit: 1000, window: '1m' } as const;
const all = { name: 'all', key: 'global', window: '1s', cost: 1 } as const;

/** A job of 10 ms, whose name starts with its priority's letter. */
function submit(name: string, subject: string, options = {}) {
  const job = () => (started.push(name), sleep(10));
  return limiter.run(subject, job, { priority: PRIORITY[name[0]!], ...options }).catch((error) => error);
}

describe.each([
  ['one subject', () => 'a'],
  ['a subject each', (name: string) => name],
  ['subjects with jobs of several priorities', (name: string) => name[1]!],
])('with %s', (_, subjectOf) => {
  test.each([
    { algorithm: 'concurrency', limit: 1 },
    { algorithm: 'concurrency', limit: 4 },
    { algorithm: 'token-bucket', limit: 4 },
    { algorithm: 'fixed-window', limit: 4 },
    { algorithm: 'fixed-window', limit: 20 },
  ] as const)('$algorithm of $limit starts jobs by priority, and then in order', async (rule) => {
    limiter = createLimiter({ rules: [{ ...all, ...rule }, each] });
    const taken = await limiter.consume('other', { cost: rule.limit });
    for (const name of 'l1 n1 l2 h1 n2 h2 l3 h3 n3'.split(' ')) {
      void submit(name, subjectOf(name));
      await pass(1);
    }
    await taken.release();
    await pass(3000);
    expect(started.join(' ')).toBe('h1 h2 h3 n1 n2 n3 l1 l2 l3');
  });
});

test('small jobs of a lower priority do not starve a large one, and their maxWait holds', async () => {
  limiter = createLimiter({ rules: [{ ...all, algorithm: 'token-bucket', limit: 10 }, each] });
  await limiter.consume('other', { cost: 10 });
  void submit('h', 'a', { cost: 10 });
  await pass(500);
  void submit('l1', 'b');
  const impatient = submit('l2', 'b', { maxWait: 200 });
  await pass(200);
  expect(await impatient).toMatchObject({ code: 'WAIT_TOO_LONG', retryAfterMs: 1000 });
  expect(await submit('l3', 'c', { cost: 11 })).toMatchObject({ code: 'NEVER_ADMITTED' });
  await pass(400);
  expect(started).toEqual(['h', 'l1']);
});

test('a lower priority goes on as soon as the higher one aborts', async () => {
  limiter = createLimiter({ rules: [{ ...all, algorithm: 'sliding-log', limit: 10, window: '1h' }, each] });
  await limiter.consume('other');
  const abort = new AbortController();
  const high = submit('h', 'a', { cost: 10, signal: abort.signal });
  await pass(1);
  void submit('l', 'b');
  await pass(1);
  expect(started).toEqual([]);
  abort.abort('enough');
  await pass(0);
  expect([await high, started]).toEqual(['enough', ['l']]);
});

test('a high priority at its own limit holds up no other subject', async () => {
  limiter = createLimiter({
    rules: [
      { ...all, limit: 10 },
      { ...each, limit: 1 },
    ],
  });
  for (const name of ['h1', 'h2']) void submit(name, 'a');
  await pass(1);
  void submit('l', 'b');
  await pass(1);
  expect(started).toEqual(['h1', 'l']);
});

test('a high priority that fits passes a sleeping queue at once, whatever that was told', async () => {
  limiter = createLimiter({ algorithm: 'sliding-log', limit: 10, window: '1h' });
  await limiter.consume('a');
  void submit('l', 'a', { cost: 10 });
  await pass(1);
  void submit('h', 'a', { maxWait: 0 });
  await pass(0);
  expect(started).toEqual(['h']);
});

test('an admission takes a few store calls, however many wait', async () => {
  const store = memoryStore();
  const decide = jest.spyOn(store as unknown as { decide(): unknown }, 'decide');
  limiter = createLimiter({ store, rules: [{ ...all, algorithm: 'token-bucket', limit: 10 }, each] });
  await limiter.consume('other', { cost: 10 });
  for (let i = 0; i < 1500; i++) void submit('lnh'[i % 3]!, `key ${i}`);
  await pass(0);
  decide.mockClear();
  await pass(3000);
  expect(started.join('')).toBe('h'.repeat(30));
  expect(decide.mock.calls.length).toBeLessThanOrEqual(60);
});

describe('run', () => {
  const oneSlot = { algorithm: 'concurrency', limit: 1, window: '1s' } as const;

  test("keeps each caller's async context, and passes on the decision and the result", async () => {
    limiter = createLimiter(oneSlot);
    const storage = new AsyncLocalStorage();
    const job = ({ allowed }) => [storage.getStore(), allowed];
    const results = Promise.all([1, 2, 3].map((id) => storage.run(id, () => limiter.run('a', job))));
    await pass(0);
    expect(await results).toEqual([1, 2, 3].map((id) => [id, true]));
  });

  test('keeps the slot through a turn and a job that both outlast its lease, and leaves no timer', async () => {
    const pace = {
      name: 'pace',
      key: 'global',
      algorithm: 'leaky-bucket',
      limit: 1,
      window: '5s',
      queue: 5,
    } as const;
    limiter = createLimiter({ rules: [{ name: 'slots', ...oneSlot }, pace] });
    await limiter.consume('other');
    const timers = jest.getTimerCount();
    void limiter.run('a', () => sleep(5000));
    for (const used of [1, 1, 0]) {
      await pass(4000);
      expect((await limiter.usage('a'))[0]).toMatchObject({ rule: 'slots', used });
    }
    expect(jest.getTimerCount()).toBe(timers);
  });

  test.each([
    [Promise.resolve(), {}, 'A job must be a function'],
    [String, { priority: 5 }, `"priority" must be 'high', 'normal' or 'low'; got 5.`],
    [String, { signal: new AbortController() }, '"signal" must be an AbortSignal'],
    [String, { weight: 2 }, 'The options here are'],
    [String, { cost: 1.5 }, 'A cost'],
    [String, { maxWait: 'soon' }, '"maxWait"'],
  ])('refuses bad input, and charges nothing (%#)', async (job, options, message) => {
    limiter = createLimiter(each);
    await expect(limiter.run('a', job as never, options as never)).rejects.toMatchObject({
      code: 'INVALID_ARGUMENT',
      message: expect.stringContaining(message),
    });
    expect((await limiter.usage('a'))[0]!.used).toBe(0);
  });
});
