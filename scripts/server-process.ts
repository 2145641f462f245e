// What the real servers of the tests have in common: a directory, a process, and faults.
import { type ChildProcess, spawn, type SpawnOptions } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { freePort } from './free-port';

const PORT_ATTEMPTS = 5;

export abstract class ServerProcess {
  port = 0;
  protected child: ChildProcess | undefined;
  protected readonly directory: string;
  /** Ends it with no checkpoint, as a crash would. */
  protected readonly crashSignal: NodeJS.Signals = 'SIGKILL';
  private readonly onExit = (): void => this.signal('SIGKILL');

  protected constructor(private readonly name: string) {
    this.directory = mkdtempSync(join(tmpdir(), `${name.toLowerCase()}-`));
  }

  /** Starts it on its port, with the data that it had saved. */
  abstract restart(): Promise<void>;

  freeze(): void {
    this.signal('SIGSTOP');
  }

  thaw(): void {
    this.signal('SIGCONT');
  }

  async kill(): Promise<void> {
    const { child } = this;
    if (this.crashSignal !== 'SIGKILL') this.thaw();
    this.child = undefined;
    process.off('exit', this.onExit);
    if (child?.exitCode === null && child.signalCode === null && child.kill(this.crashSignal))
      await once(child, 'exit');
  }

  async stop(): Promise<void> {
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true });
  }

  protected signal(signal: NodeJS.Signals): void {
    this.child?.kill(signal);
  }

  /** `prepare` runs once the port is chosen, and may choose another. */
  protected async startOnFreePort(prepare?: () => void): Promise<this> {
    for (let attempt = 1; ; attempt++) {
      this.port = await freePort();
      prepare?.();
      try {
        await this.restart();
        return this;
      } catch (error) {
        // Another process may have taken the port in between.
        if (attempt < PORT_ATTEMPTS) continue;
        await this.stop();
        throw error;
      }
    }
  }

  /** Replaces the process, and resolves once its log says that it is `ready`. */
  protected async run(
    path: string,
    args: string[],
    ready: RegExp,
    options: SpawnOptions = {},
  ): Promise<void> {
    await this.kill();
    const child = spawn(path, args, { ...options, cwd: this.directory, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    process.on('exit', this.onExit);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      const read = (chunk: Buffer): void => {
        log = log.slice(-2000) + chunk.toString();
        if (ready.test(log)) resolve();
      };
      for (const stream of [child.stdout, child.stderr]) stream.on('data', read);
      child
        .once('error', reject)
        .once('exit', () => reject(new Error(`${this.name} did not start:\n${log}`)));
    });
  }
}
