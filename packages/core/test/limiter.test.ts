import type { Decision } from 'rate-limiter-kit';
import { clockedLimiter, closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);

const rule = { limit: 10, window: '1m' };
const ip = '192.0.2.1';

const remainingByRule = ({ results }: Decision) =>
  Object.fromEntries(results.map((result) => [result.rule, result.remaining]));

test('a decision describes the rule and its result', async () => {
  const { limiter } = clockedLimiter(rule);
  const fields = { allowed: true, rule: 'default', limit: 10, remaining: 9, resetAfterMs: 60_000 };
  expect(await limiter.consume('client')).toMatchObject({
    ...fields,
    retryAfterMs: 0,
    delayMs: 0,
    results: [{ ...fields, key: expect.any(String) }],
  });
});

test('a decision does not change when later ones are made', () => {
  const { limiter } = clockedLimiter(rule);
  const first = limiter.consumeSync('client');
  limiter.consumeSync('client', { cost: 9 });
  limiter.consumeSync('client');
  expect(first).toMatchObject({ allowed: true, remaining: 9, results: [{ allowed: true, remaining: 9 }] });
});

test('limiters without a store do not share counts', () => {
  expect([1, 2].map(() => openLimiter(rule).consumeSync('client').remaining)).toEqual([9, 9]);
});

describe('consumeSync', () => {
  test('shares its counter with consume', async () => {
    const { limiter } = clockedLimiter(rule);
    await limiter.consume('client', { cost: 9 });
    expect(limiter.consumeSync('client')).toMatchObject({ allowed: true, remaining: 0 });
    expect((await limiter.consume('client')).allowed).toBe(false);
  });

  test('throws on an async callback, and charges nothing later', async () => {
    const { limiter } = clockedLimiter({ ...rule, key: () => Promise.resolve('client') });
    expect(thrownBy(() => limiter.consumeSync({ ip })).message).toMatch(/consume/);
    await new Promise(setImmediate);
    expect((await limiter.consume({ ip })).remaining).toBe(9);
  });
});

describe('cost', () => {
  const requests = { ...rule, name: 'requests' };
  const tokens = { name: 'tokens', limit: 5000, window: '1m', cost: 100 };

  test.each([
    [undefined, { requests: 9, tokens: 4900 }],
    [1500, { requests: 9, tokens: 3500 }],
    [0, { requests: 9, tokens: 5000 }],
    [{ requests: 2 }, { requests: 8, tokens: 4900 }],
    [
      { requests: 0, tokens: 7 },
      { requests: 10, tokens: 4993 },
    ],
  ])('%j, where one rule of two declares a cost, leaves %j', (cost, expected) => {
    const { limiter } = clockedLimiter({ rules: [requests, tokens] });
    expect(remainingByRule(limiter.consumeSync('client', { cost }))).toEqual(expected);
  });

  test('one number is an error when none of several rules declares a cost', async () => {
    const { limiter } = clockedLimiter({ rules: [requests, { ...rule, name: 'other' }] });
    await expect(limiter.consume('client', { cost: 2 })).rejects.toThrow(/cost/);
  });

  test('a misspelt rule name is an error that offers the right one', async () => {
    const { limiter } = clockedLimiter({ rules: [requests, tokens] });
    await expect(limiter.consume('client', { cost: { tokns: 2 } })).rejects.toThrow(/tokens/);
    await expect(limiter.reset('client', { rule: 'tokns' })).rejects.toThrow(/tokens/);
  });

  test.each([-1, 1.5, NaN, Infinity, 'many'])(
    '%s is an error, given or computed, and charges nothing',
    async (cost) => {
      const { limiter } = clockedLimiter({ ...rule, cost: () => cost });
      await expect(limiter.consume({ ip }, { cost: cost as never })).rejects.toThrow(/cost/);
      await expect(limiter.consume({ ip }, { cost: { default: cost as never } })).rejects.toThrow(/cost/);
      await expect(limiter.consume({ ip })).rejects.toThrow(/cost/);
      expect((await limiter.consume({ ip }, { cost: 1 })).remaining).toBe(9);
    },
  );
});

