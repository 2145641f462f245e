import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { scratchFolder } from './scratch';

const save = scratchFolder();

test('the process ends quietly when its reader has left', async () => {
  const args = ['--import', 'tsx', '--require', './scripts/embed-require.cjs', 'packages/cli/src/bin.ts'];
  const child = spawn(process.execPath, [...args, 'check', save({ rules: [] })], {
    cwd: join(__dirname, '../../..'),
  });
  child.stdout.destroy();
  const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'exit')]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
});
