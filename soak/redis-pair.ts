// A primary and a replica under one Sentinel. The limiters reach each through a proxy that can delay it.
import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import { RedisServer } from '../scripts/redis-server';
import { TcpProxy } from '../scripts/tcp-proxy';

/** A shorter fault causes no failover. */
const DOWN_AFTER_MS = 3000;
const PATIENCE_MS = 45_000;
// Diskless both ways, so that a restarted server finds no snapshot.
const CONFIG = ['repl-diskless-sync-delay 0', 'repl-diskless-load swapdb'];

async function awaitReply(server: RedisServer, words: [string, ...string[]], wanted: RegExp): Promise<void> {
  const endMs = Date.now() + PATIENCE_MS;
  while (!wanted.test(String(await command(server, ...words)))) {
    if (Date.now() > endMs) throw new Error(`${words.join(' ')} never showed ${wanted}.`);
    await sleep(100);
  }
}

export interface RedisAccess {
  sentinelPort: number;
  /** The proxy for each address that the Sentinel may give. */
  natMap: Record<string, { host: string; port: number }>;
}

export class RedisPair {
  private constructor(
    public primary: RedisServer,
    private replica: RedisServer,
    private readonly sentinel: RedisServer,
    private readonly proxiesByPort: Map<number, TcpProxy>,
  ) {}

  static async start(): Promise<RedisPair> {
    const primary = await RedisServer.start(CONFIG);
    const replica = await RedisServer.start([...CONFIG, `replicaof 127.0.0.1 ${primary.port}`]);
    await awaitReply(replica, ['INFO', 'replication'], /master_link_status:up/);
    const watch = [
      `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
      `sentinel down-after-milliseconds main ${DOWN_AFTER_MS}`,
      'sentinel failover-timeout main 3000',
    ];
    const proxiesByPort = new Map<number, TcpProxy>();
    for (const { port } of [primary, replica]) proxiesByPort.set(port, await TcpProxy.start(port));
    return new RedisPair(primary, replica, await RedisServer.start(watch, { sentinel: true }), proxiesByPort);
  }

  get access(): RedisAccess {
    const natMap: RedisAccess['natMap'] = {};
    for (const [port, proxy] of this.proxiesByPort)
      natMap[`127.0.0.1:${port}`] = { host: '127.0.0.1', port: proxy.port };
    return { sentinelPort: this.sentinel.port, natMap };
  }

  delay(roundTripMs: number): void {
    for (const proxy of this.proxiesByPort.values()) proxy.latencyMs = roundTripMs / 2;
  }

  /** Kills the primary, waits for the Sentinel to promote the replica, and brings the old one back as a replica. */
  async failOver(): Promise<void> {
    const { primary, replica, sentinel } = this;
    await awaitReply(replica, ['INFO', 'replication'], /master_link_status:up/);
    await primary.kill();
    await awaitReply(sentinel, ['SENTINEL', 'GET-MASTER-ADDR-BY-NAME', 'main'], RegExp(`,${replica.port}$`));
    [this.primary, this.replica] = [replica, primary];
    await primary.restart();
    await command(primary, 'REPLICAOF', '127.0.0.1', replica.port);
  }

  async stop(): Promise<void> {
    await Promise.all(
      [this.sentinel, this.primary, this.replica, ...this.proxiesByPort.values()].map((each) => each.stop()),
    );
  }
}
