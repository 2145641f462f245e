import type { Store } from 'rate-limiter-kit';
import { ALGORITHM_NAMES } from '../../packages/core/src/algorithms/algorithm';
import { closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { stores } from '../support/stores';
import { DAY, MINUTE, START_MS } from './timeline';

afterEach(() => {
  jest.useRealTimers();
  return closeLimiters();
});

const open = (store: Store, ...rules: object[]) => openLimiter({ rules, store, storeTimeout: '20s' });

describe.each(stores)('resetAll on $name', ({ create }) => {
  test('forgets the counts, blocks and cached refusals of every algorithm and key', async () => {
    const rules = ALGORITHM_NAMES.map((algorithm) => ({
      name: `a:{${algorithm}}`,
      algorithm,
      limit: 1,
      window: algorithm === 'calendar-window' ? 'day' : '1h',
    }));
    const limiter = open(
      create(() => START_MS),
      ...rules,
      { name: 'all', key: 'global', limit: 99, window: '1h' },
    );
    const keys = ['ann', '', '{%}:', ...Array.from({ length: 40 }, (_, i) => `${i}`)];
    const allowed = async () =>
      (await Promise.all(keys.map((key) => limiter.consume(key)))).map((each) => each.allowed);
    await allowed();
    await limiter.block('bob', '1h');
    expect(await allowed()).not.toContain(true);

    await limiter.resetAll();
    expect(await limiter.blocked()).toEqual([]);
    expect((await limiter.usage('ann')).map(({ used }) => used)).toEqual(Array(rules.length + 1).fill(0));
    expect(await allowed()).not.toContain(false);
  });

  test('leaves the rules of another limiter alone', async () => {
    const store = create(() => START_MS);
    const [own, other] = ['api', 'api:2'].map((name) => open(store, { name, limit: 1, window: '1h' }));
    for (const limiter of [own, other])
      await Promise.all([limiter.consume('ann'), limiter.block('bob', '1h')]);
    await own.resetAll();
    const allowed = (limiter: typeof own) =>
      Promise.all(['ann', 'bob'].map(async (key) => (await limiter.peek(key)).allowed));
    expect([await allowed(own), await allowed(other)]).toEqual([
      [true, true],
      [false, false],
    ]);
  });

  test('starts lockouts and notices afresh', async () => {
    let nowMs = START_MS;
    const limiter = open(
      create(() => nowMs),
      { name: 'login', limit: 1, window: '1h', count: 'failed', lockout: ['1m', '1h'] },
      { name: 'quota', algorithm: 'calendar-window', limit: 2, window: 'month', notifyAt: [0.5] },
    );
    const notices = jest.fn();
    limiter.on('threshold', notices);
    for (const round of [1, 2]) {
      await (await limiter.consume('ann')).settle({ login: 1 });
      expect(await limiter.blocked()).toMatchObject([{ retryAfterMs: MINUTE }]);
      expect(notices).toHaveBeenCalledTimes(round);
      // By then only the number of lockouts is left of that rule's state.
      nowMs += 2 * MINUTE;
      await limiter.resetAll();
    }
  });

  test("keeps an earlier test's late settlement from the next test's count", async () => {
    const limiter = open(
      create(() => START_MS),
      { limit: 10, window: '1h' },
    );
    const [up, down] = [await limiter.consume('ann'), await limiter.consume('ann')];
    await limiter.resetAll();
    await limiter.consume('ann', { cost: 3 });
    await Promise.all([up.settle(5), down.refund()]);
    expect(await limiter.usage('ann')).toMatchObject([{ used: 3 }]);
  });

  test("works under Jest's fake timers, also when the next test sets the clock back", async () => {
    // pg's pool needs it.
    jest.useFakeTimers({ doNotFake: ['nextTick'] });
    const limiter = open(
      create(() => Date.now()),
      { algorithm: 'calendar-window', limit: 1, window: 'day' },
    );
    for (let round = 0; round < 2; round++) {
      jest.setSystemTime(START_MS);
      const allowed = async () => (await limiter.consume('ann')).allowed;
      expect([await allowed(), await allowed()]).toEqual([true, false]);
      jest.advanceTimersByTime(DAY);
      expect([await allowed(), await allowed()]).toEqual([true, false]);
      jest.advanceTimersByTime(2 * DAY);
      await limiter.resetAll();
    }
  });
});
