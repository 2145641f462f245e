import { CAPACITY, FrequentKeys } from '../../src/dashboard/figures/frequent-keys';
import { memoryStore } from 'rate-limiter-kit';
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

test('a flood of one-off keys stays bounded, and hides neither an early nor a late heavy client', () => {
  const keys = new FrequentKeys();
  const add = (key: string) => keys.add('r', key);
  for (let i = 0; i < 500; i++) add('early');
  for (let i = 0; i < 100_000; i++) {
    add(`once-${i}`);
    if (i >= 80_000 && i % 100 === 0) add('late');
  }
  expect(keys.all().length).toBeLessThanOrEqual(CAPACITY);
  expect(keys.floor).toBeGreaterThan(0);
  expect(keys.get('r', 'early')?.count).toBe(500);
  expect(keys.get('r', 'late')?.count).toBeGreaterThan(180);
  expect(keys.get('r', 'late')?.count).toBeLessThanOrEqual(200);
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
  ]);
  expect((await ask({ action: 'overview', period: '5m' })).rules).toMatchObject([
    { limit: 'limit by plan, per 1 h 30 min', key: 'address + user', notes: ['paid 5,000, otherwise 9'] },
    { limit: 'limit computed, per computed window', key: 'computed key', match: 'chosen by a function' },
    {
      limit: '5 per minute',
      match: 'POST /in, user is absent',
      notes: ['counts failed responses', 'blocks for 1 h'],
    },
  ]);
});

test('puts quotas and lockouts in words', async () => {
  const monthly = { algorithm: 'calendar-window', window: 'month' } as const;
  const { ask } = await serve({
    store: memoryStore(),
    rules: [
      {
        ...monthly,
        name: 'a',
        limit: 'attr:quota',
        anchor: 'attr:since',
        timeZone: 'attr:zone',
        notifyAt: [0.8, 1],
      },
      { ...monthly, name: 'b', limit: Infinity, anchor: () => 'secret', onStoreError: 'reconcile' },
      {
        name: 'c',
        limit: { by: 'plan', values: { top: Infinity, low: 1 } },
        window: '1h',
        key: 'attr:user',
        count: 'failed',
        lockout: ['1m', '1h'],
        resetOnSuccess: true,
      },
    ],
  });
  expect((await ask({ action: 'overview', period: '5m' })).rules).toMatchObject([
    {
      limit: 'limit by quota, per month',
      notes: ['periods from since', 'time zone by zone', 'notices at 80%, 100%'],
    },
    {
      limit: 'unlimited, counted per month',
      notes: ['periods from a computed date', 'on a store error: reconcile'],
    },
    {
      notes: [
        'top unlimited, low 1',
        'counts failed responses',
        'locks out for 1 min, then 1 h',
        'a success clears the failures',
      ],
    },
  ]);
});
