import type { Writable } from 'node:stream';
import { outsideRequest } from 'rate-limiter-core/internal';
import type { Connection } from '../connection';
import { awaitingMigration, loadingScripts, type Send, slotsUnder } from './commands';

interface Pipeline {
  evalsha(sha: string, keyCount: number, rest: string[]): unknown;
  eval(source: string, keyCount: number, rest: string[]): unknown;
  exec(): Promise<[Error | null, unknown][]>;
}

/** A Cluster client's connection to one of its nodes. */
interface ClusterNode extends Pick<Ioredis, 'status' | 'options' | 'evalsha'> {
  readonly stream: Pick<Writable, 'cork' | 'uncork'>;
}

export interface Ioredis {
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
  connect(): Promise<void>;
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

/** The open connection to the primary at `address`, if it gives keys the same prefix as the Cluster client does. */
function readyNode(client: Ioredis, address: string): ClusterNode | undefined {
  return client
    .nodes?.('master')
    .find(
      ({ status, options: { host, port, keyPrefix } }) =>
        status === 'ready' &&
        `${host}:${port}` === address &&
        (keyPrefix ?? '') === (client.options.keyPrefix ?? ''),
    );
}

export function overIoredis(client: Ioredis): Connection {
  const slotOf = slotsUnder(client.options.keyPrefix ?? '', client.isCluster);
  const nodeOf = (slot: number): string => client.slots?.[slot]?.[0] ?? '';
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
  const run = loadingScripts(send, (key) => nodeOf(slotOf(key)));
  const { host, port, path, db, keyPrefix, sentinels, Connector } = client.options;
  return {
    endpoint:
      client.isCluster || sentinels || Connector ? undefined : [path, host, port, db, keyPrefix].join(' '),
    state(): ReturnType<Connection['state']> {
      // With lazyConnect, nothing else may ever start the connection. The client reports its own failure.
      if (client.status === 'wait') void outsideRequest(() => client.connect().catch(() => undefined));
      if (client.status === 'ready') return 'ready';
      return ['wait', 'connecting', 'connect'].includes(client.status) ? 'connecting' : 'down';
    },
    slotOf,
    nodeOf,
    refresh: () => client.refreshSlotsCache?.(),
    run,
    runAll(script, calls): Promise<unknown>[] {
      if (!client.isCluster || calls.length === 1) return calls.map((call) => run(script, call));
      const node = readyNode(client, nodeOf(slotOf(calls[0]!.keys[0]!)));
      if (node !== undefined) {
        // This makes one write, as a pipeline does, without working out the slot of every key again.
        node.stream.cork();
        try {
          // The Cluster client follows a redirection or loads the script. Sending a call again is safe.
          return calls.map((call) =>
            node
              .evalsha(script.sha, call.keys.length, call.keys.concat(call.args))
              .catch(() => run(script, call)),
          );
        } finally {
          node.stream.uncork();
        }
      }
      const pipeline = client.pipeline();
      for (const { keys, args } of calls) pipeline.evalsha(script.sha, keys.length, keys.concat(args));
      const results = pipeline.exec().catch(() => undefined);
      // A pipeline does not follow a redirection of only some of its commands. Sending one again is safe.
      return calls.map((call, i) =>
        results.then((all) => (all?.[i]?.[0] === null ? all[i][1] : run(script, call))),
      );
    },
  };
}
