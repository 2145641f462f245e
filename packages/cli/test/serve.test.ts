import { expectFailure, rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const save = scratchFolder();
const rules = ['--rules', save({ rules: [{ limit: 1, window: '1m' }] })];

test.each([
  [['--memory'], '--rules FILE or --stored-rules NAME'],
  [[...rules, '--memory', '--sqlite', 'x.db'], '--memory cannot stand beside --sqlite'],
  [[...rules, '--memory', '--host', '0.0.0.0'], 'RATE_LIMITER_TOKEN'],
  [[...rules, '--redis', 'redis://:hunter2/@x'], 'Redis URL must look like'],
])('serve %j is wrong usage', async (args, cause) => {
  jest.replaceProperty(process, 'env', {});
  expectFailure(await rateLimiter(['serve', ...args]), cause, 2);
});

afterEach(() => jest.restoreAllMocks());

test('serve refuses a file with a rule that needs the response', async () => {
  const file = save({ rules: [{ name: 'login', limit: 1, window: '1m', count: 'failed' }] });
  expectFailure(await rateLimiter(['serve', '--rules', file, '--memory']), 'Rule "login" has "count"');
});
