import { createLimiter } from 'rate-limiter-kit';

beforeEach(() => void jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] }));
afterEach(() => void jest.useRealTimers());

test('resetAll admits a waiter that had been refused and was not yet asleep', async () => {
  const limiter = createLimiter({ algorithm: 'concurrency', limit: 1, window: '1m', maxWait: '5s' });
  await limiter.consume('ann');
  const admitted: boolean[] = [];
  void limiter.consume('ann').then(({ allowed }) => admitted.push(allowed));
  await limiter.resetAll();
  await jest.advanceTimersByTimeAsync(0);
  expect(admitted).toEqual([true]);
  await limiter.close();
});
