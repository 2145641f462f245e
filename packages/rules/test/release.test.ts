import { stringify } from 'yaml';
import { readRulesFile } from '../src/internal';
import { jsonSchema } from '../src/json-schema';
import { saved } from './files';

const RULE = { name: 'work', algorithm: 'concurrency', limit: 5, window: 60_000, release: 'handler' };

test.each([JSON.stringify, stringify])('"release" is read as it was written', (write) => {
  expect(readRulesFile(saved(write({ rules: [RULE] }))).rules).toEqual([RULE]);
});

test.each([{ release: 'handlr' }, { algorithm: 'token-bucket' }])('%j is refused', (change) => {
  expect(() => readRulesFile(saved(stringify({ rules: [{ ...RULE, ...change }] })))).toThrow(/release/);
});

test('the JSON Schema lists its values', () => {
  expect(JSON.stringify(jsonSchema())).toMatch(/"release":\{[^}]*"enum":\["response","handler"\]/);
});
