import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { startServer } from './failure-rig';

test('in an outage a process logs one line, leaves no rejection unhandled, and exits after close()', async () => {
  const { port } = await startServer();
  const loaders = ['--require', 'tsx/cjs', '--require', './scripts/embed-require.cjs'];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...loaders, join(__dirname, 'failure-app.ts'), `${port}`],
    { cwd: join(__dirname, '../..'), timeout: 25_000 },
  );
  expect(stdout).toBe('10 admitted\n');
  expect(stderr.split('\n').filter((line) => line !== '' && !line.includes('--trace-warnings'))).toEqual([
    expect.stringMatching(/STORE_UNAVAILABLE.*did not answer within 1000 ms/),
  ]);
});
