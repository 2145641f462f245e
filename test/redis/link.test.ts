import { link, withConstants } from '../../packages/redis/src/link';

test('a constant is written in where its name stands, but not in a string or a longer name', () => {
  const source = "local SET, NAME = import('constants')\ncall('SET', '--', SET, RESET, NAME) -- it's SET";
  expect(withConstants(source, { SET: 1, RESET: 2, NAME: ':log' }).trim()).toBe(
    `call('SET', '--', 1, RESET, ":log")`,
  );
});

test('an import that nothing provides fails when the script is built', () => {
  const [first, second] = ['local a, b = 1, 2\nexport(a)', "local a = import('first')"];
  expect(link({ first, second })).toContain('local a = first__a');
  expect(() => link({ second, first })).toThrow('second imports a, which first has not exported');
  expect(() => link({ first, second: "local b = import('first')" })).toThrow('imports b');
  expect(() => withConstants("local A = import('constants')", {})).toThrow('unknown constant A');
});
