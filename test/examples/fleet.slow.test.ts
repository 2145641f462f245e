import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { rateLimiter } from '../../packages/cli/test/command-line';
import '../../scripts/redis-server';
import { until } from '../support/until';

test('the demo shows three processes and their customers, and leaves nothing behind', async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'demo-'));
  const loaders = ['--import', 'tsx', '--require', './scripts/embed-require.cjs'];
  const child = spawn(process.execPath, [...loaders, 'examples/fleet/demo.ts'], {
    cwd: join(__dirname, '../..'),
    env: { ...process.env, TMPDIR: scratch },
  });
  const closed = once(child, 'close');
  let stderr = '';
  child.stderr.on('data', (chunk) => (stderr += chunk));
  let pids: number[] = [];
  try {
    const stdout = String(await Promise.race([once(child.stdout, 'data'), closed]));
    const urls = stdout.match(/http:\/\/127\.0\.0\.1:\d+\/dashboard/g);
    expect([urls?.length, stderr]).toEqual([3, '']);
    const args = ['top', '--json', '--redis', /redis:\S+/.exec(stdout)![0]];
    await until(async () => {
      await sleep(200);
      const { limiters = [] } = JSON.parse((await rateLimiter(args)).stdout || '{}');
      pids = limiters[0]?.processes.map(({ pid }) => pid) ?? [];
      return (
        pids.length === 3 && limiters[0].refused.rows.some(({ label }) => label === 'Pricewatch Scraper')
      );
    });
    const headers = { 'x-rate-limiter-call': '{"action":"overview","period":"5m"}' };
    for (const url of urls!)
      expect(await (await fetch(url, { headers })).text()).toContain('Pricewatch Scraper');
  } finally {
    child.kill('SIGINT');
    await closed;
  }
  const left = readdirSync(scratch).filter((name) => !/^(tsx-|node-compile)/.test(name));
  rmSync(scratch, { recursive: true });
  expect([child.exitCode, left, new Set(pids).size]).toEqual([0, [], 3]);
  for (const pid of pids) expect(() => process.kill(pid, 0)).toThrow('ESRCH');
}, 60_000);
