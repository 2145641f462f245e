// Finds the programs that the tests run, and installs a missing one from the system's packages.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';

export const PROGRAMS = {
  redis: { names: ['redis-server', 'valkey-server'], apt: 'redis-server', brew: 'redis' },
  chromium: { names: ['chromium', 'chromium-browser', 'google-chrome'], apt: 'chromium', brew: 'chromium' },
  promtool: { names: ['promtool'], apt: 'prometheus', brew: 'prometheus' },
  nginx: { names: ['nginx'], apt: 'nginx-light', brew: 'nginx' },
  twemproxy: { names: ['nutcracker'], apt: 'nutcracker', brew: 'nutcracker' },
  postgres: { names: ['postgres'], apt: 'postgresql', brew: 'postgresql' },
  pgbouncer: { names: ['pgbouncer'], apt: 'pgbouncer', brew: 'pgbouncer' },
  pgrep: { names: ['pgrep'], apt: 'procps', brew: 'proctools' },
  openssl: { names: ['openssl'], apt: 'openssl', brew: 'openssl' },
  nft: { names: ['nft'], apt: 'nftables', brew: 'nftables' },
};

/** Debian keeps the server's programs off PATH, in a directory for each version. */
function postgresDirectories(): string[] {
  const root = '/usr/lib/postgresql';
  return existsSync(root) ? readdirSync(root).map((version) => join(root, version, 'bin')) : [];
}

function find(...names: string[]): string | undefined {
  const directories = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...postgresDirectories()];
  return directories.flatMap((directory) => names.map((name) => join(directory, name))).find(existsSync);
}

/** The program's path. */
export function ensureProgram(program: keyof typeof PROGRAMS): string {
  const { names, apt, brew } = PROGRAMS[program];
  const present = find(...names);
  if (present !== undefined) return present;

  const sudo = process.getuid?.() === 0 ? '' : 'sudo -n ';
  const aptCommand = `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends ${apt}`;
  const command = find('apt-get') === undefined ? `brew install ${brew}` : aptCommand;
  console.error(`${names[0]} is not on PATH. Installing it with: ${command}`);
  spawnSync(command, {
    shell: true,
    stdio: ['ignore', 2, 2],
    env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' },
  });
  const installed = find(...names);
  if (installed !== undefined) return installed;
  throw new Error(
    `Could not install ${names[0]}. Put it on PATH, or run:\n  ${command.replaceAll(' -n ', ' ')}`,
  );
}

/** The workspace is installed with no install scripts, so this fetches or compiles the native part of better-sqlite3. */
export function ensureSqliteBinding(): void {
  const directory = dirname(require.resolve('better-sqlite3/package.json'));
  if (existsSync(join(directory, 'build/Release/better_sqlite3.node'))) return;
  console.error(
    'Building better-sqlite3. With no prebuilt binary that takes a C++ compiler and a few minutes.',
  );
  const { status } = spawnSync('npm run install', {
    shell: true,
    cwd: directory,
    stdio: ['ignore', 'ignore', 2],
  });
  if (status !== 0) throw new Error(`Could not build better-sqlite3. Run "npm run install" in ${directory}.`);
}
