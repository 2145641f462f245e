import { memoryStore, type RuleResult } from 'rate-limiter-kit';
import { CAPACITY, FrequentKeys } from '../../src/dashboard/figures/frequent-keys';
import type { Client } from '../../src/dashboard/protocol';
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

describe('look-up', () => {
  test('shows what a customer has used, in their own period, and causes no warning', async () => {
    const monthly = {
      algorithm: 'calendar-window',
      window: 'month',
      key: 'attr:org',
      anchor: 'attr:since',
      cost: 1,
    } as const;
    const { limiter, ask } = await serve({
      store: memoryStore({ clock: () => nowMs }),
      rules: [
        { ...monthly, name: 'own', limit: 'attr:quota' },
        { ...monthly, name: 'fixed', limit: 10 },
        { ...monthly, name: 'open', limit: 'unlimited' },
      ],
    });
    const warnings: unknown[] = [];
    limiter.on('warning', (warning) => warnings.push(warning));
    await limiter.consumeSync({ attrs: { org: 'acme', quota: 'unlimited', since: '2029-05-02' } }).settle(15);
    const rows = async (text: string) => (await ask({ action: 'lookup', client: { text } })).rows;
    expect(await rows('acme')).toMatchObject([
      { used: 15, count: 'unlimited', ageMs: 0 },
      { used: 15, count: { limit: 10, remaining: 0, resetAfterMs: 24 * 60 * MINUTE_MS } },
      { used: 15, count: 'unlimited' },
    ]);
    expect((await rows('unseen'))[0]).not.toHaveProperty('count');
    expect(warnings).toEqual([]);
  });

  test('shows a lockout, and counts its refusals apart', async () => {
    const store = memoryStore({ clock: () => nowMs });
    const { limiter, ask } = await serve({ store, limit: 1, window: '1h', count: 'failed', lockout: '1m' });
    const first = limiter.consumeSync('ann');
    limiter.consumeSync('ann');
    await first.settle(1);
    limiter.consumeSync('ann');
    expect((await ask({ action: 'lookup', client: { text: 'ann' } })).rows).toMatchObject([
      { blockedMs: MINUTE_MS },
    ]);
    expect((await ask({ action: 'overview', period: '5m' })).traffic.totals).toMatchObject({
      refused: 2,
      blocked: 1,
    });
  });

  test.each(['headers', true] as const)(
    'finds a client by what an owner knows (hashKeys: %p)',
    async (hashKeys) => {
      const { limiter, ask } = await serve({
        hashKeys,
        rules: [
          { name: 'address', limit: 9, window: '1m' },
          { name: 'key', limit: 8, window: '1m', key: 'header:x-api-key' },
          { name: 'user', limit: 7, window: '1m', key: 'attr:user' },
          { name: 'all', limit: 6, window: '1m', key: 'global' },
        ],
      });
      const { results } = await limiter.consume({
        ip: '2001:db8::1',
        headers: { 'x-api-key': 'sk-1' },
        attrs: { user: 'ann' },
      });
      const left = async (client: Client) => {
        const { rows } = await ask({ action: 'lookup', client });
        return rows.map((row: { rule: string; count: RuleResult }) => `${row.rule} ${row.count.remaining}`);
      };
      expect(await left({ text: '2001:DB8::2' })).toEqual(['address 8']);
      expect(await left({ text: 'sk-1' })).toEqual(['key 7', 'user 7']);
      expect(await left({ text: 'ann' })).toEqual(['key 8', 'user 6']);
      expect(await left({ key: results[1]!.key, rule: 'key' })).toEqual(['key 7']);
    },
  );

  test("gives the limit of the client's own plan, and no block that never began", async () => {
    const limit = { by: 'plan', values: { free: 1, paid: 50 } };
    const { limiter, ask } = await serve({ limit, window: '1m', key: 'attr:user', blockFor: '1h' });
    for (let i = 0; i < 3; i++) limiter.consumeSync({ attrs: { user: 'ann', plan: 'paid' } });
    nowMs += 4000;
    expect((await ask({ action: 'lookup', client: { text: 'ann' } })).rows).toMatchObject([
      { count: { limit: 50, remaining: 47 }, ageMs: 4000, blockedMs: 0 },
    ]);
  });

  test("survives a rule's function that needs a request", async () => {
    const limit = (subject: unknown) => (subject as { attrs: { quota: number } }).attrs.quota;
    const { limiter, ask } = await serve({ limit, window: '1m', key: 'attr:user' });
    limiter.consumeSync({ attrs: { user: 'ann', quota: 4 } });
    expect(await ask({ action: 'lookup', client: { text: 'ann' } })).toMatchObject({
      notes: [],
      rows: [{ used: 1, count: { limit: 4, remaining: 3 } }],
    });
    limiter.update([{ limit: 4, window: limit, key: 'attr:user' }]);
    expect(await ask({ action: 'lookup', client: { text: 'ann' } })).toMatchObject({
      notes: [expect.stringContaining('needs a real request')],
      rows: [{ count: { limit: 4, remaining: 3 } }],
    });
  });

  test('says that an address is denied or exempt', async () => {
    const { ask } = await serve({ limit: 1, window: '1m', deny: ['192.0.2.1'], exempt: ['192.0.2.2'] });
    expect((await ask({ action: 'lookup', client: { text: '192.0.2.1' } })).notes[0]).toMatch(/deny list/);
    expect((await ask({ action: 'lookup', client: { text: '192.0.2.2' } })).notes[0]).toMatch(/exempt list/);
  });
});

test('lists the longest blocks, and counts them all', async () => {
  const { limiter, ask } = await serve({ limit: 1, window: '1m' });
  for (let i = 1; i <= 150; i++) await limiter.block(`user${i}`, i * 1000);
  const { total, rows } = await ask({ action: 'blocks' });
  expect([total, rows.length, rows[0].key]).toEqual([150, 100, 'user150']);
});
