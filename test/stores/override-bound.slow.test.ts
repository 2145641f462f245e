import { memoryStore } from 'rate-limiter-kit';
import { closeLimiters, openLimiter } from '../../packages/core/test/limiters';
import { MINUTE, START_MS } from './timeline';

afterEach(closeLimiters);

test('a store takes 100,000 overrides, and a further one only in the place of one that has ended', async () => {
  const time = { nowMs: START_MS };
  const store = memoryStore({ clock: () => time.nowMs });
  const limiter = openLimiter({ limit: 1, window: '1h', store, overrides: true });
  const set = (subject: string, duration?: string) =>
    limiter.override({ rule: 'default', subject, limit: 5, duration });
  await Promise.all(Array.from({ length: 100_000 }, (_, i) => set(`${i}`, i === 0 ? '1m' : undefined)));
  await expect(set('more')).rejects.toMatchObject({ code: 'TOO_MANY_OVERRIDES' });
  await set('5');
  time.nowMs += MINUTE;
  await set('more');
  await expect(set('yet more')).rejects.toMatchObject({ code: 'TOO_MANY_OVERRIDES' });
  expect(await limiter.overrides()).toHaveLength(100_000);
});
