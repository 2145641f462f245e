// A primary and a replica under one Sentinel. The limiters reach each through a proxy that can delay it.
import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import { RedisServer } from '../scripts/redis-server';
import { TcpProxy } from '../scripts/tcp-proxy';
import type { Servers } from './servers';
import type { RedisAccess } from './store-client';

/** A shorter fault causes no failover. */
const DOWN_AFTER_MS = 3000;
const PATIENCE_MS = 45_000;
// Diskless both ways, so that a restarted server finds no snapshot.
const CONFIG = ['repl-diskless-sync-delay 0', 'repl-diskless-load swapdb'];
const SCAN = `
  local keys, lasting = redis.call('KEYS', '*'), {}
  for _, key in ipairs(keys) do
    -- Overrides last until they are removed.
    if #lasting < 10 and not key:find('{%overrides}', 1, true) and redis.call('PTTL', key) == -1 then lasting[#lasting + 1] = key end
  end
  return { #keys, lasting }`;

async function awaitReply(server: RedisServer, words: [string, ...string[]], wanted: RegExp): Promise<void> {
  const endMs = Date.now() + PATIENCE_MS;
  while (!wanted.test(String(await command(server, ...words)))) {
    if (Date.now() > endMs) throw new Error(`${words.join(' ')} never showed ${wanted}.`);
    await sleep(100);
  }
}

export class RedisPair implements Servers {
  readonly faults: Servers['faults'] = {
    kill: async (lengthMs) => {
      await this.primary.kill();
      await sleep(lengthMs);
      await this.primary.restart();
    },
    freeze: async (lengthMs) => {
      this.primary.freeze();
      await sleep(lengthMs);
      this.primary.thaw();
    },
    flush: async () => {
      await command(this.primary, 'FLUSHALL');
      await command(this.primary, 'SCRIPT', 'FLUSH');
    },
    failover: () => this.failOver(),
  };

  private constructor(
    private primary: RedisServer,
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

  delay(decisionMs: number): void {
    for (const proxy of this.proxiesByPort.values()) proxy.latencyMs = decisionMs / 2;
  }

  async scan(): ReturnType<Servers['scan']> {
    const [count, withoutExpiry] = (await command(this.primary, 'EVAL', SCAN, 0)) as [number, string[]];
    return { count, withoutExpiry };
  }

  /** Kills the primary, waits for the Sentinel to promote the replica, and brings the old one back as a replica. */
  private async failOver(): Promise<void> {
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
