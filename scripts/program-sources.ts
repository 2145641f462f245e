// The programs that the tests run: where each is found, and which command installs it.
import { existsSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

interface Source {
  /** The program's path, if it is installed. */
  find(): string | undefined;
  installer(): { command: string; cwd?: string; note?: string };
}

/** Debian keeps the server's programs off PATH, in a directory for each version. */
function postgresDirectories(): string[] {
  const root = '/usr/lib/postgresql';
  return existsSync(root) ? readdirSync(root).map((version) => join(root, version, 'bin')) : [];
}

function findOnPath(names: string[]): string | undefined {
  const directories = [...(process.env.PATH ?? '').split(delimiter), '/usr/sbin', ...postgresDirectories()];
  return directories.flatMap((directory) => names.map((name) => join(directory, name))).find(existsSync);
}

function systemPackage(names: string[], apt: string, brew: string): Source {
  const sudo = process.getuid?.() === 0 ? '' : 'sudo -n ';
  const aptCommand = `${sudo}apt-get update -qq && ${sudo}apt-get install -y -qq --no-install-recommends ${apt}`;
  return {
    find: () => findOnPath(names),
    installer: () => ({ command: findOnPath(['apt-get']) ? aptCommand : `brew install ${brew}` }),
  };
}

const sqliteDirectory = (): string => dirname(require.resolve('better-sqlite3/package.json'));

/** The workspace is installed with no install scripts, so the native part of better-sqlite3 is missing at first. */
const sqliteBinding: Source = {
  find: () => [join(sqliteDirectory(), 'build/Release/better_sqlite3.node')].find(existsSync),
  installer: () => ({
    command: 'npm run install',
    cwd: sqliteDirectory(),
    note: 'With no prebuilt binary, that takes a C++ compiler and a few minutes.',
  }),
};

export const SOURCES = {
  redis: systemPackage(['redis-server', 'valkey-server'], 'redis-server', 'redis'),
  chromium: systemPackage(['chromium', 'chromium-browser', 'google-chrome'], 'chromium', 'chromium'),
  promtool: systemPackage(['promtool'], 'prometheus', 'prometheus'),
  nginx: systemPackage(['nginx'], 'nginx-light', 'nginx'),
  haproxy: systemPackage(['haproxy'], 'haproxy', 'haproxy'),
  twemproxy: systemPackage(['nutcracker'], 'nutcracker', 'nutcracker'),
  postgres: systemPackage(['postgres'], 'postgresql', 'postgresql'),
  pgbouncer: systemPackage(['pgbouncer'], 'pgbouncer', 'pgbouncer'),
  pgrep: systemPackage(['pgrep'], 'procps', 'proctools'),
  openssl: systemPackage(['openssl'], 'openssl', 'openssl'),
  nft: systemPackage(['nft'], 'nftables', 'nftables'),
  'better-sqlite3': sqliteBinding,
};

export type Program = keyof typeof SOURCES;

/** proper-lockfile holds this path as a directory, and gives up the lock of a process that has died. */
export function lockPath(name: Program | 'installer'): string {
  return join(tmpdir(), `rate-limiter-kit-${name}.lock`);
}
