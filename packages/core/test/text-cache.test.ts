import { cachedByText } from '../src/keys/text-cache';

function counting() {
  const calls = { count: 0 };
  return { calls, upper: cachedByText((text) => (calls.count++, text.toUpperCase())) };
}

test('a text that comes again is not computed again', () => {
  const { calls, upper } = counting();
  for (let pass = 0; pass < 3; pass++) for (let i = 0; i < 10_000; i++) upper(`key${i}`);
  expect([upper('key7'), calls.count]).toEqual(['KEY7', 10_000]);
});

test('a long text is kept only until the next one', () => {
  const { calls, upper } = counting();
  for (const text of ['a', 'a', 'b', 'a']) upper(text.repeat(1000));
  expect(calls.count).toBe(3);
});

test('a flood is forgotten, and a text that keeps coming during it is not', () => {
  const { calls, upper } = counting();
  for (let i = 0; i < 600_000; i++) upper(i % 1000 === 0 ? 'regular' : `flood${i}`);
  expect(calls.count).toBe(599_401);
  upper('flood1');
  expect(calls.count).toBe(599_402);
});
