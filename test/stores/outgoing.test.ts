// What `run` and the shared pause of `withRetry` do on every store.
import { createLimiter, type Limiter, type Rule } from 'rate-limiter-kit';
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
});
