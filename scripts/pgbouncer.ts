// A real PgBouncer in transaction mode on a loopback port, in front of a server that the tests started.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chmodSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { serverUser } from './postgres-server';
import { freePort } from './free-port';
import { declareProgram } from './programs';

const pgbouncerPath = declareProgram('pgbouncer');

export class PgBouncer {
  private readonly onExit = (): void => void this.child.kill('SIGKILL');

  private constructor(
    readonly port: number,
    private readonly child: ChildProcess,
    private readonly directory: string,
  ) {
    process.on('exit', this.onExit);
  }

  /** Its clients take turns on two server connections, so a session's state would show up in the wrong place. */
  static async start(server: { port: number }): Promise<PgBouncer> {
    const port = await freePort();
    const directory = mkdtempSync(join(tmpdir(), 'pgbouncer-'));
    const config = join(directory, 'pgbouncer.ini');
    const lines = [
      '[databases]',
      `postgres = host=127.0.0.1 port=${server.port} user=postgres`,
      '[pgbouncer]',
      'listen_addr = 127.0.0.1',
      `listen_port = ${port}`,
      'unix_socket_dir =',
      'auth_type = any',
      'pool_mode = transaction',
      'default_pool_size = 2',
      'server_round_robin = 1',
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    chmodSync(directory, 0o755);
    const child = spawn(pgbouncerPath(), [config], {
      ...serverUser(),
      stdio: ['ignore', 'ignore', 'pipe'],
    });
    const bouncer = new PgBouncer(port, child, directory);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.stderr.on('data', (chunk: Buffer) => {
        log = (log + chunk.toString()).slice(-2000);
        if (log.includes('process up')) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`PgBouncer did not start:\n${log}`)));
    }).catch(async (error: unknown) => {
      await bouncer.stop();
      throw error;
    });
    return bouncer;
  }

  get url(): string {
    return `postgres://postgres@127.0.0.1:${this.port}/postgres`;
  }

  async stop(): Promise<void> {
    process.off('exit', this.onExit);
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
    rmSync(this.directory, { recursive: true, force: true });
  }
}
