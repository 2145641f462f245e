import { execFile } from 'node:child_process';
import { resolve } from 'node:path';
import { promisify } from 'node:util';
import fc from 'fast-check';
import { memoryStore, type Limiter } from 'rate-limiter-kit';
import { ALGORITHMS, capacityOf, Model } from '../../../test/stores/model';
import { clockedLimiter, closeLimiters, openLimiter, START_MS } from './limiters';
import { seed } from '../../../test/support/seed';

afterEach(async () => {
  await closeLimiters();
  jest.useRealTimers();
});

function flood(limiter: Limiter, count: number, prefix = 'new') {
  for (let index = 0; index < count; index++) limiter.consumeSync(`${prefix}-${index}`);
}

function warningsOf(limiter: Limiter) {
  const warnings: unknown[] = [];
  limiter.on('warning', (warning) => warnings.push(warning));
  return warnings;
}

describe.each(ALGORITHMS)('%s', (algorithm) => {
  const rule = { algorithm, limit: 3, window: 60_000 };
  const capacity = capacityOf(rule);

  test('holds at most maxKeys and counts its evictions', () => {
    const { limiter } = clockedLimiter(rule, { maxKeys: 100 });
    warningsOf(limiter);
    flood(limiter, 100, 'early');
    expect(limiter.stats()).toMatchObject({ keys: 100, evictions: 0 });
    flood(limiter, 1000);
    expect(limiter.stats()).toMatchObject({ keys: 100, evictions: 1000 });
  });

  test('a flood of new keys does not forgive a client that is being refused', () => {
    const { limiter } = clockedLimiter(rule, { maxKeys: 100 });
    warningsOf(limiter);
    limiter.consumeSync('abuser', { cost: capacity });
    for (let round = 0; round < 5; round++) {
      expect(limiter.consumeSync('abuser').allowed).toBe(false);
      flood(limiter, 1000, `round-${round}`);
    }
    expect(limiter.consumeSync('abuser').allowed).toBe(false);
  });

  test('a key that replaces an evicted one starts clean and is limited', () => {
    const { limiter } = clockedLimiter(rule, { maxKeys: 10 });
    warningsOf(limiter);
    for (let index = 0; index < 50; index++) {
      expect(limiter.consumeSync(`key-${index}`, { cost: capacity }).allowed).toBe(true);
      expect(limiter.consumeSync(`key-${index}`).allowed).toBe(false);
    }
    expect(limiter.stats().keys).toBeLessThanOrEqual(10);
  });

  test('a peek, a refusal and a cost of 0 store no key, and reset frees one', async () => {
    const { limiter } = clockedLimiter(rule);
    await limiter.peek('peeked');
    limiter.consumeSync('refused', { cost: 100 });
    limiter.consumeSync('free', { cost: 0 });
    limiter.consumeSync('charged');
    expect(limiter.stats().keys).toBe(1);
    await limiter.reset('charged');
    expect(limiter.stats()).toMatchObject({ keys: 0, evictions: 0 });
  });

  test('frees expired keys with no traffic, and keeps live ones', () => {
    jest.useFakeTimers();
    const { limiter, clock } = clockedLimiter(rule);
    flood(limiter, 500);
    clock.nowMs += 120_000;
    limiter.consumeSync('live', { cost: capacity });
    jest.advanceTimersByTime(600_000);
    expect(limiter.stats()).toMatchObject({ keys: 1, evictions: 0 });
    expect(limiter.consumeSync('live').allowed).toBe(false);
  });

  test('many keys keep their own counts while others expire, are reset and are swept', async () => {
    jest.useFakeTimers();
    const { limiter, clock } = clockedLimiter(rule);
    const models = new Map<string, Model>();
    const step = fc.record({
      client: fc.nat(150),
      advanceMs: fc.nat(400),
      cost: fc.nat(3),
      event: fc.nat(40),
    });
    for (const { client, advanceMs, cost, event } of fc.sample(fc.noBias(step), {
      seed,
      numRuns: 1500,
    })) {
      const key = `client-${client}`;
      clock.nowMs += advanceMs;
      if (event === 0) jest.advanceTimersByTime(60_000);
      if (event === 1) {
        await limiter.reset(key);
        models.delete(key);
      }
      const model = models.get(key) ?? new Model(rule);
      models.set(key, model);
      expect(limiter.consumeSync(key, { cost })).toMatchObject(model.consume(clock.nowMs, cost));
    }
  });
});

