import type { Rule } from 'rate-limiter-kit';
import { scratchFolder } from './scratch';
import { cells, OTHER_TABLE, remaining, sqlite, storeApp } from './store-app';

const save = scratchFolder();

const IP = '192.0.2.1';
const HOURLY = { limit: 3, window: '1h' };
const RULES: Rule[] = [
  { name: 'GET /a/:id {%}', ...HOURLY },
  { name: 'api', ...HOURLY, key: 'header:x-api-key' },
  { name: 'site', limit: 100, window: '1h', key: 'global' },
];
const FILE = ['--rules', save({ rules: RULES })];
const REQUEST = { ip: IP, headers: { 'x-api-key': 'secret' } };

const { app, contents, keys } = storeApp(sqlite());

describe.each([
  ['with a rules file', FILE],
  ['without one', []],
])('%s', (_, file) => {
  test.each([
    [IP, REQUEST, [3, 2, 99]],
    ['secret', REQUEST, [2, 3, 99]],
    [IP, { ip: IP }, [3, 3, 99]],
    ['2001:DB8:0:1::9', { ip: '2001:db8::1' }, [3, 3, 99]],
    ['global', REQUEST, [2, 2, 99]],
  ])('reset %s after %j leaves %j', async (subject, request, left) => {
    const limiter = app(RULES);
    await limiter.consume(request);
    expect((await keys('reset', subject, ...file)).code).toBe(0);
    expect(await remaining(limiter, request)).toEqual(left);
  });

  test('a global rule is reached only by name', async () => {
    const limiter = app(RULES);
    await limiter.consume(REQUEST);
    expect((await keys('block', IP, '1h', '--rule', 'site', ...file)).code).toBe(1);
    await keys('reset', 'global', '--rule', 'site', ...file);
    expect(await remaining(limiter, REQUEST)).toEqual([2, 2, 100]);
  });

  test('block refuses a client that has not come yet, and stores no secret', async () => {
    const limiter = app(RULES);
    await limiter.consume(REQUEST);
    expect((await keys('block', '192.0.2.2', '2h', ...file)).stdout).toContain(
      'Blocked 192.0.2.2 for 2 hours',
    );
    await keys('block', 'stolen', '2h', ...file);
    for (const request of [{ ip: '192.0.2.2' }, { ip: IP, headers: { 'x-api-key': 'stolen' } }]) {
      expect((await limiter.consume(request)).retryAfterMs / 3_600_000).toBeCloseTo(2, 1);
    }
    expect((await limiter.consume(REQUEST)).allowed).toBe(true);
    expect((await contents()).join()).toContain('192.0.2.2');
    expect((await contents()).join()).not.toContain('stolen');
  });

  test.each(['2001:db8::1', '2001:db8::/56'])('block %s makes one block, of the prefix', async (subject) => {
    const limiter = app(RULES);
    await limiter.consume(REQUEST);
    await keys('block', subject, '1h', '--rule', RULES[0].name!, ...file);
    expect(await limiter.blocked()).toMatchObject([{ key: '2001:db8::/56' }]);
  });

  test('every key that "blocked" prints can be given to "reset"', async () => {
    // Beside a rule by header, text would be hashed.
    const plain = app([RULES[0]!]);
    for (const subject of ['a{b}%\x1b[2J\u202e', '~x']) await plain.block(subject, '1h');
    await plain.close();
    const limiter = app(RULES);
    for (const subject of ['2001:db8::1', { ip: IP }, REQUEST]) await limiter.block(subject, '1h');
    const { stdout } = await keys('blocked', ...file);
    expect(stdout).toContain('a{b}%\\u001b[2J\\u202e');
    expect(cells(stdout)).toHaveLength(7);
    for (const [, , key] of cells(stdout)) await keys('reset', key, ...file);
    expect(await limiter.blocked()).toEqual([]);
    expect((await keys('blocked', ...file)).stdout).toBe('No key is blocked.\n');
  });

  test("follows the app's table, subnet and hashing", async () => {
    const limiter = app(RULES, { namespace: OTHER_TABLE, ipv6Subnet: 64, hashKeys: true });
    await limiter.consume({ ip: '2001:db8::1' });
    await keys(
      'reset',
      '2001:db8::2',
      '--table',
      OTHER_TABLE,
      '--ipv6-subnet',
      '64',
      '--hash-keys',
      'true',
      ...file,
    );
    expect(await remaining(limiter, { ip: '2001:db8::1' })).toEqual([3, 3, 99]);
  });
});

test('show has a row for each plan, and tells a refusal from a block', async () => {
  const rules = [{ limit: { by: 'plan', values: { pro: 10 }, default: 1 }, window: '1h', blockFor: '1d' }];
  await app(rules).consume(IP);
  const { stdout, stderr } = await keys('show', IP, '--rules', save({ rules, exempt: [IP] }));
  expect(cells(stdout)).toEqual([
    ['default (plan pro)', IP, '9', '10', expect.any(String), 'admitted'],
    ['default (otherwise)', IP, '0', '1', expect.any(String), expect.stringMatching(/^refused for (1h|59m)/)],
  ]);
  expect(stderr).toContain('on the exempt list');
});

test('show has a row for each plan and model', async () => {
  const limit = { by: ['plan', 'model'], values: { free: 5, pro: { small: 10 } } };
  const rules = [{ limit, window: '1h', cost: 'attr:max' }];
  await app(rules).consume(IP, { cost: 2 });
  const { stdout } = await keys('show', IP, '--rules', save({ rules }));
  expect(cells(stdout).map(([name, , left]) => `${name} ${left}`)).toEqual([
    'default (plan free) 3',
    'default (plan pro, model small) 8',
    'default (otherwise) 3',
  ]);
});

