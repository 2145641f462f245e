import { memoryStore } from 'rate-limiter-kit';
import { parseList } from 'structured-headers';
import { matrixTargets, startApp } from '../support/app';

const START_MS = Date.UTC(2030, 0, 1);
const LEGACY = ['x-ratelimit-limit', 'x-ratelimit-remaining', 'x-ratelimit-reset'];
const IETF = ['ratelimit', 'ratelimit-policy'];

const stoppedStore = () => memoryStore({ clock: () => START_MS });
const limitHeaders = (headers: object) =>
  Object.keys(headers)
    .filter((name) => name.includes('ratelimit'))
    .sort();
// A name that parses as a Token instead of a String is an object here, and so equals no string.
const members = (field: string) =>
  parseList(field).map(([name, parameters]) => ({ name, ...Object.fromEntries(parameters) }));

describe.each(matrixTargets)('$name', (target) => {
  test.each([
    [undefined, LEGACY],
    ['legacy', LEGACY],
    ['ietf', IETF],
    ['both', [...IETF, ...LEGACY]],
    [false, []],
  ])('headers: %p sends %j, and Retry-After only with a refusal', async (headers, names) => {
    const app = await startApp(target, { limit: 1, window: '1m', headers, store: stoppedStore() });
    const admitted = await app.get().expect(200);
    const refused = await app.get().expect(429).expect('retry-after', '60');
    expect(limitHeaders(admitted.headers)).toEqual(names);
    expect(limitHeaders(refused.headers)).toEqual(names);
    expect(admitted.headers).not.toHaveProperty('retry-after');
  });

  test('legacy headers count down, and give the reset in epoch seconds', async () => {
    const app = await startApp(target, { limit: 2, window: '1m' });
    const beforeMs = Date.now();
    const { headers } = await app.get().expect('x-ratelimit-limit', '2').expect('x-ratelimit-remaining', '1');
    expect(headers['x-ratelimit-reset']).toMatch(/^\d+$/);
    expect(headers['x-ratelimit-reset'] * 1000).toBeGreaterThanOrEqual(beforeMs + 60_000);
    expect(headers['x-ratelimit-reset'] * 1000).toBeLessThan(Date.now() + 61_000);

    await app.get().expect(200).expect('x-ratelimit-remaining', '0');
    await app.get().expect(429).expect('x-ratelimit-remaining', '0');
  });

  test('a token bucket shows its burst as the limit', async () => {
    const app = await startApp(target, { algorithm: 'token-bucket', limit: 10, window: '1s', burst: 50 });
    await app.get().expect('x-ratelimit-limit', '50').expect('x-ratelimit-remaining', '49');
  });

  test('at 1 per 60 s, a refusal at 45.2 s says Retry-After: 15', async () => {
    let nowMs = START_MS;
    const app = await startApp(target, {
      limit: 1,
      window: '60s',
      store: memoryStore({ clock: () => nowMs }),
    });
    await app.get().expect(200);
    nowMs = START_MS + 45_200;
    await app.get().expect(429).expect('retry-after', '15');
    nowMs = START_MS + 59_999;
    await app.get().expect(429).expect('retry-after', '1');
    nowMs = START_MS + 60_000;
    await app.get().expect(200);
  });

  test.each([
    'sliding-window',
    'sliding-log',
    'sliding-counter',
    'fixed-window',
    'token-bucket',
    'leaky-bucket',
  ])('%s with limit 0 refuses, with sound headers and no Retry-After', async (algorithm) => {
    const app = await startApp(target, { algorithm, limit: 0, window: '1m', headers: 'both' });
    const { headers, text } = await app.get().expect(429);
    expect(headers).not.toHaveProperty('retry-after');
    expect(headers).toMatchObject({
      'x-ratelimit-limit': '0',
      'x-ratelimit-remaining': '0',
      'x-ratelimit-reset': expect.stringMatching(/^\d+$/),
    });
    expect(members(headers.ratelimit)).toMatchObject([{ name: 'default', r: 0 }]);
    expect(members(headers['ratelimit-policy'])).toMatchObject([{ name: 'default', q: 0 }]);
    expect(JSON.stringify(headers) + text).not.toMatch(/NaN|Infinity/);
  });

  test('a cost that can never fit gets no Retry-After', async () => {
    const app = await startApp(target, { limit: 5, window: '1m', cost: 6 });
    expect((await app.get().expect(429)).headers).not.toHaveProperty('retry-after');
  });

  test('an override changes the answer and its headers, and text that is no address is refused', async () => {
    const app = await startApp(target, {
      name: 'api',
      limit: 1,
      window: '1h',
      headers: 'both',
      overrides: true,
    });
    await app.get().expect(200);
    await app.get().expect(429);
    await app.limiter.override({ rule: 'api', subject: app.handled[0]!.decision!.results[0], limit: 2 });
    await app
      .get()
      .expect(200)
      .expect('x-ratelimit-limit', '2')
      .expect('ratelimit-policy', '"api";q=2;w=3600');
    await app.get().expect(429);
    await expect(app.limiter.override({ rule: 'api', subject: 'hunter2', limit: 2 })).rejects.toThrow(
      'counts by address',
    );
  });

  describe('IETF fields', () => {
    const fieldsFor = async (options: object) => {
      const app = await startApp(target, { headers: 'ietf', store: stoppedStore(), ...options });
      const { headers } = await app.get().expect(200);
      return { state: members(headers.ratelimit), policy: members(headers['ratelimit-policy']) };
    };

    test('name the rule, its quota and what is left', async () => {
      expect(await fieldsFor({ name: 'api', limit: 20, window: '5s' })).toEqual({
        state: [{ name: 'api', r: 19, t: 5 }],
        policy: [{ name: 'api', q: 20, w: 5 }],
      });
    });

    test('hold whole numbers for the smallest and largest rules', async () => {
      expect(await fieldsFor({ limit: 2, window: '500ms' })).toMatchObject({
        state: [{ t: 1 }],
        policy: [{ w: 1 }],
      });
      expect(await fieldsFor({ limit: 1e12, window: '400d' })).toMatchObject({
        state: [{ r: 1e12 - 1 }],
        policy: [{ q: 1e12, w: 400 * 86_400 }],
      });
    });

    test('keep a name with quotes as text', async () => {
      const name = 'a "b", \\c;r=9';
      expect(await fieldsFor({ name, limit: 2, window: '1s' })).toMatchObject({
        state: [{ name, r: 1 }],
        policy: [{ name, q: 2 }],
      });
    });

    test('cover the rule closest to exhaustion', async () => {
      const { state, policy } = await fieldsFor({
        rules: [
          { name: 'day', limit: 900, window: '1d' },
          { name: 'burst', limit: 2, window: '5s' },
        ],
      });
      expect(state).toContainEqual({ name: 'burst', r: 1, t: 5 });
      expect(policy).toContainEqual({ name: 'burst', q: 2, w: 5 });
    });

    test('never promise quota later than Retry-After', async () => {
      let nowMs = START_MS;
      const store = memoryStore({ clock: () => nowMs });
      const app = await startApp(target, { limit: 2, window: '1m', headers: 'ietf', store });
      await app.get();
      nowMs += 40_000;
      await app.get();
      const { headers } = await app.get().expect(429).expect('retry-after', '20');
      expect(members(headers.ratelimit)).toEqual([{ name: 'default', r: 0, t: 20 }]);
    });
  });

  test('of several refusing rules, the one with the longest wait is shown', async () => {
    const rules = [
      { name: 'second', limit: 1, window: '1s' },
      { name: 'hour', limit: 1, window: '1h' },
      { name: 'minute', limit: 1, window: '1m' },
    ];
    const app = await startApp(target, { rules, store: stoppedStore() });
    await app.get().expect(200);
    await app.get().expect(429).expect('retry-after', '3600');
  });

  describe('stacked limiters', () => {
    const tight = { name: 'tight', limit: 2, window: '1h', headers: 'both' };
    const loose = { name: 'loose', limit: 100, window: '1h', headers: 'both' };

    test.each([
      ['first', [tight, loose]],
      ['last', [loose, tight]],
    ])('show the tightest when it comes %s', async (_place, stack) => {
      const app = await startApp(target, stack);
      for (const [status, remaining] of [
        [200, 1],
        [200, 0],
        [429, 0],
      ]) {
        const { headers } = await app.get().expect(status);
        expect(headers).toMatchObject({ 'x-ratelimit-limit': '2', 'x-ratelimit-remaining': `${remaining}` });
        expect(members(headers.ratelimit)).toContainEqual(
          expect.objectContaining({ name: 'tight', r: remaining }),
        );
      }
    });

    test('show the one that refuses, though an earlier one has less left', async () => {
      const app = await startApp(target, [
        { ...tight, limit: 1 },
        { ...loose, cost: 101 },
      ]);
      await app.get().expect(429).expect('x-ratelimit-limit', '100');
    });

    test('keep the headers when a later one skips', async () => {
      const app = await startApp(target, [loose, { ...tight, skip: () => true }]);
      await app.get().expect(200).expect('x-ratelimit-limit', '100');
    });

    test('show the next when the tightest sends no headers', async () => {
      const app = await startApp(target, [{ ...tight, headers: false }, loose]);
      await app.get().expect(200).expect('x-ratelimit-limit', '100');
    });
  });
});
