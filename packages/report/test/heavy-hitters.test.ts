import { Counted, HeavyHitters } from '../src/heavy-hitters';

test('a flood of one-off keys stays bounded, and hides neither an early nor a late heavy key', () => {
  const keys = new HeavyHitters(2048, Counted);
  for (let i = 0; i < 500; i++) keys.add('early');
  for (let i = 0; i < 100_000; i++) {
    keys.add(`once-${i}`);
    if (i >= 80_000 && i % 100 === 0) keys.add('late');
  }
  expect(keys.all().length).toBeLessThanOrEqual(2048);
  expect(keys.floor).toBeGreaterThan(0);
  const [early, late] = keys.ranked(2);
  expect([early.key, early.count, late.key]).toEqual(['early', 500, 'late']);
  expect(late.count).toBeGreaterThan(180);
  expect(late.count).toBeLessThanOrEqual(200);
});

test('a small one finds the commonest key among many rare ones', () => {
  const paths = new HeavyHitters(32, Counted);
  for (let i = 0; i < 5000; i++) paths.add(i % 10 === 9 ? '/often' : `/${i}`);
  expect(paths.ranked(1)).toMatchObject([{ key: '/often' }]);
});

test('counts a key apart in each group, and exactly until it is full', () => {
  const keys = new HeavyHitters(2, Counted);
  for (const group of ['a', 'b', 'a']) keys.add('ann', group);
  expect([keys.get('ann', 'a')?.count, keys.get('ann', 'b')?.count, keys.floor]).toEqual([2, 1, 0]);
});
