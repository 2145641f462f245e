// Real Redis servers on free loopback ports, for the tests, the benchmark and the examples.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Certificate } from './certificate';
import { freePort } from './free-port';
import { declareProgram } from './programs';

const redisPath = declareProgram('redis');

interface ServerOptions {
  sentinel?: boolean;
  /** With one, the server speaks only TLS. */
  certificate?: Certificate;
}

function portConfig(port: number, certificate: Certificate | undefined): string[] {
  if (certificate === undefined) return [`port ${port}`];
  return [
    'port 0',
    `tls-port ${port}`,
    `tls-cert-file "${certificate.path}"`,
    `tls-key-file "${certificate.keyPath}"`,
    `tls-ca-cert-file "${certificate.path}"`,
    'tls-auth-clients no',
    'tls-cluster yes',
    'tls-replication yes',
  ];
}

export class RedisServer {
  private child: ChildProcess | undefined;
  private readonly directory = mkdtempSync(join(tmpdir(), 'redis-'));
  private readonly onExit = (): void => void this.child?.kill('SIGKILL');

  private constructor(
    readonly port: number,
    private readonly flags: string[],
    readonly certificate: Certificate | undefined,
  ) {}

  /** `config` holds lines of redis.conf. Nothing is saved to disk. */
  static async start(
    config: string[] = [],
    { sentinel, certificate }: ServerOptions = {},
  ): Promise<RedisServer> {
    for (let attempt = 1; ; attempt++) {
      let port = await freePort();
      // A Cluster node also listens 10,000 ports higher.
      if (config.includes('cluster-enabled yes')) port = 10_000 + (port % 10_000);
      const server = new RedisServer(port, sentinel ? ['--sentinel'] : [], certificate);
      const lines = [
        ...portConfig(port, certificate),
        'bind 127.0.0.1',
        ...(sentinel ? [] : ['save ""']),
        ...config,
      ];
      writeFileSync(join(server.directory, 'redis.conf'), lines.join('\n'));
      try {
        await server.restart();
        return server;
      } catch (error) {
        // Another process may have taken the port in between.
        await server.stop();
        if (attempt === 5) throw error;
      }
    }
  }

  /** Starts it, empty, on its port. */
  async restart(): Promise<void> {
    await this.kill();
    const child = spawn(redisPath(), [join(this.directory, 'redis.conf'), ...this.flags], {
      cwd: this.directory,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.child = child;
    process.on('exit', this.onExit);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.stdout.on('data', (chunk: Buffer) => {
        log = (log + chunk.toString()).slice(-2000);
        if (/Ready to accept|Sentinel ID is/i.test(log)) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`Redis did not start:\n${log}`)));
    });
  }

  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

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