describe('when full', () => {
  const rule = { limit: 5, window: '1m' };

  test('warns once, not once per eviction', async () => {
    const { limiter } = clockedLimiter(rule, { maxKeys: 10 });
    const warnings = warningsOf(limiter);
    flood(limiter, 10, 'early');
    expect(warnings).toEqual([]);
    flood(limiter, 100);
    await Promise.resolve();
    expect(warnings).toMatchObject([{ code: 'STORE_FULL', message: expect.stringContaining('maxKeys') }]);
  });

  test('reuses the room of expired keys without reporting evictions', () => {
    const { limiter, clock } = clockedLimiter(rule, { maxKeys: 50 });
    const warnings = warningsOf(limiter);
    flood(limiter, 50, 'old');
    clock.nowMs += 60_000;
    flood(limiter, 50);
    expect(limiter.stats()).toMatchObject({ keys: 50, evictions: 0 });
    expect(warnings).toEqual([]);
  });

  test('one bound covers every rule', () => {
    const rules = ['a', 'b', 'c'].map((name) => ({ ...rule, name }));
    const { limiter } = clockedLimiter({ rules }, { maxKeys: 20 });
    warningsOf(limiter);
    flood(limiter, 100);
    expect(limiter.stats().keys).toBe(20);
  });

  test('a global counter survives a flood of client keys', () => {
    const rules = [
      { ...rule, name: 'client' },
      { name: 'everyone', limit: 500, window: '1m', key: 'global' },
    ];
    const { limiter } = clockedLimiter({ rules }, { maxKeys: 20 });
    warningsOf(limiter);
    flood(limiter, 500);
    expect(limiter.consumeSync('one more')).toMatchObject({ allowed: false, rule: 'everyone' });
  });

  test('a rule that had no keys yet still limits', () => {
    const store = memoryStore({ maxKeys: 20, clock: () => START_MS });
    const busy = openLimiter({ ...rule, name: 'busy', store });
    const login = openLimiter({ name: 'login', limit: 1, window: '1m', store });
    [busy, login].forEach(warningsOf);
    flood(busy, 100);
    expect([1, 2].map(() => login.consumeSync('client').allowed)).toEqual([true, false]);
  });
});

describe('expiry', () => {
  beforeEach(() => jest.useFakeTimers());

  test('uses one timer for all keys, and frees them in steps', () => {
    const { limiter, clock } = clockedLimiter({ limit: 5, window: '1s' });
    flood(limiter, 100_000);
    expect(jest.getTimerCount()).toBe(1);
    clock.nowMs += 1000;

    let largestStep = 0;
    for (let tick = 0; tick < 10_000 && limiter.stats().keys > 0; tick++) {
      const before = limiter.stats().keys;
      jest.advanceTimersToNextTimer();
      largestStep = Math.max(largestStep, before - limiter.stats().keys);
    }
    expect(limiter.stats().keys).toBe(0);
    expect(largestStep).toBeLessThanOrEqual(10_000);
  });

  test('no answer waits for a timer', () => {
    const { limiter, clock } = clockedLimiter({ limit: 1, window: '1s' });
    limiter.consumeSync('client');
    clock.nowMs += 1000;
    expect(limiter.consumeSync('client').allowed).toBe(true);
  });

  test('a window longer than the longest timer is not cut short', () => {
    const limiter = openLimiter({ limit: 1, window: '30d', store: memoryStore() });
    limiter.consumeSync('client');
    jest.setSystemTime(Date.now() + 29 * 86_400_000);
    jest.advanceTimersByTime(600_000);
    expect(limiter.consumeSync('client').allowed).toBe(false);
  });

  test('closing the last limiter leaves no timer', async () => {
    const limiter = openLimiter({ limit: 1, window: '1h' });
    limiter.consumeSync('client');
    await limiter.close();
    expect(jest.getTimerCount()).toBe(0);
  });
});

test('a very long key is stored under a short one, and can be reset', async () => {
  const { limiter } = clockedLimiter({ limit: 1, window: '1m' });
  const around = (middle: string) => 'x'.repeat(500_000) + middle + 'x'.repeat(500_000);
  expect(limiter.consumeSync(around('a')).results[0]!.key.length).toBeLessThan(200);
  expect(limiter.consumeSync(around('b')).allowed).toBe(true);
  expect(limiter.consumeSync(around('a')).allowed).toBe(false);
  await limiter.reset(around('a'));
  expect(limiter.consumeSync(around('a')).allowed).toBe(true);
});

test('a clock with fractions still gives whole milliseconds', () => {
  const { limiter, clock } = clockedLimiter({ algorithm: 'token-bucket', limit: 1, window: '1s' });
  clock.nowMs += 0.25;
  limiter.consumeSync('client');
  clock.nowMs += 100.5;
  expect(limiter.consumeSync('client').retryAfterMs).toBe(900);
});

test('a process exits by itself with live keys, but not before a wait is over', async () => {
  const script = `
    const { createLimiter } = require('rate-limiter-kit');
    createLimiter({ limit: 1, window: '1h' }).consumeSync('client');
    const paced = createLimiter({ limit: 1, window: 50 });
    paced.wait('job').then(() => paced.wait('job')).then(({ allowed }) => console.log(allowed));
  `;
  const { stdout } = await promisify(execFile)(process.execPath, ['--require', 'tsx/cjs', '--eval', script], {
    cwd: resolve(__dirname, '../../..'),
    env: { ...process.env, FORCE_COLOR: '0' },
    timeout: 25_000,
  });
  expect(stdout.trim()).toBe('true');
});

test('a key that is refused and admitted by turns leaves the protection from eviction to others', () => {
  const { limiter } = clockedLimiter({ limit: 100, window: 60_000 }, { maxKeys: 8 });
  warningsOf(limiter);
  for (let turn = 0; turn < 20; turn++) for (const cost of [1, 100]) limiter.consumeSync('regular', { cost });
  for (const cost of [1, 100]) limiter.consumeSync('abuser', { cost });
  for (let index = 0; index < 100; index++) limiter.consumeSync(`new-${index}`, { cost: 50 });
  expect(limiter.consumeSync('abuser', { cost: 100 }).allowed).toBe(false);
});
