import type { RulesFeed } from 'rate-limiter-core/kernel';
import { storedRules } from 'rate-limiter-kit/rules';
import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';
import { cells, sqlite } from './store-app';

const save = scratchFolder();
const backend = sqlite();
const rules = (...args: string[]) => rateLimiter(['rules', ...args, ...backend.flags()]);
const rule = (name: string, more = {}) => ({ name, limit: 5, window: '1m', ...more });
const FIRST = '# Trial \u200d plan\r\nrules:\r\n  - { name: api, limit: 5, window: 1m }\r\n';

test('show gives the text back, and a rollback adds a version', async () => {
  await rules('push', save(FIRST), '--author', 'ops', '--note', 'First');
  await rules('push', save({ rules: [rule('api', { limit: 9 })] }), '--author', 'ci');
  expect((await rules('show', '1')).stdout).toBe(FIRST);
  expect((await rules('rollback', '1', '--author', 'ops')).stdout).toMatch(
    /^Stored version 3 .*\nChanges api/,
  );
  expect((await rules('show')).stdout).toBe(FIRST);
  expect(JSON.parse((await rules('history', '--json')).stdout)).toEqual([
    { version: 3, author: 'ops', note: 'Rollback to version 1', createdAt: expect.any(Number) },
    { version: 2, author: 'ci', note: null, createdAt: expect.any(Number) },
    { version: 1, author: 'ops', note: 'First', createdAt: expect.any(Number) },
  ]);
  expect(((await storedRules({ store: backend.store() })) as RulesFeed).current().version).toBe(3);
  expectFailure(await rules('rollback', '7'), 'no version 7 .* versions 1 to 3');
  expectFailure(await rules('show', '--name', 'other'), 'no stored rules named "other"');
});

test('diff and push say what changes, and whose counts start again', async () => {
  await rules(
    'push',
    save({ deny: ['192.0.2.1'], rules: ['same', 'a', 'b', 'c', 'old'].map((name) => rule(name)) }),
  );
  const file = save({
    exempt: ['10.0.0.0/8'],
    rules: [
      rule('same', { window: '60s' }),
      rule('a', { limit: 6 }),
      rule('b', { algorithm: 'token-bucket' }),
      rule('c', { key: 'header:x-key' }),
      rule('new'),
    ],
  });
  for (const action of ['diff', 'push'])
    expect(
      (await rules(action, file)).stdout
        .split('\n')
        .filter((line) => /^\S/.test(line))
        .slice(1),
    ).toEqual([
      'Changes a (limit). It keeps its counts.',
      expect.stringMatching(/^Changes b .* counts start again, because its algorithm/),
      'Changes c (key). Its counts start again, because its key changes.',
      'Adds new, whose counts start from zero.',
      'Removes old.',
      'Adds 10.0.0.0/8 to "exempt".',
      'Removes 192.0.2.1 from "deny".',
    ]);
  expect((await rules('diff', file)).stdout).toBe(
    'Compared with version 2 of "default":\nNo rule or list changes.\n',
  );
});

test('a bad or large file changes nothing', async () => {
  const bad = save('rules: [{ limt: 5 }]');
  expect(await rules('push', bad)).toEqual({ ...(await rateLimiter(['check', bad])), code: 1 });
  expectFailure(await rules('push', save(`${FIRST}#${'é'.repeat(131_072)}`)), 'at most 256 KB');
  expect(await backend.contents()).toEqual([]);
});

test("users' text stays text", async () => {
  const name = ['--name', '{a}\u202e'];
  const pushed = await rules(
    'push',
    save(`${FIRST}# \x1b[2J`),
    ...name,
    '--note',
    'a\n\x1b[2J',
    '--author',
    '\x9b',
  );
  expect(pushed.stdout).toContain('"{a}\\u202e"');
  expect(cells((await rules('history', ...name)).stdout)[0]!.slice(-2)).toEqual([
    '\\u009b',
    'a\\u000a\\u001b[2J',
  ]);
  expect((await rules('show', ...name)).stdout).toBe(`${FIRST}# \\u001b[2J`);
});

test('an empty name, a long note and a word for a version are wrong usage', async () => {
  for (const args of [['1', '--name', ''], ['1', '--note', 'x'.repeat(501)], ['last']])
    expect((await rules('rollback', ...args)).code).toBe(2);
});
