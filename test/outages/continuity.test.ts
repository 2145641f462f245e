import type { Limiter } from 'rate-limiter-kit';
import { fleet, simulated } from './rig';

const MINUTE_MS = 60_000;
const HOUR_MS = 60 * MINUTE_MS;
const DAY_MS = 24 * HOUR_MS;

/** A limiter of 10 an hour that can be cut off from its store, and another that always reaches it. */
async function setUp(options: object) {
  const { start, time } = fleet(simulated, { limit: 10, window: '1h', onStoreError: 'fallback', ...options });
  time.nowMs = Date.UTC(2025, 0, 29, 0, 10);
  const [{ limiter, fail, recover }, other] = [await start(), await start()];
  return { time, limiter, other: other.limiter, cut: fail, heal: recover };
}

async function left(limiter: Limiter, key: string) {
  const { remaining, resetAfterMs } = await limiter.peek(key, { cost: 0 });
  return { key, remaining, resetAfterMs };
}

async function admittedOf(limiter: Limiter, key: string, count: number) {
  let admitted = 0;
  for (let i = 0; i < count; i++) if ((await limiter.consume(key)).allowed) admitted++;
  return admitted;
}

const monthly = { algorithm: 'calendar-window', window: 'month' };

describe.each([
  { algorithm: 'sliding-window' },
  { algorithm: 'sliding-log' },
  { algorithm: 'sliding-counter' },
  { algorithm: 'fixed-window' },
  { algorithm: 'fixed-window', align: 'clock' },
  { algorithm: 'token-bucket' },
  { algorithm: 'leaky-bucket', queue: 9 },
  monthly,
])('%j', (rule) => {
  test('the fallback counts on as the store does, however long after the last decision', async () => {
    const { limiter, other, time, cut } = await setUp(rule);
    const histories: Record<string, (key: string) => Promise<unknown>> = {
      half: (key) => limiter.consume(key, { cost: 5 }),
      spent: (key) => admittedOf(limiter, key, 12),
      'only refused': (key) => other.consume(key, { cost: 9 }).then(() => limiter.consume(key, { cost: 2 })),
      'only peeked at': (key) => other.consume(key, { cost: 7 }).then(() => limiter.peek(key)),
      'settled higher': async (key) => (await limiter.consume(key)).settle(8),
      'settled lower': async (key) => (await limiter.consume(key, { cost: 10 })).settle(6),
      'in debt': async (key) => (await limiter.consume(key)).settle(25),
      refunded: async (key) => (await limiter.consume(key, { cost: 10 })).refund(),
      reset: (key) => limiter.consume(key, { cost: 10 }).then(() => limiter.reset(key)),
      async 'settled in small steps'(key) {
        const decisions = await Promise.all([1, 2, 3].map(() => limiter.consume(key, { cost: 0 })));
        for (const decision of decisions) await decision.settle(3);
      },
    };
    const gapsMs = [0, 13 * MINUTE_MS, 55 * MINUTE_MS, 2 * HOUR_MS, 4 * DAY_MS];
    for (const [name, run] of Object.entries(histories))
      for (const gapMs of gapsMs) await run(`${name} ${gapMs}`);
    await cut();

    const startMs = time.nowMs;
    for (const gapMs of gapsMs) {
      time.nowMs = startMs + gapMs;
      for (const key of Object.keys(histories).map((name) => `${name} ${gapMs}`))
        expect(await left(limiter, key)).toEqual(await left(other, key));
    }
    expect((await limiter.peek('any')).degraded).toBe(true);
  });

  test('a second outage continues from the higher count, and forgets what was reset elsewhere', async () => {
    const { limiter, other, cut, heal } = await setUp(rule);
    const keys = ['higher in the store', 'higher in memory', 'reset'];
    for (const key of keys) await limiter.consume(key, { cost: 5 });
    await cut();
    await limiter.consume('higher in the store');
    await limiter.consume('higher in memory', { cost: 4 });
    await limiter.consume('reset', { cost: 0 });
    await heal();
    await other.reset('reset');
    await limiter.consume('higher in the store', { cost: 3 });
    await limiter.consume('higher in memory');
    await limiter.consume('reset', { cost: 0 });
    await cut();
    const admitted = [];
    for (const key of keys) admitted.push(await admittedOf(limiter, key, 11));
    expect(admitted).toEqual([2, 1, 10]);
  });
});

