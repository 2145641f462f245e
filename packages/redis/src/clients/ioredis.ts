import type { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import { platform } from 'rate-limiter-core/platform';
import { Attempts } from './attempts';
import type { Client, Duplicate } from './client';
import { awaitingMigration, hashSlotsUnder, loadingScripts, type Send } from './commands';

const CONNECTING = ['wait', 'connecting', 'connect', 'close', 'reconnecting'];

interface Pipeline {
  evalsha(sha: string, keyCount: number, rest: string[]): unknown;
  eval(source: string, keyCount: number, rest: string[]): unknown;
  exec(): Promise<[Error | null, unknown][]>;
}

/** A Cluster client's connection to one of its nodes. */
interface ClusterNode extends Pick<Ioredis, 'status' | 'options' | 'evalsha'> {
  readonly stream: Pick<Writable, 'cork' | 'uncork'>;
}

export interface Ioredis extends EventEmitter {
  readonly status: string;
  readonly isCluster?: boolean;
  readonly slots?: string[][];
  readonly options: {
    keyPrefix?: string;
    enableAutoPipelining?: boolean;
    host?: string;
    port?: number;
    path?: string;
    db?: number;
    sentinels?: unknown;
    Connector?: unknown;
  };
  /** Private. It holds the database that SELECT chose, and the test of a duplicate's database fails if it moves. */
  readonly condition?: { select?: number } | null;
  connect(): Promise<void>;
  disconnect(): void;
  duplicate(options: object): Ioredis;
  nodes?(role: 'master'): ClusterNode[];
  refreshSlotsCache?(): void;
  evalsha(sha: string, keyCount: number, rest: string[]): Promise<unknown>;
  eval(source: string, keyCount: number, rest: string[]): Promise<unknown>;
  pipeline(): Pipeline;
}

/** node-redis has `evalsha` too in its `legacyMode`, but only it has `evalSha`. */
export function hasIoredisCommands(client: object): client is Ioredis {
  const { evalsha, evalSha, options } = client as Record<string, unknown>;
  return typeof evalsha === 'function' && evalSha === undefined && options !== undefined;
}

/** The open connection to the primary at `address`. */
function readyNode(client: Ioredis, address: string): ClusterNode | undefined {
  return client
    .nodes?.('master')
    .find(({ status, options: { host, port } }) => status === 'ready' && `${host}:${port}` === address);
}

/** Tells whether a Cluster's connection to a node is still to be made. It opens one for a call, and forgets a lost one. */
function watchNodes(cluster: Ioredis): (address: string) => boolean {
  const unreachable = new Set<string>();
  cluster.on('node error', (_: unknown, address: string) => {
    if (readyNode(cluster, address) === undefined) unreachable.add(address);
  });
  return (address) => {
    if (readyNode(cluster, address) === undefined) return !unreachable.has(address);
    unreachable.delete(address);
    return false;
  };
}

function duplicateOf(client: Ioredis): Duplicate | undefined {
  // In any other status it has no connection to be stuck on, and it may have been closed with no event.
  if (client.isCluster || !['connecting', 'connect', 'ready'].includes(client.status)) return undefined;
  const db = client.condition?.select ?? client.options.db;
  // A frozen server does not answer the end of a connection, and waiting for that would keep the process alive.
  const duplicate = client.duplicate({ db, lazyConnect: false, disconnectTimeout: 0 });
  // The calls that fail report the outage.
  duplicate.on('error', () => undefined);
  return { ...overIoredis(duplicate), close: () => duplicate.disconnect() };
}

export function overIoredis(client: Ioredis): Client {
  const hashSlotOf = hashSlotsUnder(client.options.keyPrefix ?? '', client.isCluster);
  const nodeOf = (hashSlot: number): string => client.slots?.[hashSlot]?.[0] ?? '';
  const direct: Send = (command, script, { keys, args }) =>
    client[command](script, keys.length, keys.concat(args));
  // Auto-pipelining takes a script's hash for its key, and so mixes the calls of different nodes.
  const alone: Send = async (command, script, { keys, args }) => {
    const pipeline = client.pipeline();
    pipeline[command](script, keys.length, keys.concat(args));
    const [error, reply] = (await pipeline.exec())[0]!;
    if (error) throw error;
    return reply;
  };
  const send = client.isCluster && client.options.enableAutoPipelining ? awaitingMigration(alone) : direct;
  const run = loadingScripts(send, (key) => nodeOf(hashSlotOf(key)));
  const { host, port, path, db, keyPrefix, sentinels, Connector } = client.options;
  const attempts = new Attempts(client, 'close', () => client.status === 'ready');
  const opensNode = client.isCluster ? watchNodes(client) : undefined;
  const state: Client['state'] = () => {
    if (client.status === 'ready') return 'ready';
    // With lazyConnect, nothing else may ever start the connection. The client reports its own failure.
    if (client.status === 'wait') void platform.outsideRequest(() => client.connect().catch(() => undefined));
    return CONNECTING.includes(client.status) && !attempts.failed ? 'connecting' : 'down';
  };
  return {
    endpoint:
      client.isCluster || sentinels || Connector ? undefined : [path, host, port, db, keyPrefix].join(' '),
    state,
    isConnecting: (node) => (state() === 'ready' ? (opensNode?.(node) ?? false) : state() === 'connecting'),
    duplicate: () => duplicateOf(client),
    onChange: (listener) => void (attempts.onChange = listener),
    hashSlotOf,
    nodeOf,
    refresh: () => client.refreshSlotsCache?.(),
    run,
    runAll(script, calls): Promise<unknown>[] {
      const node =
        calls.length > 1 && client.isCluster && readyNode(client, nodeOf(hashSlotOf(calls[0]!.keys[0]!)));
      const nodePrefix = node && node.options.keyPrefix;
      if (!node || (nodePrefix && nodePrefix !== keyPrefix)) return calls.map((call) => run(script, call));
      // A node adds the prefix only if it was given in `redisOptions`.
      const missing = nodePrefix ? undefined : keyPrefix;
      // This makes one write, as a pipeline does, without working out the hash slot of every key again.
      node.stream.cork();
      try {
        return calls.map((call) => {
          const keys = missing ? call.keys.map((key) => missing + key) : call.keys;
          // The Cluster client follows a redirection or loads the script. Sending a call again is safe.
          return node.evalsha(script.sha, keys.length, keys.concat(call.args)).catch(() => run(script, call));
        });
      } finally {
        node.stream.uncork();
      }
    },
  };
}
