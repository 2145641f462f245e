import { promisify } from 'node:util';
import type { Connection } from '../connection';
import { awaitingMigration, loadingScripts, type Send, slotsUnder } from './commands';

type Command = (shaOrSource: string, call: { keys: string[]; arguments: string[] }) => Promise<unknown>;
type Commands = Record<'eval' | 'evalSha', Command>;

interface ClusterNode {
  readonly address: string;
}

/** A client, pool, Sentinel or Cluster of node-redis 4, 5 or 6. */
export interface NodeRedis extends Commands {
  /** Only the result of `legacy()` lacks this. */
  readonly isOpen?: boolean;
  readonly isReady?: boolean;
  readonly options?: { url?: string; database?: number; keyPrefix?: string; legacyMode?: boolean };
  /** The commands that return promises, under `legacyMode`. */
  readonly v4: Commands;
  sendCommand(...args: unknown[]): unknown;
}

interface NodeRedisCluster extends NodeRedis {
  readonly slots?: ({ master: ClusterNode } | undefined)[];
  readonly masters: ClusterNode[];
  nodeClient(node: ClusterNode): unknown;
  // These two are private. The tests of clients and of Cluster failures fail if either moves.
  readonly _keyPrefix?: string;
  readonly _slots?: { rediscover?(startWith: unknown, excluded: Set<string | undefined>): Promise<void> };
}

export function isNodeRedis(client: object): client is NodeRedis {
  return typeof (client as Partial<NodeRedis>).evalSha === 'function';
}

function isCluster(client: NodeRedis): client is NodeRedisCluster {
  return 'slots' in client || 'getSlotMaster' in client;
}

/** Whether this is a Cluster that cannot be asked to look for a new primary. */
export function missesFailovers(client: NodeRedis): boolean {
  return isCluster(client) && client._slots?.rediscover === undefined;
}

/** By itself, the client does not notice that a frozen primary was replaced. It has no public method for this. */
async function rediscover(cluster: NodeRedisCluster, failing: string | undefined): Promise<void> {
  if (missesFailovers(cluster)) return;
  // Version 5 must be told which node to ask.
  const others = cluster.masters.filter(({ address }) => address !== failing);
  const node = others[Math.floor(Math.random() * others.length)];
  await cluster._slots!.rediscover!(node && (await cluster.nodeClient(node)), new Set([failing]));
}

function senderOf(client: NodeRedis): Send {
  const asWords =
    (send: (words: string[], firstKey: string | undefined) => unknown): Send =>
    async (command, script, { keys, args }) =>
      await send([command, script, String(keys.length), ...keys, ...args], keys[0]);
  // The result of `legacy()` takes callbacks.
  if (client.isOpen === undefined)
    return asWords((words) => promisify((done) => void client.sendCommand(words, done))());
  // A version 4 Cluster, which has no type mappings, would send `evalSha` to a random node.
  if (isCluster(client) && !('withTypeMapping' in client))
    return asWords((words, firstKey) => client.sendCommand(firstKey, false, words));
  const commands = client.options?.legacyMode ? client.v4 : client;
  return (command, script, { keys, args }) =>
    commands[command === 'eval' ? 'eval' : 'evalSha'](script, { keys, arguments: args });
}

export function overNodeRedis(client: NodeRedis): Connection {
  const cluster = isCluster(client) ? client : undefined;
  const slotOf = slotsUnder(String(cluster?._keyPrefix ?? ''), cluster !== undefined);
  const nodeOf = (slot: number): string => cluster?.slots?.[slot]?.master.address ?? '';
  const run = loadingScripts(awaitingMigration(senderOf(client)), (key) => nodeOf(slotOf(key)));
  const { url, database, keyPrefix } = client.options ?? {};
  return {
    endpoint: url && [url, database, keyPrefix].join(' '),
    state(): ReturnType<Connection['state']> {
      if (client.isOpen === false) return 'down';
      return (client.isReady ?? true) ? 'ready' : 'connecting';
    },
    slotOf,
    nodeOf,
    // The outage is already reported, and the next tick asks again.
    refresh: (failing) => void (cluster && rediscover(cluster, failing).catch(() => undefined)),
    run,
    // This client pipelines by itself.
    runAll: (script, calls) => calls.map((call) => run(script, call)),
  };
}
