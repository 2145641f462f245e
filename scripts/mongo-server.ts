// Real MongoDB servers on free loopback ports, for the slow tests and the benchmark.
import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient, type MongoClientOptions } from 'mongodb';
import { freePort } from './free-port';
import { declareProgram } from './programs';

const mongodPath = declareProgram('mongodb');

const FLAGS = [
  '--bind_ip=127.0.0.1',
  '--nounixsocket',
  '--wiredTigerCacheSizeGB=0.25',
  '--setParameter=enableTestCommands=1',
  '--setParameter=diagnosticDataCollectionEnabled=false',
];
const ELECTION_MS = 60_000;

export class MongoServer {
  private child: ChildProcess | undefined;
  private readonly directory = mkdtempSync(join(tmpdir(), 'mongodb-'));
  private readonly onExit = (): void => void this.child?.kill('SIGKILL');
  port = 0;

  private constructor(
    private readonly flags: string[],
    private readonly standalone: boolean,
  ) {}

  /** A replica set of one, unless `standalone`. `flags` are further flags of mongod. */
  static async start(flags: string[] = [], { standalone = false } = {}): Promise<MongoServer> {
    const server = new MongoServer(flags, standalone);
    for (let attempt = 1; ; attempt++) {
      server.port = await freePort();
      try {
        await server.restart();
        return server;
      } catch (error) {
        // Another process may have taken the port in between.
        if (attempt < 3) continue;
        await server.stop();
        throw error;
      }
    }
  }

  /** The connection is direct, so a client stays with a proxy whose port replaces this one. */
  get url(): string {
    return `mongodb://127.0.0.1:${this.port}/test?directConnection=true`;
  }

  client(options: MongoClientOptions = {}, url: string = this.url): MongoClient {
    return new MongoClient(url, options);
  }

  /** Starts it on its port, with the data that it had. */
  async restart(): Promise<void> {
    await this.kill();
    const own = [`--dbpath=${this.directory}`, `--port=${this.port}`];
    if (!this.standalone) own.push('--replSet=rs0', '--oplogSize=200');
    const child = spawn(mongodPath(), [...FLAGS, ...own, ...this.flags], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    this.child = child;
    process.on('exit', this.onExit);
    let log = '';
    await new Promise<void>((resolve, reject) => {
      child.stdout.on('data', (chunk: Buffer) => {
        log = log.slice(-2000) + chunk.toString();
        if (log.includes('Waiting for connections')) resolve();
      });
      child.once('error', reject).once('exit', () => reject(new Error(`MongoDB did not start:\n${log}`)));
    });
    if (!this.standalone) await this.becomePrimary();
  }

  freeze(): void {
    this.child?.kill('SIGSTOP');
  }

  thaw(): void {
    this.child?.kill('SIGCONT');
  }

  /** Ends the server with no checkpoint, as a crash would. */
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

  private async becomePrimary(): Promise<void> {
    const client = this.client();
    const admin = client.db('admin');
    const replSetInitiate = { _id: 'rs0', members: [{ _id: 0, host: `127.0.0.1:${this.port}` }] };
    try {
      // After a restart it is initiated already.
      const refusal: unknown = await admin.command({ replSetInitiate }).catch((error: unknown) => error);
      for (const endMs = Date.now() + ELECTION_MS; Date.now() < endMs; await sleep(25))
        if ((await admin.command({ hello: 1 })).isWritablePrimary) return;
      throw new Error('MongoDB did not become the primary.', { cause: refusal });
    } finally {
      await client.close();
    }
  }
}
