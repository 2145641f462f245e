import { errorMonitor, type EventEmitter } from 'node:events';
import { promisify } from 'node:util';
import { platform } from 'rate-limiter-core/platform';
import { Attempts } from './attempts';
import type { Client, Duplicate } from './client';
import { awaitingMigration, hashSlotsUnder, loadingScripts, type Send } from './commands';

type Command = (shaOrSource: string, call: { keys: string[]; arguments: string[] }) => Promise<unknown>;
type Commands = Record<'eval' | 'evalSha', Command>;

interface ClusterNode {
  readonly address: string;
  /** In version 4, a promise until it has connected. */
  readonly client?: Partial<NodeRedis>;
}

/** A client, pool, Sentinel or Cluster of node-redis 4, 5 or 6. */
export interface NodeRedis extends Commands, Partial<EventEmitter> {
  /** Only the result of `legacy()` lacks this. */
  readonly isOpen?: boolean;
  readonly isReady?: boolean;
  readonly options?: { url?: string; database?: number; keyPrefix?: string; legacyMode?: boolean };
  /** The commands that return promises, under `legacyMode`. */
  readonly v4: Commands;
  sendCommand(...args: unknown[]): unknown;
}

/** A client of one server. */
interface PlainClient extends NodeRedis {
  duplicate(options: object): PlainClient;
  connect(): Promise<unknown>;
  unref(): void;
  /** Version 4 has only `disconnect`. */
  destroy?(): void;
  disconnect(): Promise<void>;
}

interface NodeRedisCluster extends NodeRedis {
  readonly slots: ({ master: ClusterNode } | undefined)[];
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
  return 'slots' in client;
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
  const node = others[platform.randomInt(Math.max(1, others.length))];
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

const attemptsByClient = new WeakMap<object, Attempts>();

function attemptsOf(client: Partial<NodeRedis>): Attempts {
  if (!attemptsByClient.has(client))
    attemptsByClient.set(client, new Attempts(client, errorMonitor, () => client.isReady ?? true));
  return attemptsByClient.get(client)!;
}

function opensNode(cluster: NodeRedisCluster, address: string): boolean {
  const client = cluster.masters.find((node) => node.address === address)?.client;
  return client === undefined || (!attemptsOf(client).failed && client.isReady !== true);
}

/** How long a Sentinel client is taken to be connecting again, if nothing says that it has finished. */
const RECONNECT_MS = 3000;

/** A Sentinel client stays ready while it connects to its primary again. Version 6 tells only of the errors. */
function watchPrimary(sentinel: NodeRedis): { reconnects(): boolean; noteReply(): void } {
  let errors = 0;
  let droppedAtMs = -Infinity;
  const isRecent = (): boolean => platform.clock.nowMs() - droppedAtMs < RECONNECT_MS;
  sentinel.on?.('client-error', ({ type }: { type: string }) => {
    if (type !== 'MASTER') return;
    errors = isRecent() ? errors + 1 : 1;
    droppedAtMs = platform.clock.nowMs();
  });
  return { reconnects: () => errors === 1 && isRecent(), noteReply: () => void (errors = 0) };
}

/** A Sentinel or Cluster client follows a failover by itself. A pool and the result of `legacy()` have no `duplicate`. */
function isPlain(client: NodeRedis): client is PlainClient {
  return 'duplicate' in client && 'unref' in client && !isCluster(client);
}

function duplicateOf(client: NodeRedis): Duplicate | undefined {
  if (!isPlain(client) || !client.isOpen) return undefined;
  // Closing a client empties its cache, which may be the user's.
  const duplicate = client.duplicate({ clientSideCache: undefined });
  // The calls that fail report the outage.
  duplicate.on?.('error', () => undefined);
  duplicate.unref();
  duplicate.connect().catch(() => undefined);
  const close = async (): Promise<void> => (duplicate.destroy ? duplicate.destroy() : duplicate.disconnect());
  return { ...overNodeRedis(duplicate), close: () => void close().catch(() => undefined) };
}

export function overNodeRedis(client: NodeRedis): Client {
  const cluster = isCluster(client) ? client : undefined;
  const hashSlotOf = hashSlotsUnder(String(cluster?._keyPrefix ?? ''), cluster !== undefined);
  const nodeOf = (hashSlot: number): string => cluster?.slots[hashSlot]?.master.address ?? '';
  const primary = 'getMasterNode' in client ? watchPrimary(client) : undefined;
  const plainRun = loadingScripts(awaitingMigration(senderOf(client)), (key) => nodeOf(hashSlotOf(key)));
  const run: Client['run'] =
    primary === undefined
      ? plainRun
      : async (script, call): Promise<unknown> => {
          const reply = await plainRun(script, call);
          primary.noteReply();
          return reply;
        };
  const { url, database, keyPrefix } = client.options ?? {};
  const attempts = attemptsOf(client);
  const state: Client['state'] = () => {
    if (client.isOpen === false) return 'down';
    // Before version 6, a Cluster does not say whether it is ready.
    if (client.isReady ?? cluster?.masters.length !== 0) return 'ready';
    return attempts.failed ? 'down' : 'connecting';
  };
  return {
    endpoint: url && [url, database, keyPrefix].join(' '),
    state,
    isConnecting(node): boolean {
      if (state() !== 'ready') return state() === 'connecting';
      return cluster === undefined ? (primary?.reconnects() ?? false) : opensNode(cluster, node);
    },
    duplicate: () => duplicateOf(client),
    onChange: (listener) => void (attempts.onChange = listener),
    hashSlotOf,
    nodeOf,
    // The outage is already reported, and the next tick asks again.
    refresh: (failing) => void (cluster && rediscover(cluster, failing).catch(() => undefined)),
    run,
    // This client pipelines by itself.
    runAll: (script, calls) => calls.map((call) => run(script, call)),
  };
}
