import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ensureProgram } from '../../scripts/programs';

// The examples would install these themselves, but within a test's timeout.
for (const program of ['postgres', 'pgrep', 'better-sqlite3'] as const) ensureProgram(program);

function run(example: string) {
  const args = ['--import', 'tsx', '--require', './scripts/embed-require.cjs', `examples/${example}.ts`];
  return promisify(execFile)(process.execPath, args, { cwd: join(__dirname, '../..') });
}

test('two servers share one limit in PostgreSQL', async () => {
  const stdout = `Servers A and B share a limit of 5 requests a minute.
A: 200, 4 left
B: 200, 3 left
A: 200, 2 left
B: 200, 1 left
A: 200, 0 left
B: 429, 0 left
A: 429, 0 left
B: 429, 0 left
`;
  expect(await run('postgres-shared')).toEqual({ stdout, stderr: '' });
});

test('the workers of a cluster share one limit in SQLite, and so do those that replace them', async () => {
  const { stdout, stderr } = await run('sqlite-cluster');

  expect(stderr).toBe('');
  expect(new Set(stdout.match(/Worker \d/g)).size).toBe(4);
  expect(stdout.replace(/Worker \d: /g, '')).toBe(`Two workers share a limit of 5 requests a minute.
200, 4 left
200, 3 left
200, 2 left
200, 1 left
Both are killed, and two new ones continue from their count.
200, 0 left
429, 0 left
429, 0 left
429, 0 left
`);
});
