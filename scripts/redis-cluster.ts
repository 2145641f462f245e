// A real Redis Cluster on loopback ports, for the tests and the benchmark.
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Redis } from 'ioredis';
import type { Certificate } from './certificate';
import { RedisServer } from './redis-server';

const PRIMARIES = 3;
const SLOTS = 16_384;
const PATIENCE_MS = 20_000;
const CONFIG = [
  'cluster-enabled yes',
  // By default, one dead shard takes the others down too.
  'cluster-require-full-coverage no',
  'repl-diskless-sync-delay 0',
];

/** Sends one command over a connection of its own, so that it works across restarts. */
export async function command(
  server: RedisServer,
  name: string,
  ...args: (string | number)[]
): Promise<unknown> {
  const tls = server.certificate && { ca: readFileSync(server.certificate.path), servername: 'localhost' };
  const client = new Redis(server.port, '127.0.0.1', { tls, retryStrategy: null, enableReadyCheck: false });
  try {
    return await client.on('error', () => undefined).call(name, ...args);
  } finally {
    client.disconnect();
  }
}

async function awaitReply(server: RedisServer, words: [string, string], wanted: RegExp): Promise<void> {
  const endMs = Date.now() + PATIENCE_MS;
  while (!wanted.test(String(await command(server, ...words)))) {
    if (Date.now() > endMs)
      throw new Error(`${words.join(' ')} on port ${server.port} never showed ${wanted}.`);
    await sleep(50);
  }
}

interface ClusterOptions {
  /** The number for each primary. */
  replicas?: number;
  /** With one, the nodes speak only TLS. */
  certificate?: Certificate;
}

export class RedisCluster {
  /** The three primaries, in the order of their slots. Each later server is a replica of `servers[index % 3]`. */
  readonly servers: RedisServer[] = [];

  private constructor() {}

  static async start({ replicas = 0, certificate }: ClusterOptions = {}): Promise<RedisCluster> {
    const cluster = new RedisCluster();
    try {
      while (cluster.servers.length < PRIMARIES * (1 + replicas))
        cluster.servers.push(await RedisServer.start(CONFIG, { certificate }));
      await cluster.join();
      return cluster;
    } catch (error) {
      await cluster.stop();
      throw error;
    }
  }

  /** The index of the primary that is given this slot at the start. */
  static primaryOf(slot: number): number {
    return Math.floor((slot * PRIMARIES) / SLOTS);
  }

  /** Sets whether the nodes give clients their address, as they do at the start, or the name `localhost`. */
  async announce(endpoint: 'ip' | 'hostname'): Promise<void> {
    for (const server of this.servers) {
      await command(server, 'CONFIG', 'SET', 'cluster-announce-hostname', 'localhost');
      await command(server, 'CONFIG', 'SET', 'cluster-preferred-endpoint-type', endpoint);
    }
    // Meeting again spreads the names sooner than gossip does.
    for (const server of this.servers)
      for (const { port } of this.servers) await command(server, 'CLUSTER', 'MEET', '127.0.0.1', port);
    const everyName = RegExp(`(localhost.*){${this.servers.length}}`);
    for (const server of this.servers) await awaitReply(server, ['CLUSTER', 'SLOTS'], everyName);
  }

  async stop(): Promise<void> {
    await Promise.all(this.servers.map((server) => server.stop()));
  }

  private async join(): Promise<void> {
    const { servers } = this;
    const slots = [...Array(SLOTS).keys()];
    for (const [index, server] of servers.entries()) {
      await command(server, 'CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
      const own = slots.filter((slot) => RedisCluster.primaryOf(slot) === index);
      if (own.length > 0) await command(server, 'CLUSTER', 'ADDSLOTS', ...own);
      // Meeting every other node is quicker than waiting for gossip.
      for (const { port } of servers.slice(0, index))
        await command(server, 'CLUSTER', 'MEET', '127.0.0.1', port);
    }
    for (const server of servers) await awaitReply(server, ['CLUSTER', 'INFO'], /cluster_slots_ok:16384/);
    for (const [index, replica] of servers.slice(PRIMARIES).entries()) {
      const primaryId = await command(servers[index % PRIMARIES]!, 'CLUSTER', 'MYID');
      await command(replica, 'CLUSTER', 'REPLICATE', String(primaryId));
    }
    for (const server of servers) {
      await awaitReply(server, ['CLUSTER', 'INFO'], /cluster_state:ok/);
      await awaitReply(server, ['INFO', 'replication'], /role:master|master_link_status:up/);
    }
  }
}
