// The programs that the tests run: where each is found, and which command installs it.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';

interface Source {
  /** `npm test` must pass without conda, so such a program is installed only when a suite asks for it. */
  readonly isFromConda?: true;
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
  const install = `${sudo}apt-get install -y -qq --no-install-recommends ${apt}`;
  // The lists need one update at most, however many programs are missing.
  const aptCommand = `${install} || (${sudo}apt-get update -qq && ${install})`;
  return {
    find: () => findOnPath(names),
    installer: () => ({ command: findOnPath(['apt-get']) ? aptCommand : `brew install ${brew}` }),
  };
}

/** For a server that Debian lacks. Only `npm run test:slow` and the benchmark may need one. */
function condaPackage(name: string, program: string): Source {
  const prefix = join(homedir(), '.cache', 'rate-limiter-kit', name);
  const path = join(prefix, 'bin', program);
  return {
    isFromConda: true,
    find: () => (existsSync(path) ? path : undefined),
    installer: () => ({
      command: `micromamba create -y -q -p "${prefix}" --override-channels -c conda-forge ${name}`,
    }),
  };
}

export const sqliteDirectory = (): string => dirname(require.resolve('better-sqlite3/package.json'));

/** Where better-sqlite3 looks for its native part, in this order. Each version of Node has the last two to itself. */
export function sqlitePaths(): Record<'shared' | 'optimised' | 'quick', string> {
  const { versions, platform, arch } = process;
  const under = (directory: string): string => join(sqliteDirectory(), directory, 'better_sqlite3.node');
  return {
    shared: under('build/Release'),
    optimised: under(`compiled/${versions.node}/${platform}/${arch}`),
    quick: under(`lib/binding/node-v${versions.modules}-${platform}-${arch}`),
  };
}

/** Only the tests make do with an unoptimised SQLite, which compiles several times faster. */
const isTest = (): boolean => process.env.JEST_WORKER_ID !== undefined;

/** The workspace is installed with no install scripts, so the native part of better-sqlite3 is missing at first. */
const sqliteBinding: Source = {
  find() {
    const { shared, optimised, quick } = sqlitePaths();
    if (!existsSync(shared)) return [optimised, ...(isTest() ? [quick] : [])].find(existsSync);
    // An addon names the version of Node that it was built for in its entry point.
    return readFileSync(shared).includes(`node_register_module_v${process.versions.modules}`)
      ? shared
      : undefined;
  },
  installer: () => ({
    command: `"${process.execPath}" --require tsx/cjs build-sqlite.ts${isTest() ? ' --quick' : ''}`,
    cwd: __dirname,
    note: `With no prebuilt binary, that takes a C++ compiler and ${isTest() ? 'up to a minute' : 'a few minutes'}.`,
  }),
};

/** A full test run installs them in this order, so those that most suites need come first. */
export const SOURCES = {
  redis: systemPackage(['redis-server', 'valkey-server'], 'redis-server', 'redis'),
  postgres: systemPackage(['postgres'], 'postgresql', 'postgresql'),
  pgrep: systemPackage(['pgrep'], 'procps', 'proctools'),
  chromium: systemPackage(['chromium', 'chromium-browser', 'google-chrome'], 'chromium', 'chromium'),
  promtool: systemPackage(['promtool'], 'prometheus', 'prometheus'),
  nginx: systemPackage(['nginx'], 'nginx-light', 'nginx'),
  caddy: systemPackage(['caddy'], 'caddy', 'caddy'),
  haproxy: systemPackage(['haproxy'], 'haproxy', 'haproxy'),
  twemproxy: systemPackage(['nutcracker'], 'nutcracker', 'nutcracker'),
  pgbouncer: systemPackage(['pgbouncer'], 'pgbouncer', 'pgbouncer'),
  openssl: systemPackage(['openssl'], 'openssl', 'openssl'),
  wrk: systemPackage(['wrk'], 'wrk', 'wrk'),
  nft: systemPackage(['nft'], 'nftables', 'nftables'),
  mariadb: systemPackage(['mariadbd'], 'mariadb-server', 'mariadb'),
  python: systemPackage(['python3'], 'python3', 'python'),
  'better-sqlite3': sqliteBinding,
  mysql: condaPackage('mysql-server', 'mysqld'),
  mongodb: condaPackage('mongodb', 'mongod'),
  traefik: condaPackage('traefik', 'traefik'),
};

export type Program = keyof typeof SOURCES;

/** proper-lockfile holds this path as a directory, and gives up the lock of a process that has died. */
export function lockPath(name: Program | 'installer'): string {
  return join(tmpdir(), `rate-limiter-kit-${name}.lock`);
}
