import { serve } from './rig';

const MINUTE_MS = 60_000;
let nowMs: number;
beforeEach(() => {
  nowMs = Date.UTC(2030, 0, 1);
  jest.spyOn(Date, 'now').mockImplementation(() => nowMs);
});

test('counts each outcome under the rule that caused it', async () => {
  const { limiter, ask } = await serve({
    deny: ['192.0.2.9'],
    rules: [
      { name: 'tight', limit: 3, window: '1m' },
      { name: 'trial', limit: 1, window: '1m', mode: 'shadow' },
      { name: 'queue', algorithm: 'leaky-bucket', limit: 10, window: '1s', key: 'global' },
    ],
  });
  for (const key of ['ann', 'ann', 'ann', 'ann', 'bob', '192.0.2.9']) limiter.consumeSync(key);
  const { traffic, clients } = await ask({ action: 'overview', period: '5m' });
  const last = (count: number) => [...Array(traffic.steps - 1).fill(0), count];
  expect(traffic.totals).toMatchObject({ admitted: 1, delayed: 3, refused: 2, denied: 1, shadow: 2 });
  expect(traffic.rules).toEqual([
    { name: 'tight', series: { admitted: last(4), refused: last(1) } },
    { name: 'trial', series: { admitted: last(2), shadow: last(2) } },
    { name: 'queue', series: { admitted: last(1), delayed: last(3) } },
  ]);
  expect(traffic.all).toEqual({
    admitted: last(4),
    refused: last(1),
    shed: last(0),
    denied: last(1),
    unavailable: last(0),
  });
  expect(clients.heaviest).toMatchObject({
    approximate: false,
    rows: [
      { rule: 'tight', key: 'ann', count: 4 },
      { rule: 'tight', key: 'bob', count: 1 },
    ],
  });
  expect(clients.refused.rows).toMatchObject([
    { rule: null, key: '192.0.2.9', reason: 'denied', count: 1 },
    { rule: 'tight', key: 'ann', reason: 'limit', count: 1 },
  ]);
  expect(clients.shadow.rows).toMatchObject([{ rule: 'trial', key: 'ann', count: 2 }]);
});

test('each period holds its own span of traffic, and forgets the rest', async () => {
  const { limiter, ask } = await serve({ limit: 5, window: '1s' });
  for (let minute = 0; minute < 30 * 60; minute++) {
    nowMs += minute === 0 ? 0 : MINUTE_MS;
    limiter.consumeSync('ann');
  }
  nowMs += MINUTE_MS - 1;
  for (const [period, admitted] of [
    ['5m', 5],
    ['1h', 60],
    ['24h', 1440],
  ] as const) {
    const { traffic, clients } = await ask({ action: 'overview', period });
    expect([traffic.totals.admitted, clients.heaviest.rows[0].count]).toEqual([admitted, admitted]);
  }
  nowMs += 26 * 60 * MINUTE_MS;
  const idle = await ask({ action: 'overview', period: '24h' });
  expect([idle.traffic.rules, idle.clients.heaviest.rows]).toEqual([[], []]);
});

test('puts rules in words, and follows an update', async () => {
  const { limiter, ask } = await serve({ limit: 1, window: '1s' });
  limiter.update([
    {
      name: 'a',
      limit: { by: 'plan', values: { paid: 5000 }, default: 9 },
      window: '90m',
      key: ['ip', 'attr:user'],
    },
    { name: 'b', limit: () => 1, window: () => 1, key: () => 'secret', match: () => true },
    {
      name: 'c',
      limit: 5,
      window: '1m',
      count: 'failed',
      blockFor: '1h',
      match: { method: 'POST', path: '/in', attrs: { user: null } },
    },
    {
      name: 'd',
      algorithm: 'calendar-window',
      limit: 1,
      window: 'day',
      anchor: () => 'secret',
      cost: () => 2,
    },
  ]);
  expect((await ask({ action: 'overview', period: '5m' })).rules).toMatchObject([
    {
      limit: 'a number of requests set by plan (5,000 for "paid", otherwise 9) in any 90 minutes',
      key: 'client address and user attribute',
    },
    {
      limit: 'a computed number of requests in any computed window',
      key: 'computed key',
      match: 'requests that a function chooses',
    },
    {
      limit: '5 requests in any minute',
      match: 'POST requests to /in where user is absent',
      notes: [
        expect.stringContaining('only failed responses'),
        'reaching the limit starts a block of 1 hour',
      ],
    },
    {
      limit: '1 unit in each day counted from a computed date, UTC time',
      notes: ['a function sets the cost'],
    },
  ]);
});
