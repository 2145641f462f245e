import { execFile } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { until } from '../support/until';

// Stands in for apt-get. As with the real one, the program's file appears before the install is complete.
const APT_GET = `[ "$1" = install ] || exit 0
for name; do :; done
[ "$name" = chromium ] && exit 100
echo "start $name" >> "$PATH/log"
[ "$name" = prometheus ] && : > "$PATH/promtool" || : > "$PATH/$name"
/bin/sleep 1
echo "end $name" >> "$PATH/log"`;

let dir: string;
beforeEach(() => {
  dir = mkdtempSync(join(tmpdir(), 'programs-'));
  for (const [name, script] of Object.entries({ 'apt-get': APT_GET, sudo: 'shift; exec "$@"' }))
    writeFileSync(join(dir, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
});
afterEach(() => rmSync(dir, { recursive: true }));

const log = () => (existsSync(join(dir, 'log')) ? readFileSync(join(dir, 'log'), 'utf8') : '');

/** Runs a script in a process that finds no program but the stand-ins, and has locks of its own. */
async function run(script: string, env = {}) {
  const { stdout } = await promisify(execFile)(process.execPath, ['--require', 'tsx/cjs', '-p', script], {
    cwd: join(__dirname, '../../scripts'),
    env: { PATH: dir, TMPDIR: dir, ...env },
  });
  return stdout.trim();
}

const ensure = (program: string, env = {}) => run(`require('./programs').ensureProgram('${program}')`, env);

test('processes install one at a time, each program once, and none goes on before its install ends', async () => {
  const logAfter = (program: string) => ensure(program).then(log);
  const first = [logAfter('redis'), logAfter('redis')];
  await until(() => log() !== '');
  const logs = await Promise.all([...first, logAfter('redis'), logAfter('promtool')]);

  expect(log()).toBe('start redis-server\nend redis-server\nstart prometheus\nend prometheus\n');
  for (const seen of logs) expect(seen).toContain('end redis-server');
});

test("a suite installs its server's program as it loads, and no other", async () => {
  await run("require('./redis-server')");
  expect(log()).toBe('');
  await run("require('./redis-server')", { JEST_WORKER_ID: '1' });
  expect(log()).toBe('start redis-server\nend redis-server\n');
});

test('a failed install names the command to run', async () => {
  await expect(ensure('chromium')).rejects.toThrow(/Could not install chromium.*\n.*apt-get install/);
});

test('a unit test may use no program, even one that is installed', async () => {
  writeFileSync(join(dir, 'redis-server'), '');
  expect(await ensure('redis')).toBe(join(dir, 'redis-server'));
  await expect(ensure('redis', { UNIT_TESTS_ONLY: '1' })).rejects.toThrow('This suite needs redis');
});
