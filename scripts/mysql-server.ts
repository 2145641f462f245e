// Real MySQL and MariaDB servers on free loopback ports, for the tests and the benchmark.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { createConnection } from 'mysql2/promise';
import { ensureProgram } from './programs';
import { ServerProcess } from './server-process';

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

export class MysqlServer extends ServerProcess {
  private constructor(
    private readonly flavor: Flavor,
    private readonly flags: string[],
  ) {
    super(flavor);
  }

  /** A commit survives the server's death, but is flushed to disk only if the server is `durable`. */
  static async start(flavor: Flavor, { durable = false } = {}): Promise<MysqlServer> {
    const quick = ['--innodb-flush-log-at-trx-commit=2', '--skip-log-bin'];
    const server = new MysqlServer(flavor, durable ? [] : quick);
    execFileSync('cp', ['-R', `${templateOf(flavor)}/.`, server.directory]);
    await server.startOnFreePort();
    await server.createDatabase('app');
    return server;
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

  restart(): Promise<void> {
    const { flavor, directory, port } = this;
    const network = ['--bind-address=127.0.0.1', `--port=${port}`, `--socket=${join(directory, 'socket')}`];
    const flags = [...commonFlags(flavor, directory), ...network, '--max-connections=300', ...this.flags];
    return this.run(ensureProgram(flavor), flags, /ready for connections/);
  }
}
