import { postgres, redis } from './servers';
import { cells, sqlite, storeApp } from './store-app';

describe.each([
  ['Redis', redis],
  ['PostgreSQL', postgres],
  ['SQLite', sqlite],
])('%s', (_, start) => {
  const { app, keys } = storeApp(start());

  test('lists more blocks than one page holds', async () => {
    const limiter = app([{ limit: 3, window: '1h' }]);
    await Promise.all(Array.from({ length: 2100 }, (_, i) => limiter.block(`user${i}`, '1h')));
    expect(cells((await keys('blocked')).stdout)).toHaveLength(2100);
  });
});
