import fc from 'fast-check';
import { createLimiter, type Subject } from 'rate-limiter-kit';
import { runsOf, seed } from '../../../test/support/seed';

const rule = { limit: 9, window: '1h', key: 'global' } as const;
const applies = async (match, subject: Subject) =>
  (await createLimiter({ ...rule, match }).peek(subject)).rule !== null;

test.each([
  ['/users/:id', ['/users/7', '/USERS/7/', '/users/7?x=1'], ['/users', '/users/7/posts', '/x/users/7']],
  ['/api/*', ['/api', '/api/', '/api/a/b'], ['/apix', '/']],
  ['/', ['/', '/?a', 'http://host'], ['/a']],
  ['/login', ['/./login', '/%2e/login', '/login/.', '/x/../login', '//x/login'], ['/x/login', '/.login']],
  ['*', ['/', '/a/b'], []],
  ['/files/:name.json', ['/files/a.json'], ['/files/a.xml']],
  ['/café', ['/caf%C3%A9', '/CAFÉ'], ['/cafe']],
])('path %s', async (path, covered, others) => {
  for (const each of covered) expect([each, await applies({ path }, { path: each })]).toEqual([each, true]);
  for (const each of others) expect([each, await applies({ path }, { path: each })]).toEqual([each, false]);
});

test.each([
  [{ plan: 'free' }, { plan: 'free' }, true],
  [{ plan: 'free' }, { plan: 'paid' }, false],
  [{ plan: ['free', 'trial'] }, { plan: 'trial' }, true],
  [{ plan: null }, {}, true],
  [{ plan: null }, { plan: 'free' }, false],
  [{ tier: 2, admin: false }, { tier: '2', admin: false }, true],
  [{ tier: 2, admin: false }, { tier: 2, admin: true }, false],
])('attrs %j on %j: %p', async (wanted, attrs, expected) => {
  expect(await applies({ attrs: wanted }, { attrs })).toBe(expected);
});

test('a function may be async, and sees the attributes', async () => {
  const match = async (_subject, { plan }) => plan === 'free';
  expect([await applies(match, { attrs: { plan: 'free' } }), await applies(match, {})]).toEqual([
    true,
    false,
  ]);
});

test('among many rules, a request meets those that fit, in their order', async () => {
  const paths = ['/a/:x', '/b', '/*', '/a/1', '/:x/1', '/a/2'];
  const limiter = createLimiter({ rules: paths.map((path) => ({ ...rule, name: path, match: { path } })) });
  const { results } = await limiter.consume({ path: '/a/1' });
  expect(results.map((result) => result.rule)).toEqual(['/a/:x', '/*', '/a/1', '/:x/1']);
});

test('no target crashes the matcher or escapes a catch-all', () => {
  const piece = fc.oneof(
    fc.constantFrom('/', '%', '%2f', '%e9', '\\', ';', '#', '?', '@', ':', '\n', '%0a'),
    fc.string({ unit: 'binary' }),
  );
  const target = fc.array(piece).map((pieces) => `/api/${pieces.join('')}`);
  const check = async (path: string) => expect(await applies({ path: '/api/*' }, { path })).toBe(true);
  return fc.assert(fc.asyncProperty(target, check), { seed, numRuns: runsOf(300) });
});
