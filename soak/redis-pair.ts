// A primary and a replica under one Sentinel. The limiters reach each through a proxy.
import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import { RedisServer } from '../scripts/redis-server';
import { awaitReply, DOWN_AFTER_MS, freeze, scan, startProxies } from './redis-nodes';
import type { Servers } from './servers';

// Diskless both ways, so that a restarted server finds no snapshot.
const CONFIG = ['repl-diskless-sync-delay 0', 'repl-diskless-load swapdb'];

export async function startRedisPair(): Promise<Servers> {
  let primary = await RedisServer.start(CONFIG);
  let replica = await RedisServer.start([...CONFIG, `replicaof 127.0.0.1 ${primary.port}`]);
  await awaitReply(replica, ['INFO', 'replication'], /master_link_status:up/);
  const watch = [
    `sentinel monitor main 127.0.0.1 ${primary.port} 1`,
    `sentinel down-after-milliseconds main ${DOWN_AFTER_MS}`,
    'sentinel failover-timeout main 3000',
  ];
  const sentinel = await RedisServer.start(watch, { sentinel: true });
  const { proxies, natMap } = await startProxies([primary, replica]);
  return {
    access: { sentinelPort: sentinel.port, natMap },
    proxies,
    faults: {
      async kill(lengthMs): Promise<void> {
        await primary.kill();
        await sleep(lengthMs);
        await primary.restart();
      },
      freeze: (lengthMs) => freeze(primary, lengthMs),
      async flush(): Promise<void> {
        await command(primary, 'FLUSHALL');
        await command(primary, 'SCRIPT', 'FLUSH');
      },
      // A frozen primary closes no connection, so nothing tells a client to leave it.
      async failover(): Promise<void> {
        await awaitReply(replica, ['INFO', 'replication'], /master_link_status:up/);
        primary.freeze();
        await awaitReply(
          sentinel,
          ['SENTINEL', 'GET-MASTER-ADDR-BY-NAME', 'main'],
          RegExp(`,${replica.port}$`),
        );
        [primary, replica] = [replica, primary];
      },
    },
    async rejoin(): Promise<void> {
      await replica.restart();
      await command(replica, 'REPLICAOF', '127.0.0.1', primary.port);
    },
    scan: () => scan(primary),
    async stop(): Promise<void> {
      await Promise.all([sentinel, primary, replica, ...proxies].map((each) => each.stop()));
    },
  };
}
