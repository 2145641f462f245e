// What `run` and the shared pause of `withRetry` do on every store.
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
import { withRetry } from 'rate-limiter-kit/client';
import { stores } from '../support/stores';

const limiters: Limiter[] = [];
afterEach(() => Promise.all(limiters.splice(0).map((limiter) => limiter.close())));

describe.each(stores)('$name', ({ create }) => {
  function setUp(...rules: Rule[]) {
    const clock = { nowMs: Date.UTC(2030, 0, 1) };
    const limiter = createLimiter({ store: create(() => clock.nowMs), storeTimeout: '10s', rules });
    limiters.push(limiter);
    return { limiter, clock };
  }

  test('run starts jobs by priority, and frees the slot however each ends', async () => {
    const { limiter } = setUp({
      name: 'slots',
      key: 'global',
      algorithm: 'concurrency',
      limit: 1,
      window: '1h',
    });
    const taken = await limiter.consume('a');
    const started: string[] = [];
    const jobs = {
      low: () => 'result',
      normal: () => Promise.reject('later'),
      high: () => {
        throw 'at once';
      },
    };
    const ends = (['low', 'normal', 'high'] as const).map((priority) =>
      limiter
        .run('a', () => (started.push(priority), jobs[priority]()), { priority })
        .catch((error) => ({ error })),
    );
    await limiter.usage('a');
    await taken.release();
    expect(await Promise.all(ends)).toEqual(['result', { error: 'later' }, { error: 'at once' }]);
    expect(started).toEqual(['high', 'normal', 'low']);
    expect((await limiter.usage('a'))[0]!.used).toBe(0);
  });

  test.each(['global', 'ip'] as const)(
    'under a key of %s, the longest of racing pauses holds',
    async (key) => {
      const { limiter, clock } = setUp({ name: 'rpm', key, limit: 100, window: '1m' });
      // Each call is in flight before any is answered.
      const pauseFor = (...seconds: number[]) => {
        const answers: (() => void)[] = [];
        const fetch = (url) =>
          new Promise<Response>((resolve) => {
            const headers = { 'retry-after': url.split('/').pop() };
            answers.push(() => resolve(new Response(null, { status: 429, headers })));
            if (answers.length === seconds.length) for (const answer of answers) answer();
          });
        const api = withRetry(fetch, { limiter, subject: 'a', maxAttempts: 1 });
        return Promise.all(seconds.map((each) => api(`http://127.0.0.1/${each}`)));
      };
      await pauseFor(5, 30, 61, 10);
      expect(await limiter.peek('a')).toMatchObject({ reason: 'blocked', retryAfterMs: 30_000 });
      clock.nowMs += 30_000;
      expect(await limiter.consume('a')).toMatchObject({ allowed: true, remaining: 95 });
    },
  );
});
