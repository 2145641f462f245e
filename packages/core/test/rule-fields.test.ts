import { memoryStore } from 'rate-limiter-kit';
import { closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);

const PLAIN = { limit: 10, window: '1m' };
const MONTHLY = { limit: 10, window: 'month', algorithm: 'calendar-window' };
const DAILY = { ...MONTHLY, window: 'day' };
const LOGIN = { ...PLAIN, key: 'attr:account', count: 'failed' };
const PLANS = { by: 'plan', values: { pro: 'unlimited' } };
const SLOTS = { ...PLAIN, algorithm: 'concurrency' };

test.each([
  ['limit', { ...PLAIN, limit: 'attr:' }, "'attr:NAME'"],
  ['limit', { ...PLAIN, limit: 'unlimted' }, "'unlimited'"],
  ['limit', { ...PLAIN, limit: -1 }, "'unlimited'"],
  ['pro', { ...PLAIN, limit: { by: 'plan', values: { pro: 'attr:quota' } } }, 'whole number'],
  ['default', { ...PLAIN, limit: { by: 'plan', values: { pro: Infinity } } }, 'would all be unlimited'],
  ['burst', { ...PLAIN, algorithm: 'token-bucket', burst: 'attr:' }, "'attr:NAME'"],
  ['anchor', { ...PLAIN, anchor: '2026-01-31' }, "needs algorithm: 'calendar-window'"],
  ['anchor', { ...MONTHLY, anchor: '2026-02-30' }, 'ISO text'],
  ['anchor', { ...MONTHLY, anchor: '01/02/2026' }, 'ISO text'],
  ['anchor', { ...MONTHLY, anchor: new Date(NaN) }, 'Invalid Date'],
  ['anchor', { ...MONTHLY, anchor: 15 }, 'ISO text'],
  ['anchor', { ...MONTHLY, anchor: 20260131 }, 'ISO text'],
  ['anchor', { ...MONTHLY, anchor: 1_769_817_600 }, 'multiply it by 1000'],
  ['timeZone', { ...MONTHLY, timeZone: 'Europe/Pariss' }, 'IANA'],
  ['timeZone', { ...MONTHLY, timeZone: 'attr:' }, 'IANA'],
  ['notifyAt', { ...PLAIN, notifyAt: 0.8 }, "'fixed-window'"],
  ['notifyAt', { ...MONTHLY, notifyAt: [80, 100] }, '[0.8, 1]'],
  ['notifyAt', { ...MONTHLY, notifyAt: '80%' }, '[0.8, 1]'],
  ['notifyAt', { ...MONTHLY, notifyAt: 0 }, 'above 0'],
  ['notifyAt', { ...MONTHLY, notifyAt: [] }, 'empty'],
  ['notifyAt', { ...MONTHLY, notifyAt: Array(21).fill(1) }, 'at most 20'],
  ['lockout', { ...PLAIN, lockout: '1m' }, 'needs "count"'],
  ['lockout', { ...LOGIN, lockout: '1m', blockFor: '1h' }, 'beside "blockFor"'],
  ['lockout', { ...LOGIN, lockout: ['1m', '1M'] }, 'ambiguous'],
  ['lockout', { ...LOGIN, lockout: 0 }, 'from 1 ms'],
  ['lockout', { ...LOGIN, lockout: [] }, 'empty'],
  ['resetOnSuccess', { ...PLAIN, resetOnSuccess: true }, "count: 'failed'"],
  ['resetOnSuccess', { ...LOGIN, count: 'successful', resetOnSuccess: true }, "count: 'failed'"],
  ['resetOnSuccess', { ...LOGIN, resetOnSuccess: 'yes' }, 'true or false'],
  ['resetOnSuccess', { ...LOGIN, resetOnSuccess: true, key: undefined }, 'names the account'],
  ['resetOnSuccess', { ...LOGIN, resetOnSuccess: true, key: ['global', 'ip'] }, 'names the account'],
  ['timeZone', { ...DAILY, timeZone: 'BST' }, "'Europe/London' or 'Asia/Dhaka'"],
  ['timeZone', { ...DAILY, timeZone: ' est' }, "'America/New_York'"],
  ['timeZone', { ...DAILY, timeZone: 'NST' }, 'not an abbreviation'],
  ['notifyAt', { ...DAILY, limit: 'unlimited', notifyAt: 0.8 }, 'overrides: true'],
  ['lockout', { ...LOGIN, limit: { ...PLANS, default: Infinity }, lockout: '1m' }, 'no effect'],
  ['blockFor', { ...PLAIN, algorithm: 'token-bucket', burst: Infinity, blockFor: '1m' }, 'no effect'],
  ['burst', { ...PLAIN, algorithm: 'token-bucket', limit: Infinity, burst: 5 }, 'no effect'],
  ['store', MONTHLY, 'store: memoryStore()'],
  ['store', { ...MONTHLY, window: 'week' }, 'store: memoryStore()'],
  ['store', { ...PLAIN, window: '25h' }, 'store: memoryStore()'],
  ['store', { ...PLAIN, soft: { limit: 1, window: '2d' } }, 'store: memoryStore()'],
  ['onStoreError', { ...PLAIN, onStoreError: 'reconcil' }, "did you mean 'reconcile'"],
  ['maxWait', { ...SLOTS, maxWait: -1 }, 'from 0 ms'],
  ['blockFor', { ...SLOTS, maxWait: '1s', blockFor: '1m' }, 'beside "maxWait"'],
])('a wrong %s in %j throws at start-up and in update', (option, rule, advice) => {
  const fault = {
    code: ['default', 'store'].includes(option) ? 'MISSING_OPTION' : 'INVALID_OPTION',
    option,
    message: expect.stringContaining(advice),
  };
  expect(thrownBy(() => openLimiter(rule))).toMatchObject(fault);
  const limiter = openLimiter(PLAIN);
  expect(thrownBy(() => limiter.update([rule as never]))).toMatchObject(fault);
  expect(limiter.consumeSync('client').limit).toBe(10);
});