describe.each([
  ['plain', <T>(value: T) => value],
  ['async', <T>(value: T) => Promise.resolve(value)],
])('%s callbacks', (_, give) => {
  type Attrs = Record<string, unknown>;

  test('limit, window, cost and key get the request and the attributes; attrs runs once', async () => {
    const request = { ip, path: '/search' };
    const attributes = { user: 'alice' };
    const attrs = jest.fn(() => give(attributes));
    const callback = (value: unknown) => jest.fn(() => give(value));
    const callbacks = { limit: callback(20), window: callback('5s'), cost: callback(3), key: callback('k') };
    const { limiter } = clockedLimiter({ ...callbacks, attrs });

    expect(await limiter.consume(request)).toMatchObject({ limit: 20, remaining: 17, resetAfterMs: 5000 });
    expect(attrs).toHaveBeenCalledTimes(1);
    for (const each of Object.values(callbacks)) expect(each.mock.calls).toEqual([[request, attributes]]);
  });

  test('a skipped request has a decision with no rule, and is not counted', async () => {
    const { limiter } = clockedLimiter({
      ...rule,
      skip: ({ path }: { path: string }) => give(path === '/health'),
    });
    expect(await limiter.consume({ ip, path: '/health' })).toMatchObject({
      allowed: true,
      rule: null,
      results: [],
    });
    expect((await limiter.consume({ ip, path: '/' })).remaining).toBe(9);
  });

  test.each(['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'])(
    'a %s whose limit changes keeps what was used',
    async (algorithm) => {
      const { limiter } = clockedLimiter({
        algorithm,
        window: '1m',
        limit: (_: unknown, attrs: Attrs) => give(attrs.quota),
      });
      await limiter.consume({ ip, attrs: { quota: 10 } }, { cost: 8 });
      expect(await limiter.consume({ ip, attrs: { quota: 5 } })).toMatchObject({
        allowed: false,
        remaining: 0,
      });
      expect(await limiter.consume({ ip, attrs: { quota: 100 } })).toMatchObject({
        allowed: true,
        remaining: 91,
      });
    },
  );

  test.each([
    ['limit', undefined],
    ['limit', -1],
    ['window', 0],
    ['window', 'soon'],
  ])('a %s of %s is an error that names the field', async (field, value) => {
    const { limiter } = clockedLimiter({ ...rule, [field]: () => give(value) });
    await expect(limiter.consume({ ip })).rejects.toThrow(field);
  });
});

test('a callback that throws rejects consume, and no rule is charged', async () => {
  const failure = new Error('no session');
  const key = () => {
    throw failure;
  };
  const { limiter } = clockedLimiter({
    rules: [
      { ...rule, name: 'a' },
      { ...rule, name: 'b', key },
    ],
  });
  await expect(limiter.consume({ ip })).rejects.toBe(failure);
  expect(remainingByRule(await limiter.consume(ip))).toEqual({ a: 9, b: 9 });
});

describe('events', () => {
  test('decision tells of admissions and refusals, not peeks, until unsubscribed', async () => {
    const { limiter } = clockedLimiter({ limit: 1, window: '1m' });
    const seen: boolean[] = [];
    const unsubscribe = limiter.on('decision', ({ allowed }) => seen.push(allowed));
    await limiter.peek('client');
    await limiter.consume('client');
    limiter.consumeSync('client');
    unsubscribe();
    limiter.consumeSync('client');
    expect(seen).toEqual([true, false]);
  });

  test('a listener that unsubscribes itself does not hide the event from the next', () => {
    const { limiter } = clockedLimiter(rule);
    const next = jest.fn();
    const unsubscribe = limiter.on('decision', () => unsubscribe());
    limiter.on('decision', next);
    limiter.consumeSync('client');
    expect(next).toHaveBeenCalledTimes(1);
  });

  test('a listener that throws does not fail the request', () => {
    const { limiter } = clockedLimiter(rule);
    const warning = jest.fn();
    limiter.on('warning', warning);
    limiter.on('decision', () => {
      throw new Error('broken listener');
    });
    expect(limiter.consumeSync('client').allowed).toBe(true);
    expect(warning).toHaveBeenCalledTimes(1);
  });

  test('a misspelt event is an error that offers the right name', () => {
    const { limiter } = clockedLimiter(rule);
    expect(() => limiter.on('decison' as never, () => {})).toThrow(/decision/);
  });
});

test('a closed limiter takes no waiters, still answers during a shutdown, and may be closed again', async () => {
  const { limiter } = clockedLimiter(rule);
  await limiter.close();
  await limiter.close();
  expect(await limiter.consume('client')).toMatchObject({ allowed: true, remaining: 9 });
  await expect(limiter.wait('client')).rejects.toThrow(/closed/);
});
