import { writeFileSync } from 'node:fs';
import Ajv from 'ajv';
import { createLimiter, memoryStore } from 'rate-limiter-kit';
import { rulesFile } from 'rate-limiter-kit/rules';
import { parse } from 'yaml';
import { QUIET_LOOKS } from '../src/changes';
import { readRulesFile } from '../src/internal';
import { jsonSchema } from '../src/json-schema';
import { WatchedFile } from '../src/watched-file';
import { saved } from './files';

const read = (text: string) => readRulesFile(saved(text));
const fileOf = (fields: object) =>
  `rules:\n-${Object.entries({ limit: 5, window: '1m', ...fields })
    .map(([name, value]) => ` ${name}: ${value}\n`)
    .join(' ')}`;
const MONTHLY = { algorithm: 'calendar-window', window: 'month' };
const accepts = new Ajv({ allowUnionTypes: true }).compile(jsonSchema());

test.each([
  [
    { limit: '1_000', window: '60_000' },
    { limit: 1000, window: 60_000 },
  ],
  [
    { window: 'minute', blockFor: 'Day' },
    { window: 60_000, blockFor: 86_400_000 },
  ],
  [
    { window: 'PT1M', blockFor: 'P1DT1H30M' },
    { window: 60_000, blockFor: 91_800_000 },
  ],
  [{ window: 'pt0.5s' }, { window: 500 }],
  [{ window: 'day', algorithm: 'calendar-window' }, { window: 'day' }],
  [{ match: '{ method: " POST ", path: " /a " }' }, { match: { method: 'POST', path: '/a' } }],
  [{ match: '{ attrs: { id: 1_000 } }' }, { match: { attrs: { id: '1_000' } } }],
  [{ limit: 'Unlimited' }, { limit: 'unlimited' }],
  [{ limit: 'attr:quota' }, { limit: 'attr:quota' }],
  [
    { limit: '{ by: plan, values: { a: 1, b: unlimited } }' },
    { limit: { values: { a: 1, b: 'unlimited' } } },
  ],
  [
    { unit: 'Tokens', cost: 'attr:max', limit: '{ by: [plan, model], values: { a: 1, b: { c: 1_000 } } }' },
    { unit: 'tokens', cost: 'attr:max', limit: { by: ['plan', 'model'], values: { a: 1, b: { c: 1000 } } } },
  ],
  [{ ...MONTHLY, anchor: '2026-01-31' }, { anchor: '2026-01-31' }],
  [{ ...MONTHLY, anchor: '2026-01-31 09:30:00+01:00' }, { anchor: '2026-01-31T09:30:00+01:00' }],
  [{ ...MONTHLY, anchor: 1769817600000 }, { anchor: 1769817600000 }],
  [
    { ...MONTHLY, anchor: 'attr:since', timeZone: 'attr:zone' },
    { anchor: 'attr:since', timeZone: 'attr:zone' },
  ],
  [
    { ...MONTHLY, notifyAt: '[.8, "1"]', onStoreError: 'reconcile' },
    { notifyAt: [0.8, 1], onStoreError: 'reconcile' },
  ],
  [
    { key: 'attr:account', count: 'failed', lockout: '[1m, 1h]', resetOnSuccess: true },
    { lockout: [60_000, 3_600_000], resetOnSuccess: true },
  ],
])('reads %j, and the JSON Schema accepts it', (written, meant) => {
  expect(read(fileOf(written))).toMatchObject({ rules: [meant] });
  expect(accepts(parse(fileOf(written)))).toBe(true);
});

test.each([
  { limit: true },
  { limit: '{ by: [plan, model], values: { a: { b: true } } }' },
  { unit: 'two words' },
  { anchor: '[1]' },
  { notifyAt: '{}' },
  { lockout: true },
  { resetOnSuccess: 'yes' },
  { onStoreError: 'retry' },
])('the JSON Schema refuses %j', (fields) => expect(accepts(parse(fileOf(fields)))).toBe(false));

test.each([
  ['', '2026-01-31'],
  ['', '!!timestamp 2026-01-31'],
  ['%YAML 1.1\n---\n', '2026-01-31'],
])("a YAML date is a day in the rule's time zone: %j %s", async (directive, anchor) => {
  const rules = rulesFile(saved(directive + fileOf({ ...MONTHLY, anchor, timeZone: 'America/New_York' })));
  const nowMs = Date.parse('2026-02-27T23:00:00-05:00');
  const limiter = createLimiter({ rules, store: memoryStore({ clock: () => nowMs }) });
  expect(limiter.consumeSync('acme').resetAfterMs).toBe(3_600_000);
  await limiter.close();
});

