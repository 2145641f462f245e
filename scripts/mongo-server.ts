// Real MongoDB servers on free loopback ports, for the slow tests and the benchmark.
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoClient, type MongoClientOptions } from 'mongodb';
import { declareProgram } from './programs';
import { ServerProcess } from './server-process';

const mongodPath = declareProgram('mongodb');

const FLAGS = [
  '--bind_ip=127.0.0.1',
  '--nounixsocket',
  '--wiredTigerCacheSizeGB=0.25',
  '--setParameter=enableTestCommands=1',
  '--setParameter=diagnosticDataCollectionEnabled=false',
];
const ELECTION_MS = 60_000;

export class MongoServer extends ServerProcess {
  private constructor(
    private readonly flags: string[],
    private readonly standalone: boolean,
  ) {
    super('MongoDB');
  }

  /** A replica set of one, unless `standalone`. `flags` are further flags of mongod. */
  static start(flags: string[] = [], { standalone = false } = {}): Promise<MongoServer> {
    return new MongoServer(flags, standalone).startOnFreePort();
  }

  /** The connection is direct, so a client stays with a proxy whose port replaces this one. */
  get url(): string {
    return `mongodb://127.0.0.1:${this.port}/test?directConnection=true`;
  }

  client(options: MongoClientOptions = {}, url: string = this.url): MongoClient {
    return new MongoClient(url, options);
  }

  async restart(): Promise<void> {
    const own = [`--dbpath=${this.directory}`, `--port=${this.port}`];
    if (!this.standalone) own.push('--replSet=rs0', '--oplogSize=200');
    await this.run(mongodPath(), [...FLAGS, ...own, ...this.flags], /Waiting for connections/);
    if (!this.standalone) await this.becomePrimary();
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
