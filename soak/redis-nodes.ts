// What the Sentinel's servers and the Cluster's have in common.
import { setTimeout as sleep } from 'node:timers/promises';
import { command } from '../scripts/redis-cluster';
import type { RedisServer } from '../scripts/redis-server';
import { TcpProxy } from '../scripts/tcp-proxy';
import type { Servers } from './servers';
import type { RedisAccess } from './store-client';

/** A shorter fault causes no failover. */
export const DOWN_AFTER_MS = 3000;
const PATIENCE_MS = 45_000;
const SCAN = `
  local keys, lasting = redis.call('KEYS', '*'), {}
  for _, key in ipairs(keys) do
    -- Overrides last until they are removed.
    if #lasting < 10 and not key:find('{%overrides}', 1, true) and redis.call('PTTL', key) == -1 then lasting[#lasting + 1] = key end
  end
  return { #keys, lasting }`;

export async function awaitReply(
  server: RedisServer,
  words: [string, ...string[]],
  wanted: RegExp,
): Promise<void> {
  const endMs = Date.now() + PATIENCE_MS;
  while (!wanted.test(String(await command(server, ...words)))) {
    if (Date.now() > endMs) throw new Error(`${words.join(' ')} never showed ${wanted}.`);
    await sleep(100);
  }
}

export async function startProxies(
  servers: RedisServer[],
): Promise<{ proxies: TcpProxy[]; natMap: RedisAccess['natMap'] }> {
  const proxies = await Promise.all(servers.map(({ port }) => TcpProxy.start(port)));
  const natMap: RedisAccess['natMap'] = {};
  for (const [i, { port }] of servers.entries())
    natMap[`127.0.0.1:${port}`] = { host: '127.0.0.1', port: proxies[i]!.port };
  return { proxies, natMap };
}

export async function freeze(server: RedisServer, lengthMs: number): Promise<void> {
  server.freeze();
  await sleep(lengthMs);
  server.thaw();
}

export async function scan(primary: RedisServer): ReturnType<Servers['scan']> {
  const [count, withoutExpiry] = (await command(primary, 'EVAL', SCAN, 0)) as [number, string[]];
  return { count, withoutExpiry };
}