test.each([
  '// Limits\n{ "rules": [ /* one */ { "limit": 5, // five\n"window": "1m", "match": { "path": "/a/*/b//*" }, }] } // end',
  '{ "rules": [{ "limit": 5, "window": "1m", "match": { "path": /a/*/b//* } }] }',
])('tells comments from paths in %j', (text) => {
  expect(read(text).rules).toMatchObject([{ limit: 5, match: { path: '/a/*/b//*' } }]);
});

test.each([
  [fileOf({ window: 'P1M' }), /ambiguous/],
  [fileOf({ window: 'P1Y' }), /must be whole milliseconds/],
  [fileOf({ window: 'day' }), /calendar-window.*'1d'/],
  [fileOf({ limit: '1__0' }), /whole number/],
  ['/* a\nb */ { "rules": [\n/* c */ { "limt": 5 }] }', /:3:11: Unknown option/],
  [`rules: [${'[],'.repeat(300_000)}]`, /too many entries/],
  [fileOf({ ...MONTHLY, anchor: '2026-02-30' }), /:5:3: "rules\[0\].anchor" must be/],
  ['```yaml\nrules: []\n```', /:1:1: .*Markdown code fence/],
  ['Here it is:\n```json\n{"rules": []}\n```', /:2:1: .*Markdown code fence/],
  ['rules:\n- limit: 5\n\u00a0 window: 1m', /:3:1: .*no-break.*U\+00A0/],
  ['{"rules":\u00a0[]}', /:1:10: .*no-break/],
  ['# a\u00a0b\nrules: [{ name: "a\u00a0b", limt: 5 }]', /yaml:2:\d+: Unknown option/],
  [fileOf({ limit: '{ by: plan, values: { free: 1,\u00a0pro: 9 } }' }), /no-break.*in quotes/],
  [fileOf({ match: '{ attrs: { plan:\u00a0pro } }' }), /no-break/],
  ['['.repeat(101), /nested too deeply/],
  ['limit: 5\nwindow: 1m', /:1:1: .*single rule goes in a list/],
  ['rules:\n  limit: 5\n  window: 1m', /:1:1: .*single rule goes in a list/],
  [fileOf({ limit: '${LIMIT}' }), /:2:10: \$\{LIMIT\} is not filled in.*envsubst/],
  ['rules: [{ limit: ${LIMIT:-5}, window: 1m }]', /\$\{LIMIT:-5\} is not filled in/],
  ['{"rules": [{"limit": ${LIMIT}, "window": "1m"}]}', /\$\{LIMIT\} is not filled in/],
  [`rules: []\ndeny: [${'"::1",'.repeat(2000)} x, y]`, /"deny\[2000\]" must be an address/],
])('refusal %# says what to write', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test.each([
  [{ window: 60 }, /:3:3: "rules\[0\].window".*60s.*60ms/],
  [{ window: '"60"' }, /window"/],
  [{ window: 3600 }, /3600s/],
  [{ blockFor: 300 }, /blockFor"/],
  [{ count: 'failed', lockout: 60 }, /lockout"/],
  [{ count: 'failed', lockout: '[1m, 900]' }, /:5:17: "rules\[0\].lockout\[1\]".*900s/],
  [{ soft: '{ limit: 1, window: 10 }' }, /soft.window"/],
  [{ algorithm: 'leaky-bucket', maxWait: 5 }, /maxWait"/],
  [{ match: '{ attrs: { plan: "${PLAN}" } }' }, /\$\{PLAN\} is not filled in.*write \$\$\{PLAN\}/],
  [{ limit: '{ by: plan, values: { "${PLAN}": 1 } }' }, /is not filled in/],
])('%j is refused', (fields, message) => {
  expect(() => read(fileOf(fields))).toThrow(message);
});

test.each([
  [{ window: '60ms' }, { window: 60 }],
  [{ window: 1000 }, { window: 1000 }],
  [{ algorithm: 'leaky-bucket', maxWait: 0 }, { maxWait: 0 }],
  [{ name: 'a$${B}' }, { name: 'a${B}' }],
])('%j is meant as written', (fields, rule) => {
  expect(read(`$schema: \${folder}/schema.json\n${fileOf(fields)}`).rules).toMatchObject([rule]);
});

test.each([
  [{ window: 60 }, 'needs a unit'],
  [{ window: '7d' }, 'no "store"'],
])('a reload to %j keeps the last good rules', async (fields, advice) => {
  const path = saved(fileOf({}));
  const file = new WatchedFile(path);
  const limiter = createLimiter({ rules: file });
  const warnings: string[] = [];
  limiter.on('warning', ({ message }) => warnings.push(message));
  writeFileSync(path, `# changed\n${fileOf(fields)}`);
  for (let i = 0; i <= QUIET_LOOKS; i++) await file.look();
  await limiter.close();
  expect([limiter.rules, warnings]).toMatchObject([[{ window: 60_000 }], [expect.stringContaining(advice)]]);
});
