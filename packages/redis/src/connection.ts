import { setTimeout as sleep } from 'node:timers/promises';
import calculateSlot from 'cluster-key-slot';
import type { Script } from './scripts';

const MIGRATION_WAITS_MS = [20, 40, 80, 160, 320, 640];

export interface ScriptCall {
  readonly keys: string[];
  readonly args: string[];
}

/** What the store needs of a Redis client. */
export interface Connection {
  /** The server and key space, where the client's options name them plainly. */
  readonly endpoint: string | undefined;
  /** `connecting` is a connection that has not failed yet. */
  state(): 'ready' | 'connecting' | 'down';
  /** 0 for every key outside a Cluster. */
  slotOf(key: string): number;
  /** The address of the slot's primary, as far as the client knows. */
  nodeOf(slot: number): string;
  /** Asks the client to look for a new primary. `failing` is a node that is not worth asking. */
  refresh(failing?: string): void;
  run(script: Script, call: ScriptCall): Promise<unknown>;
  /** For calls that go to one node. */
  runAll(script: Script, calls: readonly ScriptCall[]): Promise<unknown>[];
}

interface Pipeline {
  evalsha(sha: string, keyCount: number, rest: string[]): unknown;
  eval(source: string, keyCount: number, rest: string[]): unknown;
  exec(): Promise<[Error | null, unknown][]>;
}

interface Ioredis {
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
  refreshSlotsCache?(): void;
  evalsha(sha: string, keyCount: number, rest: string[]): Promise<unknown>;
  eval(source: string, keyCount: number, rest: string[]): Promise<unknown>;
  pipeline(): Pipeline;
}

interface NodeRedis {
  readonly isOpen: boolean;
  readonly isReady?: boolean;
  readonly options?: { url?: string; database?: number };
  readonly slots?: ({ master: { address: string } } | undefined)[];
  readonly _keyPrefix?: string;
  readonly _slots?: { rediscover?(startWith: undefined, excluded: Set<string | undefined>): Promise<void> };
  evalSha(sha: string, call: { keys: string[]; arguments: string[] }): Promise<unknown>;
  eval(source: string, call: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

type Send = (command: 'evalsha' | 'eval', shaOrSource: string, call: ScriptCall) => Promise<unknown>;

function says(error: unknown, code: string): boolean {
  return String((error as Error | undefined)?.message).includes(code);
}

/** Redis forgets its scripts on a restart, a failover or a flush. One call for each node sends the source. */
function loadingScripts(send: Send, nodeOfKey: (key: string) => string): Connection['run'] {
  const loading = new Set<string>();
  const bySha = (script: Script, call: ScriptCall, otherwise: Connection['run']): Promise<unknown> =>
    send('evalsha', script.sha, call).catch((error: unknown) => {
      if (!says(error, 'NOSCRIPT')) throw error;
      return otherwise(script, call);
    });
  const bySource: Connection['run'] = (script, call) => send('eval', script.source, call);
  const load: Connection['run'] = (script, call) => {
    const id = script.sha + nodeOfKey(call.keys[0]!);
    // A node takes its commands in order, so there is no need to wait.
    if (loading.has(id)) return bySha(script, call, bySource);
    loading.add(id);
    return bySource(script, call).finally(() => loading.delete(id));
  };
  return (script, call) => bySha(script, call, load);
}

/** A migrating slot refuses calls with several keys. Only ioredis waits for it, and not in a pipeline. */
function awaitingMigration(send: Send): Send {
  return async (command, script, call) => {
    for (let tries = 0; ; tries++) {
      try {
        return await send(command, script, call);
      } catch (error) {
        if (!says(error, 'TRYAGAIN') || tries === MIGRATION_WAITS_MS.length) throw error;
        await sleep(MIGRATION_WAITS_MS[tries], undefined, { ref: false });
      }
    }
  };
}

function slotsUnder(keyPrefix: string, isCluster: boolean | undefined): Connection['slotOf'] {
  return isCluster ? (key): number => calculateSlot(keyPrefix + key) : (): number => 0;
}

function overIoredis(client: Ioredis): Connection {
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
      if (client.status === 'wait') client.connect().catch(() => undefined);
      if (client.status === 'ready') return 'ready';
      return ['wait', 'connecting', 'connect'].includes(client.status) ? 'connecting' : 'down';
    },
    slotOf,
    nodeOf,
    refresh: () => client.refreshSlotsCache?.(),
    run,
    runAll(script, calls): Promise<unknown>[] {
      if (!client.isCluster || calls.length === 1) return calls.map((call) => run(script, call));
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

function overNodeRedis(client: NodeRedis): Connection {
  const slotOf = slotsUnder(String(client._keyPrefix ?? ''), 'slots' in client);
  const nodeOf = (slot: number): string => client.slots?.[slot]?.master.address ?? '';
  const send = awaitingMigration((command, script, { keys, args }) =>
    client[command === 'eval' ? 'eval' : 'evalSha'](script, { keys, arguments: args }),
  );
  const run = loadingScripts(send, (key) => nodeOf(slotOf(key)));
  const { url, database } = client.options ?? {};
  return {
    endpoint: url && [url, database, client._keyPrefix].join(' '),
    state(): ReturnType<Connection['state']> {
      if (!client.isOpen) return 'down';
      return (client.isReady ?? true) ? 'ready' : 'connecting';
    },
    slotOf,
    nodeOf,
    // This client looks for a new primary only when a connection closes, which a frozen node's never does.
    // It has no public method for this.
    refresh: (failing) =>
      void client._slots?.rediscover?.(undefined, new Set([failing])).catch(() => undefined),
    run,
    // This client pipelines by itself.
    runAll: (script, calls) => calls.map((call) => run(script, call)),
  };
}

export function isClient(client: unknown): client is object {
  const { evalsha, evalSha } = (client ?? {}) as Partial<Ioredis & NodeRedis>;
  return typeof (evalsha ?? evalSha) === 'function';
}

export function connectionOver(client: object): Connection {
  return 'evalsha' in client ? overIoredis(client as Ioredis) : overNodeRedis(client as NodeRedis);
}
