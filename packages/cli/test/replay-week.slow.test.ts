import { dirname, join } from 'node:path';
import { ALB_RULE, writeAlbLogs } from './alb-logs';
import { rateLimiter } from './command-line';
import { scratchFolder } from './scratch';

const rules = scratchFolder()({ rules: [ALB_RULE] });

test('a week of ALB logs refuses nothing of a client that is under its limit', async () => {
  const folder = join(dirname(rules), 'AWSLogs');
  expect(writeAlbLogs(folder, 7 * 288)).toHaveLength(6048);
  const { stdout } = await rateLimiter(['replay', folder, '--rules', rules, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ refused: 0, warnings: [], rules: [{ admitted: 907_200 }] });
}, 600_000);
