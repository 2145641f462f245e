// A Redis Cluster of three primaries, each with a replica. Only the first shard is frozen or fails over.
import { command, RedisCluster } from '../scripts/redis-cluster';
import { awaitReply, DOWN_AFTER_MS, freeze, scan, startProxies } from './redis-nodes';
import type { Servers } from './servers';

export async function startCluster(): Promise<Servers> {
  const cluster = await RedisCluster.start({ replicas: 1 });
  const { servers } = cluster;
  for (const server of servers) await command(server, 'CONFIG', 'SET', 'cluster-node-timeout', DOWN_AFTER_MS);
  const { proxies, natMap } = await startProxies(servers);
  const others = servers.slice(1, 3);
  let [primary, replica] = [servers[0]!, servers[3]!];
  return {
    access: { natMap },
    proxies,
    faults: {
      freeze: (lengthMs) => freeze(primary, lengthMs),
      async failover(): Promise<void> {
        await awaitReply(replica, ['INFO', 'replication'], /master_link_status:up/);
        primary.freeze();
        await awaitReply(replica, ['INFO', 'replication'], /role:master/);
        [primary, replica] = [replica, primary];
      },
    },
    async rejoin(): Promise<void> {
      await replica.restart();
      await command(replica, 'CONFIG', 'SET', 'cluster-node-timeout', DOWN_AFTER_MS);
      await awaitReply(replica, ['INFO', 'replication'], /role:slave/);
    },
    async scan(): ReturnType<Servers['scan']> {
      const scans = await Promise.all([primary, ...others].map(scan));
      return {
        count: scans.reduce((sum, { count }) => sum + count, 0),
        withoutExpiry: scans.flatMap(({ withoutExpiry }) => withoutExpiry),
      };
    },
    async stop(): Promise<void> {
      await Promise.all([cluster, ...proxies].map((each) => each.stop()));
    },
  };
}
