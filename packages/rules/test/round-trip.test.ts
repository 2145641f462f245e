import fc from 'fast-check';
import { stringify } from 'yaml';
import { readRulesFile } from '../src/internal';
import { saved } from './files';
import { runsOf, seed } from '../../../test/support/seed';

const SEEDED = { seed, numRuns: runsOf(100) };
const UNITS_MS = {
  ms: 1,
  s: 1000,
  ' seconds': 1000,
  m: 60_000,
  ' minutes': 60_000,
  h: 3_600_000,
  d: 86_400_000,
};

/** A value as a user may write it, and what it means. */
type Spelled = fc.Arbitrary<[written: unknown, meant: unknown]>;

const asIs = (values: fc.Arbitrary<unknown>): Spelled => values.map((value) => [value, value]);

function object(fields: Record<string, Spelled>, requiredKeys: string[]): Spelled {
  const side = (pairs: object, i: number) =>
    Object.fromEntries(Object.entries(pairs).map(([name, pair]) => [name, pair[i]]));
  return fc.record(fields, { requiredKeys }).map((pairs) => [side(pairs, 0), side(pairs, 1)]);
}

/** Much of it means something else in YAML unless it is quoted. */
const text = fc.oneof(
  fc.constantFrom('007', '1.000', '1e3', 'null', 'no', '~', '*a', '&a', '- a', 'a: b', '#', 'constructor'),
  fc.string({ unit: 'grapheme', minLength: 1 }),
  fc.string({ minLength: 1 }).filter((value) => !value.includes('${')),
);
const number = fc.oneof(fc.nat(100), fc.integer({ min: 0, max: 1e12 }));
const whole: Spelled = fc.tuple(number, fc.boolean()).map(([n, quoted]) => [quoted ? `${n}` : n, n]);
const duration: Spelled = fc
  .tuple(fc.integer({ min: 1, max: 400 }), fc.constantFrom(...Object.entries(UNITS_MS)), fc.boolean())
  .map(([count, [unit, unitMs], bare]) => [
    bare && unitMs > 1 ? count * unitMs : `${count}${unit}`,
    count * unitMs,
  ]);
const table = object(
  {
    by: asIs(fc.constant('plan')),
    values: asIs(fc.dictionary(text, number, { minKeys: 1 })),
    default: whole,
  },
  ['by', 'values'],
);
const attrValue = fc.oneof(
  text,
  fc.string({ unit: 'binary' }),
  fc.integer(),
  fc.boolean(),
  fc.constant(null),
);

const rule = object(
  {
    name: asIs(text),
    algorithm: asIs(fc.constantFrom('sliding-window', 'sliding-log', 'fixed-window', 'token-bucket')),
    limit: fc.oneof(whole, table),
    window: duration,
    key: asIs(fc.constantFrom('ip', 'global', 'attr:user', ['header:x-api-key', 'ip'])),
    cost: whole,
    match: object(
      {
        method: fc.constantFrom(['post', 'POST'], ['GET', 'GET']),
        path: asIs(fc.constantFrom('/api/*', ['/', '/users/:id'])),
        attrs: asIs(fc.dictionary(text, attrValue, { maxKeys: 3 })),
      },
      [],
    ),
    soft: object({ limit: whole, window: duration }, ['limit', 'window']),
    blockFor: duration,
  },
  ['name', 'algorithm', 'limit', 'window'],
);
const rules = fc.uniqueArray(rule, {
  maxLength: 4,
  selector: ([, meant]) => (meant as { name: string }).name,
});

const writer = fc.constantFrom<(data: object) => string>(
  (data) => JSON.stringify(data),
  (data) => JSON.stringify(data, null, '\t'),
  (data) => stringify(data, { merge: true }),
  (data) => stringify(data, { merge: true, collectionStyle: 'flow' }),
  (data) => stringify(data, { defaultStringType: 'QUOTE_DOUBLE', indentSeq: false }),
);
const lineEnd = fc.constantFrom('\n', '\r\n', '\r');

test('rules mean the same in JSON and in every style of YAML', () => {
  const property = fc.property(rules, writer, lineEnd, (pairs, write, end) => {
    const content = write({ rules: pairs.map(([written]) => written) }).replaceAll('\n', end);
    expect(readRulesFile(saved(content)).rules).toEqual(pairs.map(([, meant]) => meant));
  });
  fc.assert(property, SEEDED);
});

test('an unknown field is reported at the line and column where it stands', () => {
  const some = rules.filter(({ length }) => length > 0);
  const property = fc.property(some, fc.nat(), writer, lineEnd, (pairs, pick, write, end) => {
    const at = pick % pairs.length;
    const list = pairs.map(([written], i) => (i === at ? { ...(written as object), misspelt: 1 } : written));
    const lines = write({ rules: list }).split('\n');
    const line = lines.findIndex((each) => each.includes('misspelt'));
    const column = lines[line]!.search(/"?misspelt/);
    expect(() => readRulesFile(saved(lines.join(end)))).toThrow(
      new RegExp(`limits.yaml:${line + 1}:${column + 1}: .*"rules\\[${at}\\].misspelt"`),
    );
  });
  fc.assert(property, SEEDED);
});
