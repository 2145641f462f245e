// Real PostgreSQL servers on free loopback ports, for the tests, the benchmark and the examples.
import { execFileSync, spawnSync } from 'node:child_process';
import {
  appendFileSync,
  chownSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { declareProgram } from './programs';
import { ServerProcess } from './server-process';

const postgresPath = declareProgram('postgres');
const pgrepPath = declareProgram('pgrep');

/** PostgreSQL and PgBouncer refuse to run as root. */
export function serverUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const id = (flag: string): number => Number(execFileSync('id', [flag, 'nobody']));
  return { uid: id('-u'), gid: id('-g') };
}

const TEMPLATES = join(__filename, '../../node_modules/.cache/postgres');

/** `initdb` takes a second, so its first result is kept for each build of PostgreSQL and each user, and then copied. */
function createCluster(directory: string, user: ReturnType<typeof serverUser>): void {
  const initdb = join(dirname(realpathSync(postgresPath())), 'initdb');
  const { size, mtimeMs } = statSync(initdb);
  const template = join(TEMPLATES, `${size}-${mtimeMs}-${process.getuid?.()}`);
  const copy = (from: string, to: string): unknown => execFileSync('cp', ['-Rp', `${from}/.`, to]);
  if (user.uid !== undefined) chownSync(directory, user.uid, user.gid!);
  if (existsSync(template)) return void copy(template, directory);

  const flags = ['--username=postgres', '--auth=trust', '--encoding=UTF8', '--no-locale', '--no-sync'];
  execFileSync(initdb, [...flags, directory], { ...user, cwd: directory });
  mkdirSync(TEMPLATES, { recursive: true });
  const draft = mkdtempSync(join(TEMPLATES, 'draft-'));
  copy(directory, draft);
  try {
    renameSync(draft, template);
  } catch {
    // Another process has made the template in the meantime.
    rmSync(draft, { recursive: true });
  }
}

export class PostgresServer extends ServerProcess {
  protected override readonly crashSignal = 'SIGQUIT';
  private readonly user = serverUser();

  private constructor() {
    super('PostgreSQL');
  }

  /** `config` holds lines of postgresql.conf. Commits are not flushed to disk unless it says `fsync = on`. */
  static start(config: string[] = []): Promise<PostgresServer> {
    const server = new PostgresServer();
    server.initialise(config);
    return server.startOnFreePort();
  }

  get url(): string {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  restart(): Promise<void> {
    return this.run(
      postgresPath(),
      ['-D', this.directory, '-p', `${this.port}`],
      /ready to accept/,
      this.user,
    );
  }

  private initialise(config: string[]): void {
    const { directory, user } = this;
    createCluster(directory, user);
    const lines = [
      "listen_addresses = '127.0.0.1'",
      "unix_socket_directories = ''",
      'fsync = off',
      ...config,
    ];
    appendFileSync(join(directory, 'postgresql.conf'), `${lines.join('\n')}\n`);
  }

  /** The server has a process for each connection. The main one goes first, so that it starts no more. */
  protected override signal(signal: NodeJS.Signals): void {
    const { child } = this;
    if (child?.pid === undefined) return;
    const children = (): string[] =>
      spawnSync(pgrepPath(), ['-P', `${child.pid}`])
        .stdout.toString()
        .match(/\d+/g) ?? [];
    const before = children();
    if (!child.kill(signal)) return;
    spawnSync('kill', ['-s', signal.slice(3), ...new Set([...before, ...children()])]);
  }
}
