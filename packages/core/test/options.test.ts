import { memoryStore } from 'rate-limiter-kit';
import { clockedLimiter, closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);

const rule = { limit: 10, window: '1m' };
const DAY_MS = 86_400_000;

const errorFrom = (options: object) => thrownBy(() => openLimiter(options));

describe('accepted values', () => {
  test.each([
    [1, 1],
    ['2500', 2500],
    ['500ms', 500],
    ['1s', 1000],
    ['1.5s', 1500],
    ['1.1h', 3_960_000],
    ['15 minutes', 900_000],
    ['30d', 30 * DAY_MS],
    ['400d', 400 * DAY_MS],
  ])('a window of %j lasts %d ms', (window, windowMs) => {
    expect(clockedLimiter({ limit: 1, window }).limiter.consumeSync('client').resetAfterMs).toBe(windowMs);
  });

  test('whole numbers may be digit strings', () => {
    const options = { algorithm: 'token-bucket', limit: '10', burst: '50', cost: '5', window: '1s' };
    const { limiter } = clockedLimiter(options);
    expect(limiter.consumeSync('client')).toMatchObject({ limit: 50, remaining: 45, resetAfterMs: 500 });
  });

  test('the only rule of a list needs no name', () => {
    expect(openLimiter({ rules: [rule] }).consumeSync('client').rule).toBe('default');
  });
});

describe('an unknown option', () => {
  test.each([
    ['windowMs', 'window'],
    ['limt', 'limit'],
    ['algoritm', 'algorithm'],
    ['keyGenerator', 'key'],
    ['max', 'limit'],
    ['stor', 'store'],
  ])('%s points to %s', (option, nearest) => {
    const error = errorFrom({ ...rule, [option]: 1 });
    expect(error).toMatchObject({ code: 'UNKNOWN_OPTION', option });
    expect(error.message).toMatch(new RegExp(`\\b${nearest}\\b`));
  });

  test('is reported ahead of the missing option it stands for', () => {
    expect(errorFrom({ limit: 10, windowMs: 1000 })).toMatchObject({
      code: 'UNKNOWN_OPTION',
      option: 'windowMs',
    });
  });

  test('is found inside a list of rules', () => {
    const error = errorFrom({
      rules: [
        { ...rule, name: 'a' },
        { ...rule, name: 'b', cots: 2 },
      ],
    });
    expect(error).toMatchObject({ code: 'UNKNOWN_OPTION', option: expect.stringContaining('cots') });
    expect(error.message).toMatch(/\bcost\b/);
  });

  test('of the memory store points to the nearest name', () => {
    const error = thrownBy(() => memoryStore({ maxkeys: 5 } as never));
    expect(error).toMatchObject({ code: 'UNKNOWN_OPTION', option: 'maxkeys' });
    expect(error.message).toContain('maxKeys');
  });
});

describe('a wrong value', () => {
  const wrongValues: Record<string, unknown[]> = {
    limit: [undefined, null, -1, 1.5, NaN, -Infinity, 1e12 + 1, '', '10 requests', true],
    window: [undefined, null, 0, -1, 0.5, NaN, 400 * DAY_MS + 1, '401d', '', 'soon', '-1s'],
    cost: [-1, 1.5, 'some'],
    algorithm: ['gcra', 'toString', 7],
    key: ['', 'user', 'header:', 'attr:', [], ['ip', 7], 7],
    name: ['', 7],
    store: [{}, 'memory'],
    skip: [true],
    attrs: ['user'],
    ipv6Subnet: [-1, 129, 56.5],
    hashKeys: ['yes'],
  };
  const cases = Object.entries(wrongValues).flatMap(([option, values]) =>
    values.map((value) => ({ option, value })),
  );

  test.each(cases)('$option: $value', ({ option, value }) => {
    const error = errorFrom({ ...rule, [option]: value });
    const code = value === undefined ? 'MISSING_OPTION' : 'INVALID_OPTION';
    expect(error).toMatchObject({ code, option: expect.stringContaining(option) });
    expect(error.message).toContain(option);
  });

  test('a misspelt algorithm points to the right one', () => {
    expect(errorFrom({ ...rule, algorithm: 'token_bucket' }).message).toContain('token-bucket');
  });

  test.each([
    ['burst', { burst: 5 }],
    ['queue', { algorithm: 'token-bucket', queue: 5 }],
    ['maxWait', { algorithm: 'fixed-window', maxWait: 5 }],
    ['align', { algorithm: 'sliding-log', align: 'clock' }],
    ['align', { algorithm: 'fixed-window', align: 'hour' }],
    ['burst', { algorithm: 'token-bucket', burst: -1 }],
    ['queue', { algorithm: 'leaky-bucket', queue: 1.5 }],
  ])('%s in %j is not silently ignored', (option, fields) => {
    expect(errorFrom({ ...rule, ...fields })).toMatchObject({ code: expect.any(String), option });
  });

  test.each([
    ['several rules without names', { rules: [rule, { ...rule, name: 'a' }] }, /name/],
    [
      'two rules of one name',
      {
        rules: [
          { ...rule, name: 'twin' },
          { ...rule, name: 'twin' },
        ],
      },
      /twin/,
    ],
    ['rules beside the fields of one', { ...rule, rules: [rule] }, /rules/],
    ['rules that are no list', { rules: rule }, /rules/],
  ])('%s', (_, options, cause) => {
    expect(errorFrom(options)).toMatchObject({
      code: expect.any(String),
      message: expect.stringMatching(cause),
    });
  });

  test.each([
    ['maxKeys', 0],
    ['maxKeys', 1.5],
    ['maxKeys', Infinity],
    ['clock', 5],
  ])('memory store %s: %s', (option, value) => {
    expect(thrownBy(() => memoryStore({ [option]: value }))).toMatchObject({
      code: 'INVALID_OPTION',
      option,
    });
  });
});