describe.each(['sliding-window', 'sliding-log'])('%s of 100 in 100 s', (algorithm) => {
  const rule = { algorithm, limit: 100, window: '100s' };

  test.each([
    [70, 1],
    [160, 1],
    [160, 4],
    [250, 10],
  ])('a steady client is not refused after %i requests, of which 1 in %i came here', async (count, share) => {
    const { limiter, other, time, cut } = await setUp(rule);
    for (let i = 1; i <= count; i++, time.nowMs += 1250) await (i % share ? other : limiter).consume('a');
    await cut();
    let admitted = 0;
    for (let i = 0; i < 80; i++, time.nowMs += 1250) admitted += await admittedOf(limiter, 'a', 1);
    expect(admitted).toBe(80);
  });

  test('a burst stays refused for the window, also when it follows an earlier one', async () => {
    const { limiter, time, cut } = await setUp(rule);
    await limiter.consume('again', { cost: 99 });
    time.nowMs += 99_000;
    await limiter.consume('again');
    time.nowMs += 1000;
    await admittedOf(limiter, 'again', 100);
    for (let i = 0; i < 100; i++, time.nowMs += 10) await limiter.consume('once');
    await cut();
    time.nowMs += 97_000;
    expect([await admittedOf(limiter, 'once', 1), await admittedOf(limiter, 'again', 1)]).toEqual([0, 0]);
  });

  test('a refund comes off usage that is spread over time', async () => {
    const { limiter, time, cut } = await setUp(rule);
    await limiter.consume('a', { cost: 50 });
    time.nowMs += 30_000;
    const [first, second] = [
      await limiter.consume('a', { cost: 20 }),
      await limiter.consume('a', { cost: 20 }),
    ];
    await first.refund();
    await cut();
    expect(await left(limiter, 'a')).toMatchObject({ remaining: 30 });
    await second.refund();
    expect(await left(limiter, 'a')).toMatchObject({ remaining: 50 });
  });

  test('a second outage never erases what it has admitted', async () => {
    const { limiter, time, cut, heal } = await setUp(rule);
    await limiter.consume('a', { cost: 50 });
    await cut();
    await limiter.consume('a');
    await heal();
    time.nowMs += 5000;
    await limiter.consume('a');
    await cut();
    let admitted = 0;
    for (const gapMs of [85_000, 11_000, 5000]) {
      time.nowMs += gapMs;
      admitted += await admittedOf(limiter, 'a', 101);
    }
    expect(admitted).toBe(100);
  });
});

test('a spent quota outlasts its block, and a block alone spends nothing', async () => {
  const { limiter, other, time, cut } = await setUp({ window: '30d', blockFor: '1m' });
  await other.consume('spent', { cost: 10 });
  await other.consume('blocked');
  await other.block('blocked', '1m');
  for (const key of ['spent', 'blocked']) await limiter.consume(key);
  await cut();
  time.nowMs += 2 * MINUTE_MS;
  expect([await admittedOf(limiter, 'spent', 1), await admittedOf(limiter, 'blocked', 5)]).toEqual([0, 5]);
});

test('a refusal under a lower limit leaves higher usage known', async () => {
  const rule = { algorithm: 'fixed-window', window: '30d' } as const;
  const { limiter, cut } = await setUp(rule);
  await limiter.consume('a', { cost: 9 });
  limiter.update([{ ...rule, limit: 2 }]);
  await limiter.consume('a');
  limiter.update([{ ...rule, limit: 10 }]);
  await cut();
  expect(await admittedOf(limiter, 'a', 10)).toBe(1);
});

