// As much of Jest as the stores' suites use, so that they run unchanged inside workerd.
import { equals, iterableEquality, subsetEquality } from '@jest/expect-utils';

type Body = (...args) => unknown;

export const cases: { name: string; run(): Promise<void> }[] = [];
const afterEachHooks: Body[] = [];
const path: string[] = [];

function describe(name: string, body: Body) {
  path.push(name);
  body();
  path.pop();
}

function test(name: string, body: Body) {
  const run = async () => {
    try {
      await body();
    } finally {
      for (const hook of afterEachHooks.toReversed()) await hook();
    }
  };
  cases.push({ name: [...path, name].join(' '), run });
}

const withEach = (define: typeof test) =>
  Object.assign(define, {
    each: (rows: unknown[]) => (name: string, body: Body) =>
      rows.forEach((row, i) =>
        define(`${name} #${i}`, () => (Array.isArray(row) ? body(...row) : body(row))),
      ),
  });

const MATCHERS = {
  toBe: Object.is,
  toEqual: (actual, expected) => equals(actual, expected, [iterableEquality]),
  toMatchObject: (actual, expected) => equals(actual, expected, [iterableEquality, subsetEquality]),
  toHaveLength: (actual, length) => actual.length === length,
  toBeLessThan: (actual, bound) => actual < bound,
  toBeNull: (actual) => actual === null,
  toContain: (actual, part) => actual.includes(part),
  toThrow(actual, words: string | RegExp = '') {
    try {
      actual();
      return false;
    } catch ({ message }) {
      return typeof words === 'string' ? message.includes(words) : words.test(message);
    }
  },
};

function expect(actual) {
  const matchers = (wrap: (check: Body) => unknown, wanted = true) =>
    Object.fromEntries(
      Object.entries(MATCHERS).map(([name, matches]) => [
        name,
        (expected) =>
          wrap((value) => {
            if (matches(value, expected) !== wanted)
              throw new Error(`expect(${JSON.stringify(value)}).${name}(${JSON.stringify(expected)})`);
          }),
      ]),
    );
  return {
    ...matchers((check) => check(actual)),
    not: matchers((check) => check(actual), false),
    rejects: matchers((check) => actual.then(() => Promise.reject(new Error('It did not reject.')), check)),
  };
}

expect.stringContaining = (part: string) => ({ asymmetricMatch: (text) => text.includes(part) });
expect.stringMatching = (pattern: RegExp) => ({ asymmetricMatch: (text) => new RegExp(pattern).test(text) });

Object.assign(globalThis, {
  describe: withEach(describe),
  test: withEach(test),
  afterEach: (hook: Body) => afterEachHooks.push(hook),
  expect,
});
