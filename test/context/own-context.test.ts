import { AsyncLocalStorage } from 'node:async_hooks';
import { createLimiter, type Limiter, type LimiterOptions } from 'rate-limiter-kit';
import { stores } from '../support/stores';
import { until } from '../support/until';

const storage = new AsyncLocalStorage<number>();
const CALLERS = [0, 1, 2, 3, 4];

/** Makes the calls in one turn, so that Redis gets one batch. Gives the context in which each went on. */
function callTogether(call: () => Promise<unknown>) {
  return Promise.all(CALLERS.map((id) => storage.run(id, () => call().then(() => storage.getStore()))));
}

describe.each(stores)('with $name', ({ create }) => {
  let limiter: Limiter;
  let heard: unknown[];
  afterEach(() => limiter.close());

  function open(options: LimiterOptions, clock = Date.now) {
    limiter = createLimiter({ ...options, store: create(clock), storeTimeout: 10_000 });
    heard = [];
    limiter.on('decision', () => heard.push(storage.getStore()));
  }

  test.each<[string, 'consume' | 'wait', LimiterOptions]>([
    ['a decision', 'consume', { limit: 3, window: '1h' }],
    ['a hold', 'wait', { algorithm: 'leaky-bucket', limit: 50, window: '1s', queue: 10 }],
    ['a wait', 'wait', { limit: 2, window: 30 }],
  ])("a caller and its 'decision' event keep the caller's context through %s", async (_, method, options) => {
    open(options);
    expect(await callTogether(() => limiter[method]('ann'))).toEqual(CALLERS);
    expect(heard).toEqual(CALLERS);
  });

  test("after an update, a waiter's key is read in that waiter's context", async () => {
    open({ rules: [{ name: 'old', limit: 1, window: '1h' }] }, () => 1e12);
    const waits = callTogether(() => limiter.wait({ ip: '192.0.2.1' }));
    await until(() => heard.length === 1);
    const keyed: unknown[] = [];
    const key = () => `${keyed.push(storage.getStore())}`;
    limiter.update([{ name: 'new', limit: 1, window: '1h', key }]);
    await waits;
    expect(keyed).toEqual(CALLERS.slice(1));
  });
});