test.each([
  ['fixed-window', 40 * MINUTE_MS],
  ['sliding-counter', 65 * MINUTE_MS],
  ['token-bucket', 12 * MINUTE_MS],
])(
  '%s usage that was seen some time after its charge ends when it does in the store',
  async (algorithm, gapMs) => {
    const { limiter, other, time, cut } = await setUp({ algorithm });
    await other.consume('a', { cost: 8 });
    time.nowMs += gapMs;
    await limiter.consume('a', { cost: 10 });
    await cut();
    expect(await left(limiter, 'a')).toEqual(await left(other, 'a'));
  },
);

test("a bucket's debt that another process ran up is seen in a refusal", async () => {
  const { limiter, other, cut } = await setUp({ algorithm: 'token-bucket' });
  await (await other.consume('a')).settle(30);
  const { retryAfterMs } = await limiter.consume('a');
  await cut();
  expect(await limiter.peek('a')).toMatchObject({ degraded: true, retryAfterMs });
});

test("a refund from last month takes nothing off this month's usage", async () => {
  const { limiter, time, cut } = await setUp(monthly);
  const old = await limiter.consume('a', { cost: 6 });
  time.nowMs += 4 * DAY_MS;
  await limiter.consume('a', { cost: 9 });
  await old.refund();
  await cut();
  expect(await admittedOf(limiter, 'a', 10)).toBe(1);
});

test('a decision of the store that is settled during the outage changes the fallback', async () => {
  const { limiter, cut } = await setUp(monthly);
  const [first, second] = [await limiter.consume('a', { cost: 3 }), await limiter.consume('a', { cost: 3 })];
  await cut();
  expect(await limiter.consume('a')).toMatchObject({ remaining: 3 });
  await first.settle(5);
  expect(await left(limiter, 'a')).toMatchObject({ remaining: 1 });
  await second.refund();
  expect(await left(limiter, 'a')).toMatchObject({ remaining: 4 });
});

test('an overdraft continues too, and outlasts the window of the limit', async () => {
  const { limiter, other, time, cut } = await setUp({
    limit: 2,
    window: '1m',
    soft: { limit: 3, window: '1h' },
  });
  for (const key of ['partly', 'later']) await admittedOf(limiter, key, 3);
  await admittedOf(other, 'spent', 5);
  await limiter.consume('spent');
  await cut();
  expect([await admittedOf(limiter, 'partly', 6), await admittedOf(limiter, 'spent', 6)]).toEqual([2, 0]);
  time.nowMs += 2 * MINUTE_MS;
  expect([await admittedOf(limiter, 'later', 6), await admittedOf(limiter, 'spent', 6)]).toEqual([4, 2]);
});

test.each([
  ['a smaller limit gets the same share of the usage', { limit: 5 }, 1],
  ['a larger limit gets the usage', { limit: 12 }, 4],
  ['another window starts from zero', { limit: 5, window: '1m' }, 5],
  ['another name starts from zero', { limit: 5, name: 'ceiling' }, 5],
])('in fallbackRules, %s', async (_, fields, expected) => {
  const { limiter, cut } = await setUp({
    name: 'api',
    fallbackRules: [{ name: 'api', window: '1h', ...fields }],
  });
  await limiter.consume('a', { cost: 8 });
  await cut();
  expect(await admittedOf(limiter, 'a', 12)).toBe(expected);
});

test("concurrency counts this process's slots until they are released, and no other's", async () => {
  const { limiter, other, cut } = await setUp({ algorithm: 'concurrency', limit: 3 });
  await (await limiter.consume('a')).release();
  await other.consume('a');
  const [first] = [await limiter.consume('a'), await limiter.consume('a')];
  await limiter.consume('a', { cost: 2 });
  await cut();
  expect(await admittedOf(limiter, 'a', 3)).toBe(1);
  await first.release();
  expect(await admittedOf(limiter, 'a', 3)).toBe(1);
});
