// A real twemproxy on a loopback port, in front of Redis servers that the tests started.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from './free-port';
import { declareProgram } from './programs';

const twemproxyPath = declareProgram('twemproxy');

async function accepts(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}

export class Twemproxy {
  private readonly onExit = (): void => void this.child.kill('SIGKILL');

  private constructor(
    readonly port: number,
    private readonly child: ChildProcess,
    private readonly directory: string,
  ) {
    process.on('exit', this.onExit);
  }

  static async start(
    servers: readonly { port: number }[],
    { hashTag = true }: { hashTag?: boolean } = {},
  ): Promise<Twemproxy> {
    const [port, statsPort] = await Promise.all([freePort(), freePort()]);
    const directory = mkdtempSync(join(tmpdir(), 'twemproxy-'));
    const config = join(directory, 'nutcracker.yml');
    const lines = [
      'pool:',
      `  listen: 127.0.0.1:${port}`,
      '  redis: true',
      '  hash: murmur',
      ...(hashTag ? ['  hash_tag: "{}"'] : []),
      '  servers:',
      ...servers.map((server, i) => `    - 127.0.0.1:${server.port}:1 shard${i}`),
    ];
    writeFileSync(config, `${lines.join('\n')}\n`);
    const flags = ['-c', config, '-a', '127.0.0.1', '-s', `${statsPort}`, '-v', '3'];
    const child = spawn(twemproxyPath(), flags, { stdio: ['ignore', 'ignore', 'pipe'] });
    let log = '';
    child.stderr.on('data', (chunk: Buffer) => (log = (log + chunk.toString()).slice(-2000)));
    const proxy = new Twemproxy(port, child, directory);
    while (!(await accepts(port))) {
      if (child.exitCode !== null) {
        await proxy.stop();
        throw new Error(`twemproxy did not start:\n${log}`);
      }
      await sleep(10);
    }
    return proxy;
  }

  async stop(): Promise<void> {
    process.off('exit', this.onExit);
    if (this.child.kill('SIGKILL')) await once(this.child, 'exit');
    rmSync(this.directory, { recursive: true, force: true });
  }
}
