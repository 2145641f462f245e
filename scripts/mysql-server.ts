// Real MySQL and MariaDB servers on free loopback ports, for the tests and the benchmark.
import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { tmpdir, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { freePort } from './free-port';
import { ensureProgram } from './programs';

/** Each is a program of program-sources.ts. A test file calls `ensureProgram` for those that it starts. */
export type Flavor = 'mysql' | 'mariadb';

const TEMPLATES = join(__filename, '../../node_modules/.cache/mysql');
/** The default redo logs take 100 MB. */
const SMALL: Record<Flavor, string[]> = {
  mysql: ['--innodb-redo-log-capacity=32M', '--performance-schema=OFF', '--mysqlx=OFF'],
  mariadb: ['--innodb-log-file-size=32M'],
};

function commonFlags(flavor: Flavor, directory: string): string[] {
  return ['--no-defaults', `--user=${userInfo().username}`, `--datadir=${directory}`, ...SMALL[flavor]];
}

/** Making a data directory takes seconds, so the first is kept for each build of the server, and then copied. */
function templateOf(flavor: Flavor): string {
  const program = ensureProgram(flavor);
  const { size, mtimeMs } = statSync(program);
  const template = join(TEMPLATES, `${size}-${mtimeMs}`);
  if (existsSync(template)) return template;
  mkdirSync(TEMPLATES, { recursive: true });
  const draft = mkdtempSync(join(TEMPLATES, 'draft-'));
  const [installer, ...flags] =
    flavor === 'mysql'
      ? [program, '--initialize-insecure']
      : [
          join(dirname(program), '../bin/mariadb-install-db'),
          '--auth-root-authentication-method=normal',
          '--skip-test-db',
        ];
  execFileSync(installer, [...commonFlags(flavor, draft), ...flags], { stdio: 'pipe' });
  try {
    renameSync(draft, template);
  } catch {
    // Another process has made the template in the meantime.
    rmSync(draft, { recursive: true });
  }
  return template;
}

export class MysqlServer {
  private child: ChildProcess | undefined;
  private readonly directory = mkdtempSync(join(tmpdir(), 'mysql-'));
  private readonly onExit = (): void => void this.child?.kill('SIGKILL');
  port = 0;

  private constructor(
    private readonly flavor: Flavor,
    private readonly flags: string[],
  ) {}

  /** A commit survives the server's death, but is flushed to disk only if the server is `durable`. */
  static async start(flavor: Flavor, { durable = false } = {}): Promise<MysqlServer> {
    const quick = ['--innodb-flush-log-at-trx-commit=2', '--skip-log-bin'];
    const server = new MysqlServer(flavor, durable ? [] : quick);
    execFileSync('cp', ['-R', `${templateOf(flavor)}/.`, server.directory]);
    for (let attempt = 1; ; attempt++) {
      server.port = await freePort();
      try {
        await server.restart();
        await server.createDatabase('app');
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
    return `mysql://root@127.0.0.1:${this.port}/app`;
  }

  /** Answers its URL. */
  async createDatabase(name: string): Promise<string> {
    const connection = await createConnection({ host: '127.0.0.1', port: this.port, user: 'root' });
    await connection.query(`CREATE DATABASE ${name}`).finally(() => connection.end());
    return this.url.replace(/app$/, name);
  }

  /** Starts it on its port, with the data that it had. */
  async restart(): Promise<void> {
    await this.kill();
    const { flavor, directory, port } = this;
    const network = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${join(directory, 'socket')}`];
    const child = spawn(
      ensureProgram(flavor),
      [...commonFlags(flavor, directory), ...network, '--max-connections=300', ...this.flags],
      { stdio: ['ignore', 'ignore', 'pipe'] },
    );
    this.child = child;
    process.on('exit', this.onExit);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.stderr.on('data', (chunk: Buffer) => {
        log = (log + chunk.toString()).slice(-2000);
        if (log.includes('ready for connections')) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`${flavor} did not start:\n${log}`)));
    });
  }

  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  /** As a crash would. */
  async kill(): Promise<void> {
    const { child } = this;
    this.child = undefined;
    process.off('exit', this.onExit);
    if (child?.exitCode === null && child.signalCode === null && child.kill('SIGKILL'))
      await once(child, 'exit');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true });
  }
}
