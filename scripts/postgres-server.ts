// Real PostgreSQL servers on free loopback ports, for the tests, the benchmark and the examples.
import { type ChildProcess, execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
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
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { freePort } from './free-port';
import { declareProgram } from './programs';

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

export class PostgresServer {
  private child: ChildProcess | undefined;
  private readonly directory = mkdtempSync(join(tmpdir(), 'postgres-'));
  private readonly user = serverUser();
  private readonly onExit = (): void => this.signal('SIGKILL');
  port = 0;

  private constructor() {}

  /** `config` holds lines of postgresql.conf. Commits are not flushed to disk unless it says `fsync = on`. */
  static async start(config: string[] = []): Promise<PostgresServer> {
    const server = new PostgresServer();
    server.initialise(config);
    for (let attempt = 1; ; attempt++) {
      server.port = await freePort();
      try {
        await server.restart();
        return server;
      } catch (error) {
        // Another process may have taken the port in between.
        if (attempt < 5) continue;
        await server.stop();
        throw error;
      }
    }
  }

  get url(): string {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  /** Starts it on its port, with the data that it had. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn(postgresPath(), ['-D', this.directory, '-p', `${this.port}`], {
      ...this.user,
      cwd: this.directory,
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    this.child = child;
    process.on('exit', this.onExit);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.stderr.on('data', (chunk: Buffer) => {
        log = (log + chunk.toString()).slice(-2000);
        if (log.includes('ready to accept')) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`PostgreSQL did not start:\n${log}`)));
    });
  }

  freeze(): void {
    this.signal('SIGSTOP');
  }

  thaw(): void {
    this.signal('SIGCONT');
  }

  /** Ends every process of the server with no checkpoint, as a crash would. */
  async kill(): Promise<void> {
    const { child } = this;
    this.thaw();
    this.child = undefined;
    process.off('exit', this.onExit);
    if (child?.exitCode === null && child.signalCode === null && child.kill('SIGQUIT'))
      await once(child, 'exit');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true });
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
  private signal(signal: NodeJS.Signals): void {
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
