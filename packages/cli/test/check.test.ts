import { join } from 'node:path';
import { ruleShape } from '../../core/src/rules/schema';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const save = scratchFolder();
const BASE = { name: 'api', limit: 5, window: '1m' };
const MONTHLY = { algorithm: 'calendar-window', window: 'month' };
const CASES: [object, string][] = [
  [{}, 'api (sliding-window): Counts all requests by client address, and allows 5 requests in any minute.'],
  [{ algorithm: 'sliding-log', limit: 1, window: 1500 }, 'allows 1 request in any 1,500 milliseconds.'],
  [{ algorithm: 'sliding-counter', window: '90s' }, 'allows about 5 requests in any 90 seconds.'],
  [{ algorithm: 'fixed-window' }, 'in each window of 1 minute, opened by its first request.'],
  [{ algorithm: 'fixed-window', align: 'clock' }, 'in each window of 1 minute, aligned to the clock.'],
  [{ algorithm: 'token-bucket' }, '5 requests every minute, in bursts of up to 5 requests.'],
  [{ algorithm: 'token-bucket', burst: 9 }, '5 requests every minute, in bursts of up to 9 requests.'],
  [{ algorithm: 'leaky-bucket' }, 'evenly spaced, with up to 5 requests waiting.'],
  [{ algorithm: 'leaky-bucket', queue: 2, maxWait: '3s' }, 'up to 2 requests waiting for at most 3 seconds.'],
  [{ algorithm: 'calendar-window', window: 'week' }, 'in each calendar week from Monday, UTC time.'],
  [{ algorithm: 'calendar-window', window: 'day', timeZone: 'Asia/Tokyo' }, 'calendar day, Asia/Tokyo time.'],
  [{ algorithm: 'concurrency' }, '5 requests in progress at once, freeing a lost place after 1 minute.'],
  [{ limit: 0, match: { path: '/old' } }, 'Refuses requests to /old, since its limit is 0.'],
  [
    { limit: { by: 'plan', values: { a: 2000, b: 7 } } },
    'set by plan (2,000 for "a", 7 for "b", otherwise 7)',
  ],
  [{ key: 'global' }, 'Counts all requests in one count for all clients,'],
  [{ key: ['attr:user', 'header:x-app'] }, 'by user attribute and x-app header (the address stands in'],
  [{ unit: 'queries', limit: 1 }, 'allows 1 query in any minute.'],
  [{ unit: 'tokens', cost: 'attr:max' }, 'a request costs the number of tokens in the max attribute'],
  [
    { limit: { by: ['plan', 'model'], values: { free: 1, pro: { small: 9 } } } },
    'set by plan and model (1 for "free", 9 for "pro" with "small", otherwise 1)',
  ],
  [{ cost: 2 }, 'allows 5 units in any minute; a request costs 2 units.'],
  [
    { match: { method: ['get', 'PUT'], path: ['/a', '/b/*'], attrs: { plan: ['free', null], beta: true } } },
    'Counts GET, HEAD or PUT requests to /a or /b/* where plan is "free" or absent and beta is true by',
  ],
  [{ soft: { limit: 2, window: '1h' } }, '; an overdraft admits another 2 requests in any hour.'],
  [{ blockFor: '2h' }, '; a refusal starts a block of 2 hours.'],
  [
    { count: 'failed', blockFor: '1d' },
    '400 or more) stay counted; reaching the limit starts a block of 1 day.',
  ],
  [{ count: 'successful' }, 'only successful responses (status under 400) stay counted.'],
  [{ limit: 'unlimited' }, 'allows any number of requests in any minute.'],
  [{ limit: 'attr:quota' }, 'the number of requests in the quota attribute (none if it is absent)'],
  [
    { limit: { by: 'plan', values: { a: 'unlimited', b: 7 } } },
    '(unlimited for "a", 7 for "b", otherwise 7)',
  ],
  [{ ...MONTHLY, anchor: '2026-01-31' }, 'in each month counted from 2026-01-31, UTC time.'],
  [
    { ...MONTHLY, anchor: 'attr:since', timeZone: 'attr:zone' },
    'from the date in the since attribute, in the time zone of the zone attribute.',
  ],
  [{ ...MONTHLY, notifyAt: [0.07, 1] }, 'fires at 7% and 100% of the limit.'],
  [{ count: 'failed', lockout: ['1m', '1h'] }, 'starts a lockout of 1 minute, then 1 hour if each'],
  [{ count: 'failed', key: 'attr:account', resetOnSuccess: true }, 'clears the failures.'],
  [{ algorithm: 'concurrency', release: 'handler' }, 'until the handler is done.'],
  [{ algorithm: 'concurrency', maxWait: '2s' }, 'a request waits up to 2 seconds for a free slot.'],
  [{ onStoreError: 'refuse' }, 'while the store is out, it refuses every request.'],
  [{ mode: 'shadow' }, 'refuses and delays nobody.'],
  [
    { name: 'a\u202eb', match: { attrs: { '\x1b': 1 } } },
    'a\\u202eb (sliding-window): Counts requests where \\u001b',
  ],
];

test.each(CASES)('explains %j', async (fields, words) => {
  const result = await rateLimiter(['check', save({ rules: [{ ...BASE, ...fields }] })]);
  expect(result).toEqual({ code: 0, stdout: expect.stringContaining(words), stderr: '' });
});

test('the cases cover every field of a rule', () => {
  const covered = new Set(CASES.flatMap(([fields]) => Object.keys(fields)));
  expect([...covered].sort()).toEqual(Object.keys(ruleShape).sort());
});

test('explains the address lists, and shortens a long one', async () => {
  const deny = Array.from({ length: 25 }, (_, i) => `192.0.2.${i}`);
  const { stdout } = await rateLimiter(['check', save({ rules: [], exempt: ['10.0.0.0/8'], deny })]);
  expect(stdout).toContain('is valid, with no rules: it limits nothing.');
  expect(stdout).toContain('192.0.2.9 or 15 more are always denied, with status 403.');
  expect(stdout).toContain('Requests from 10.0.0.0/8 are never limited, unless they are denied.');
});

test('a fault is one line with its place, and exit code 1', async () => {
  const file = save('rules:\n  - limt: 5\n    window: 1m\n');
  const stderr = `error: ${file}:2:5: Unknown option "rules[0].limt". Did you mean "limit"?\n`;
  expect(await rateLimiter(['check', file])).toEqual({ code: 1, stdout: '', stderr });
  const missing = await rateLimiter(['check', join(__dirname, 'none.yaml')]);
  expect(missing).toMatchObject({ code: 1, stderr: expect.stringContaining('There is no such file') });
});

test.each([
  ['window: 60', '60s'],
  ['window: 1m, match: { path: /api/.* }', 'regular expression'],
  ['window: 1m, count: failed, resetOnSuccess: true', 'names the account'],
  ['window: day, algorithm: calendar-window, timeZone: IST', 'Asia/Kolkata'],
])('refuses %s, as a limiter does', async (fields, advice) => {
  const result = await rateLimiter(['check', save(`rules:\n- { limit: 5, ${fields} }`)]);
  expect(result).toEqual({ code: 1, stdout: '', stderr: expect.stringContaining(advice) });
});
