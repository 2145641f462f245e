// Installs the program that the argument names, one system package at a time on this machine.
// It is a process of its own because its caller is synchronous, and only a running event loop keeps a lock fresh.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { lock } from 'proper-lockfile';
import { lockPath, type Program, SOURCES } from './program-sources';

/** Waits for up to half an hour. The lock is released when this process exits. */
async function acquire(name: Program | 'installer'): Promise<void> {
  const retries = { retries: 9000, factor: 1, minTimeout: 200 };
  await lock(lockPath(name), { lockfilePath: lockPath(name), realpath: false, retries });
}

async function install(program: Program): Promise<void> {
  const source = SOURCES[program];
  await acquire(program);
  // Another process may have installed it during the wait.
  if (source.find() !== undefined) return;
  // SQLite needs no package manager, so it compiles while other programs are installed.
  if (program !== 'better-sqlite3') await acquire('installer');

  const { command, cwd, note } = source.installer();
  console.error([`${program} is missing. Installing it with "${command}".`, note].join(' ').trim());
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  await once(spawn(command, { shell: true, cwd, env, stdio: ['ignore', 'ignore', 2] }), 'exit');
}

install(process.argv[2] as Program).catch((error: unknown) => {
  console.error(error);
  process.exitCode = 1;
});
