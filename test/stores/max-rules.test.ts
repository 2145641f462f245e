import { createLimiter } from 'rate-limiter-kit';
import { defineStore } from 'rate-limiter-kit/store';
import { plainBackend } from '../support/plain-backend';

test('rules that cannot share a transaction are refused at start-up', async () => {
  const start = (names: string) =>
    createLimiter({
      rules: [...names].map((name) => ({ name, limit: 1, window: '1h' })),
      store: defineStore(plainBackend(new Map(), { maxRows: 4 })),
    });
  expect(() => start('abcd')).toThrow(/may need 5 rows together, and Plain has a "maxRows" of 4. Raise it/);
  const limiter = start('abc');
  expect((await limiter.consume('client')).allowed).toBe(true);
  await limiter.close();
});