test.each([{ onStoreError: 'refuse' }, { notifyAt: 1 }])('a fallback rule cannot have %j', (field) => {
  const error = thrownBy(() => openLimiter({ ...PLAIN, fallbackRules: [{ ...MONTHLY, ...field }] }));
  expect(error).toMatchObject({ code: 'INVALID_OPTION', option: Object.keys(field)[0] });
});

test.each([
  { ...PLAIN, limit: Infinity },
  { ...MONTHLY, anchor: new Date(), notifyAt: [0.8, 1], store: memoryStore() },
  { ...PLAIN, window: '24h' },
  { ...SLOTS, window: '2d' },
  ...['UTC', 'gmt', 'Etc/GMT+5', 'Cuba', 'EST5EDT'].map((timeZone) => ({ ...DAILY, timeZone })),
  { ...LOGIN, resetOnSuccess: true, key: ['attr:account', 'ip'] },
])('valid options %# admit a request', (options) => {
  expect(openLimiter(options).consumeSync('client').allowed).toBe(true);
});

test('an override brings the field of an unlimited rule into effect, but not that of a fallback rule', async () => {
  const rule = { ...PLAIN, name: 'api', limit: 'unlimited', blockFor: '1h' };
  const limiter = openLimiter({ ...rule, overrides: true });
  await limiter.override({ rule: 'api', subject: 'client', limit: 1 });
  await limiter.consume('client');
  expect((await limiter.consume('client')).retryAfterMs).toBe(3_600_000);
  expect(() => openLimiter({ ...PLAIN, overrides: true, fallbackRules: [rule] })).toThrow(/no effect/);
});

test('an abbreviation is refused as the value of an attribute too', () => {
  const limiter = openLimiter({ ...DAILY, timeZone: 'attr:zone' });
  const error = thrownBy(() => limiter.consumeSync({ ip: '192.0.2.1', attrs: { zone: 'BST' } }));
  expect(error).toMatchObject({ code: 'INVALID_RESULT', option: 'timeZone' });
});

test('fallbackRules need a rule to replace, at start-up and in update', () => {
  const [fallbackRules, strict] = [[PLAIN], { ...PLAIN, onStoreError: 'refuse' }];
  const fault = { code: 'INVALID_OPTION', option: 'fallbackRules' };
  expect(thrownBy(() => openLimiter({ ...strict, fallbackRules }))).toMatchObject(fault);
  expect(thrownBy(() => openLimiter({ rules: [strict], fallbackRules }))).toMatchObject(fault);
  const limiter = openLimiter({ ...PLAIN, fallbackRules });
  expect(thrownBy(() => limiter.update([strict] as never))).toMatchObject(fault);
  expect(openLimiter({ rules: [strict], fallbackRules, onStoreError: 'fallback' }).rules).toHaveLength(1);
});
