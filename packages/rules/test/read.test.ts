import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { rulesFile } from 'rate-limiter-kit/rules';
import { parse } from 'yaml';
import { ruleShape } from '../../core/src/rules/schema';
import { readRulesFile } from '../src/internal';
import { jsonSchema } from '../src/json-schema';
import { limitOf, saved } from './files';

const fixtures = ['yaml', 'json'].map((extension) => join(__dirname, `fixtures/format-1.${extension}`));
const many = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

test('format 1 opens, with every field, alike from YAML and JSON', () => {
  const policy = readRulesFile(fixtures[0]!);
  expect(readRulesFile(fixtures[1]!)).toEqual(policy);
  const { rules: quotas } = readRulesFile(join(__dirname, 'fixtures/format-1-quotas.yaml'));
  expect(quotas).toMatchObject([
    { limit: 'attr:quota', anchor: '2026-01-31', notifyAt: [0.8, 1], onStoreError: 'reconcile' },
    { limit: { values: { top: 'unlimited' } }, anchor: '2026-02-03T09:30:00Z' },
    { lockout: [60_000, 900_000, 3_600_000], resetOnSuccess: true },
  ]);
  const { rules: slots } = readRulesFile(join(__dirname, 'fixtures/format-1-release.yaml'));
  const { rules: metered } = readRulesFile(join(__dirname, 'fixtures/format-1-metering.yaml'));
  expect(new Set([...policy.rules, ...quotas, ...slots, ...metered].flatMap(Object.keys))).toEqual(
    new Set(Object.keys(ruleShape)),
  );
  expect(policy.rules.map(({ window }) => window)).toEqual([1000, 900_000, 1000, 'month']);
  expect(policy).toMatchObject({ exempt: ['10.0.0.0/8'], deny: ['203.0.113.7', '2001:db8::/32'] });
});

test.each([
  '\uFEFFrules:\r\n- limit: 5\r\n  window: 1m\r\n  match:\r\n    method: POST\r\n',
  '# limits\rrules:\r- limit: 5\r  window: 1m\r  match: { method: POST }',
  'version: "1"\nrules: [{ limit: "5", window: 1 minute, algorithm: Sliding-Window, match: { method: post } }]',
  '\uFEFF{\r\n\t"rules": [\r\n\t\t{"limit":5,"window":"60000","match":{"method":"Post"}}\r\n\t]\r\n}',
])('reads %j', (text) => {
  expect(readRulesFile(saved(text)).rules).toEqual([
    { algorithm: 'sliding-window', limit: 5, window: 60_000, match: { method: 'POST' } },
  ]);
});

test('1,000 rules may share an anchor', () => {
  const text = `rules:\n- &base { name: a, limit: 5, window: 1s }\n${many(999, (i) => `- { <<: *base, name: r${i} }`)}`;
  expect(readRulesFile(saved(text)).rules[999]).toMatchObject({ name: 'r998', limit: 5 });
});

test.each<[string, string | Buffer, RegExp]>([
  ['a typo', limitOf(5).replace('limit', 'limt'), /:4:5: .*"rules\[0\].limt".*Did you mean "limit"/],
  [
    'a merge without its *',
    'rules:\n  - &a { limit: 1, window: 1s }\n  - <<: a',
    /:3:5: "<<" takes an alias/,
  ],
  ['a missing field', 'rules:\n\n  - limit: 5', /:3:5: "rules\[0\].window" is missing/],
  ['1M', limitOf(5).replace('1h', '1M'), /:3:5: "rules\[0\].window" is ambiguous.*'1M'/],
  ['1.000', limitOf('1.000'), /:4:12: "limit" is ambiguous: write 1000 or 1/],
  ['a duplicate key', `${limitOf(5)}    limit: 6`, /:5:5: 'limit' is already set on line 4/],
  ['a duplicate JSON key', '{"rules": [],\n"rules": []}', /:2:1: 'rules' is already set/],
  ['a later format', 'plans: []\nversion: 2', /:2:1: "version" must be 1/],
  ['a bad address', 'rules: []\ndeny:\n- ::1\n- 10.0.0/33', /:4:3: "deny\[1\]" must be an address/],
  ['tabs', 'rules:\n\t- limit: 5', /:2:1: Indent with spaces/],
  ['two documents', 'rules: []\n---\nrules: []', /:2:1: A second document/],
  ['cut-off JSON', '{"rules": [{"limit": 5', /:1:\d+: .*brackets/],
  ['only comments', '# soon\n', /: The file is empty/],
  ['a bare list', '- limit: 5', /:1:1: .*top-level "rules"/],
  ['UTF-16', Buffer.from('\uFEFFrules: []', 'utf16le'), /: .*Save it as UTF-8/],
  ['over 1 MB', '#'.repeat(2 ** 20 + 1), /: .*at most 1 MB/],
  ['1,001 rules', `rules:\n${many(1001, () => '- {}')}`, /:1:1: .*at most 1,000 rules/],
  [
    'runaway aliases',
    `a0: &a0 [x]\n${many(40, (i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`)}`,
    /:\d+:\d+: The aliases expand/,
  ],
  ['an alias loop', 'rules: &a [*a]', /:1:12: The aliases expand/],
  ['an unknown alias', 'rules: *a', /:1:8: There is no anchor/],
  ['deep nesting', '['.repeat(5000), /:1:\d+: /],
])('refuses %s', (_, content, message) => {
  const open = (): unknown => rulesFile(saved(content));
  expect(open).toThrow(
    expect.objectContaining({
      code: 'INVALID_RULES_FILE',
      message: expect.stringMatching(`limits.yaml${message.source}`),
    }),
  );
});

test('refuses a missing file, a directory and bad arguments', () => {
  expect(() => rulesFile(join(__dirname, 'none.yaml'), { watch: true })).toThrow(
    /none.yaml: There is no such file/,
  );
  expect(() => rulesFile(__dirname)).toThrow(/is a directory/);
  expect(() => rulesFile(undefined as never)).toThrow(/needs a path/);
  expect(() => rulesFile(fixtures[0]!, { wach: true } as never)).toThrow(/Did you mean "watch"/);
});

describe('the JSON Schema', () => {
  const accepts = new Ajv({ allowUnionTypes: true }).compile(jsonSchema());
  const good = readFileSync(fixtures[0]!, 'utf8');

  test('accepts format 1, and needs rules', () => {
    expect(fixtures.map((path) => accepts(parse(readFileSync(path, 'utf8'))))).toEqual([true, true]);
    expect(accepts({})).toBe(false);
  });

  test.each([
    ['exempt:', 'exmpt:'],
    ['blockFor:', 'blockfor:'],
    ['method:', 'methd:'],
    ['values:', 'value:'],
    ['token-bucket', 'token-buket'],
    ['count: failed', 'count: faild'],
    ['key: global', 'key: globl'],
    ['version: 1', 'version: 2'],
    ['    limit: 5\n', ''],
    ['    window: 1s\n', ''],
  ])('refuses %j changed to %j', (right, wrong) => {
    expect(accepts(parse(good.replace(right, wrong)))).toBe(false);
  });
});