test("show gives the usage of quotas, and reset reaches a customer's own period", async () => {
  const monthly = { algorithm: 'calendar-window', window: 'month', key: 'attr:org', cost: 1 } as const;
  const rules: Rule[] = [
    {
      ...monthly,
      name: 'own',
      limit: 'attr:quota',
      anchor: 'attr:since',
      notifyAt: 0.5,
      onStoreError: 'reconcile',
    },
    { ...monthly, name: 'fixed', limit: 10, anchor: 'attr:since' },
    { ...monthly, name: 'open', limit: 'unlimited' },
  ];
  const file = ['--rules', save({ rules })];
  const limiter = app(rules);
  // With a listener, the store also holds the notice's marker, which the command must not list.
  limiter.on('threshold', () => undefined);
  const request = { attrs: { org: 'acme', quota: 10, since: Date.now() - 10 * 86_400_000 } };
  await (await limiter.consume(request)).settle(15);
  const { stdout, stderr } = await keys('show', 'acme', ...file);
  const renewal = expect.stringMatching(/^(1[789]|2[01])d/);
  expect(cells(stdout)).toEqual([
    ['own', 'acme', 'unknown (15 used)', 'by quota', renewal, 'depends on the limit'],
    ['fixed', 'acme', '0 (15 used)', '10', renewal, expect.stringMatching(/^refused for (1[789]|2[01])d/)],
    ['open', 'acme', 'unlimited (15 used)', 'unlimited', expect.any(String), 'admitted'],
  ]);
  expect(stderr).toBe('');
  expect(
    cells((await keys('show', 'acme')).stdout)
      .map(([rule]) => rule)
      .sort(),
  ).toEqual(['fixed', 'open', 'own']);
  await keys('reset', 'acme', ...file);
  expect((await limiter.usage(request)).map(({ used }) => used)).toEqual([0, 0, 0]);
});

test.each([true, false])(
  'a lockout is listed, and reset starts its series again (file: %p)',
  async (withFile) => {
    const rules: Rule[] = [
      { limit: 1, window: '1d', key: 'attr:account', count: 'failed', lockout: ['2h', '9h'] },
    ];
    const file = withFile ? ['--rules', save({ rules })] : [];
    const limiter = app(rules);
    for (let round = 0; round < 2; round++) {
      await (await limiter.consume('ann')).settle(1);
      expect(cells((await keys('blocked', ...file)).stdout)).toEqual([
        ['default', expect.stringMatching(/^(2h|1h 59m)/), 'ann'],
      ]);
      expect((await keys('show', 'ann', ...file)).stdout).toMatch(/for (2h|1h 59m)/);
      await keys('reset', 'ann', ...file);
    }
  },
);

test('a combined key is named as it is stored', async () => {
  const rules: Rule[] = [{ ...HOURLY, key: ['attr:user', 'ip'] }];
  const file = save({ rules });
  const limiter = app(rules);
  expect(await keys('block', 'alice', '1h', '--rules', file)).toMatchObject({ code: 1, stdout: '' });
  await keys('block', `["alice","${IP}"]`, '1h', '--rules', file);
  expect((await limiter.peek({ ip: IP, attrs: { user: 'alice' } })).allowed).toBe(false);
});

test('block asks for the rule when one would store what another hashes', async () => {
  const file = save({ rules: [RULES[1], { name: 'user', ...HOURLY, key: 'attr:user' }] });
  expect((await keys('block', 'secret', '1h', '--rules', file)).code).toBe(2);
  expect(await contents()).toEqual([]);
  expect((await keys('block', 'alice', '1h', '--rules', file, '--rule', 'user')).code).toBe(0);
});

test('blocked lists one name under two algorithms, longest first, and marks shadow rules', async () => {
  const limiter = app([HOURLY]);
  await limiter.block(IP, '1h');
  const rules: Rule[] = [{ ...HOURLY, algorithm: 'token-bucket', mode: 'shadow' }];
  limiter.update(rules);
  await limiter.block('bob', '2h');
  const json = async (...args: string[]) =>
    JSON.parse((await keys('blocked', '--format', 'json', ...args)).stdout);
  const block = { rule: 'default', key: 'bob', retryAfterMs: expect.closeTo(7_200_000, -5), shadow: null };
  expect(await json()).toEqual([block, expect.objectContaining({ key: IP })]);
  expect(await json('--rules', save({ rules }))).toEqual([{ ...block, shadow: true }]);
});

test.each([
  [['block', IP, '1h'], 1, 'Nothing was blocked'],
  [['blocked'], 0, 'SQLite holds no keys in the table "rate_limits"'],
  [['show', IP, '--rule', 'apj', ...FILE], 1, 'no rule "apj"'],
  [['block', '192.0.2.0/24', '1h', ...FILE], 2, 'deny list'],
  [['block', '2001:db8::/32', '1h', ...FILE], 2, 'deny list'],
  [['block', IP, '60'], 2, 'needs a unit'],
  [['block', IP, '1M'], 2, 'ambiguous'],
  [['reset', ''], 2, 'must not be empty'],
  [['blocked', '--ipv6-subnet', '0'], 2, 'from 1 to 128'],
  [['blocked', '--table', '{', ...FILE], 2, '--table must be'],
])('%j on an empty store exits with %i', async (args, code, words) => {
  expect(await keys(...args)).toMatchObject({ code, stderr: expect.stringContaining(words) });
});
