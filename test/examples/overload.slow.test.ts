import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';

test('the overload demo prints each second of both phases', async () => {
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    [...loaders, 'examples/overload/demo.ts', '1'],
    { cwd: join(__dirname, '../..'), timeout: 50_000 },
  );
  const phases = stdout.split(/^(?:Without protection|With rateLimit\(\{ overload: true \}\))$/m).slice(1);
  expect([phases.length, stderr]).toEqual([2, '']);
  for (const phase of phases) {
    expect(phase.match(/^( +\d+){6}%/gm)).toHaveLength(2);
    expect(phase).toMatch(/gave \d+ good answers a second/);
  }
}, 60_000);
