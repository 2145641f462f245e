import { closeLimiters, openLimiter, thrownBy } from './limiters';

afterEach(closeLimiters);

const PLAIN = { limit: 10, window: '1m' };
const MONTHLY = { limit: 10, window: 'month', algorithm: 'calendar-window' };
const LOGIN = { ...PLAIN, key: 'attr:account', count: 'failed' };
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
  ['onStoreError', { ...PLAIN, onStoreError: 'reconcil' }, "did you mean 'reconcile'"],
  ['maxWait', { ...SLOTS, maxWait: -1 }, 'from 0 ms'],
  ['blockFor', { ...SLOTS, maxWait: '1s', blockFor: '1m' }, 'beside "maxWait"'],
])('a wrong %s in %j throws at start-up and in update', (option, rule, advice) => {
  const fault = {
    code: option === 'default' ? 'MISSING_OPTION' : 'INVALID_OPTION',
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
  [{ ...PLAIN, limit: Infinity }, []],
  [{ ...MONTHLY, anchor: new Date(), notifyAt: [0.8, 1] }, []],
  [{ ...MONTHLY, limit: 'unlimited', notifyAt: 0.8 }, ['FIELD_NO_EFFECT']],
  [{ ...LOGIN, limit: 'unlimited', lockout: '1m' }, ['FIELD_NO_EFFECT']],
  [{ ...LOGIN, resetOnSuccess: true }, []],
  [{ ...LOGIN, resetOnSuccess: true, key: ['attr:account', 'ip'] }, []],
  [{ ...LOGIN, resetOnSuccess: true, key: undefined }, ['RESET_WITHOUT_ACCOUNT']],
  [{ ...LOGIN, resetOnSuccess: true, key: 'global' }, ['RESET_WITHOUT_ACCOUNT']],
])('%j loads with the warnings %j', async (rule, expected) => {
  const codes: string[] = [];
  openLimiter(rule).on('warning', ({ code }) => codes.push(code));
  await new Promise(setImmediate);
  expect(codes).toEqual(expected);
});
