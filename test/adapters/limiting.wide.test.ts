import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { oneTarget, startApp, matrixTargets } from '../support/app';

const START_MS = Date.UTC(2030, 0, 1);
const one = { limit: 1, window: '1h' };

describe.each(matrixTargets)('$name', (target) => {
  test('speaks the protocol under test', async () => {
    const app = await startApp(target, one);
    await app.get();
    expect(app.handled[0]!.req.httpVersion).toBe(target.http2 ? '2.0' : '1.1');
  });

  test('puts the decision on the request', async () => {
    const app = await startApp(target, {
      limit: 2,
      window: '1m',
      store: memoryStore({ clock: () => START_MS }),
    });
    await app.statuses(3);
    expect(app.arrived.map(({ decision }) => decision)).toMatchObject([
      { allowed: true, rule: 'default', limit: 2, remaining: 1, resetAfterMs: 60_000, delayMs: 0 },
      { allowed: true, remaining: 0 },
      { allowed: false, remaining: 0, retryAfterMs: 60_000 },
    ]);
  });

  test('exposes the limiter, where an address names the counter of its requests', async () => {
    const app = await startApp(target, one);
    await app.limiter.consume('127.0.0.1');
    await app.get().expect(429);
    await app.limiter.reset('127.0.0.1');
    await app.get().expect(200);
  });

  test('apps given one limiter share its budget', async () => {
    const limiter = createLimiter({ limit: 2, window: '1h' });
    const [first, second] = [await startApp(target, { limiter }), await startApp(target, { limiter })];
    expect(first.limiter).toBe(limiter);
    await first.get().expect(200);
    await second.get().expect(200);
    await first.get().expect(429);
  });

  test('one limiter mounted twice charges once', async () => {
    const limiter = createLimiter({ limit: 2, window: '1h' });
    const app = await startApp(target, [{ limiter }, { limiter }]);
    expect(await app.statuses(3)).toEqual([200, 200, 429]);
  });

  test('one limiter mounted twice charges once with another between', async () => {
    const limiter = createLimiter({ limit: 2, window: '1h' });
    const app = await startApp(target, [{ limiter }, { limit: 9, window: '1h' }, { limiter }]);
    expect(await app.statuses(3)).toEqual([200, 200, 429]);
  });

  describe.each([
    ['plain', (callback) => callback],
    [
      'async',
      (callback) =>
        async (...args) =>
          callback(...args),
    ],
  ])('%s functions', (_kind, wrap) => {
    test('key', async () => {
      const app = await startApp(target, { ...one, key: wrap((req) => target.headersOf(req)['x-user']) });
      const users = ['ann', 'bob', 'ann'].map((user) => ({ 'x-user': user }));
      expect(await app.statuses(users)).toEqual([200, 200, 429]);
    });

    test('cost', async () => {
      const cost = wrap((req) => Number(target.headersOf(req)['x-cost']));
      const app = await startApp(target, { limit: 5, window: '1h', cost });
      const costs = ['3', '3', '2', '1'].map((value) => ({ 'x-cost': value }));
      expect(await app.statuses(costs)).toEqual([200, 429, 200, 429]);
    });

    test('limit and window', async () => {
      const store = memoryStore({ clock: () => START_MS });
      const app = await startApp(target, { limit: wrap(() => 2), window: wrap(() => '30s'), store });
      expect(await app.statuses(2)).toEqual([200, 200]);
      await app.get().expect(429).expect('retry-after', '30');
    });

    test('skip neither charges nor refuses, and sends no headers', async () => {
      const app = await startApp(target, { ...one, skip: wrap((req) => 'x-probe' in target.headersOf(req)) });
      const probe = { 'x-probe': '1' };
      expect(await app.statuses([probe, probe, {}, {}])).toEqual([200, 200, 200, 429]);

      const { headers } = await app.get(probe).expect(200);
      expect(Object.keys(headers).filter((name) => /ratelimit|retry/.test(name))).toEqual([]);
      expect(app.handled.at(-1)!.decision).toMatchObject({ allowed: true, rule: null });
    });

    test('attrs runs once for a request and feeds every rule', async () => {
      const attrs = jest.fn((req) => ({ user: target.headersOf(req)['x-user'], weight: 2 }));
      const app = await startApp(target, {
        attrs: wrap(attrs),
        rules: [
          { name: 'user', ...one, key: 'attr:user' },
          { name: 'site', limit: 4, window: '1h', key: 'global', cost: wrap((_req, { weight }) => weight) },
        ],
      });
      const users = ['ann', 'ann', 'bob', 'cy'].map((user) => ({ 'x-user': user }));
      expect(await app.statuses(users)).toEqual([200, 429, 200, 429]);
      expect(attrs).toHaveBeenCalledTimes(4);
    });
  });
});

describe('in any framework', () => {
  const target = oneTarget;

  test.each(['sliding-window', 'sliding-log', 'sliding-counter', 'fixed-window', 'token-bucket'])(
    '%s admits the limit out of simultaneous requests, and recovers',
    async (algorithm) => {
      let nowMs = START_MS;
      const store = memoryStore({ clock: () => nowMs });
      const app = await startApp(target, { algorithm, limit: 3, window: '1s', store });

      const responses = await Promise.all(Array.from({ length: 10 }, () => app.get()));
      expect(responses.filter(({ status }) => status === 429)).toHaveLength(7);
      expect(app.handled).toHaveLength(3);

      nowMs += 2000;
      expect(await app.statuses(4)).toEqual([200, 200, 200, 429]);
    },
  );

  test('a refusal by one rule charges no other', async () => {
    const app = await startApp(target, {
      rules: [
        { name: 'user', ...one, key: 'header:x-user' },
        { name: 'site', limit: 2, window: '1h', key: 'global' },
      ],
    });
    const users = ['ann', 'ann', 'ann', 'bob', 'cy'].map((user) => ({ 'x-user': user }));
    expect(await app.statuses(users)).toEqual([200, 429, 429, 200, 429]);
  });

  test('an unknown option throws at start-up, with the nearest name', async () => {
    await expect(startApp(target, { limit: 1, windowMs: 1000 })).rejects.toMatchObject({
      code: expect.any(String),
      message: expect.stringMatching(/windowMs.*\bwindow\b/s),
    });
  });
});
