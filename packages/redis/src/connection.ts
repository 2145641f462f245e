import calculateSlot from 'cluster-key-slot';
import type { Script } from './scripts';

export interface ScriptCall {
  readonly keys: string[];
  readonly args: string[];
}

/** What the store needs of a Redis client. */
export interface Connection {
  /** `connecting` is a connection that has not failed yet. */
  state(): 'ready' | 'connecting' | 'down';
  /** 0 for every key outside a Cluster. */
  slotOf(key: string): number;
  /** The address of the slot's primary, as far as the client knows. */
  nodeOf(slot: number): string;
  /** Asks the client to look for a new primary. */
  refresh(): void;
  run(script: Script, call: ScriptCall): Promise<unknown>;
  /** For calls that go to one node. */
  runAll(script: Script, calls: readonly ScriptCall[]): Promise<unknown>[];
}

interface Pipeline {
  evalsha(sha: string, keyCount: number, rest: string[]): unknown;
  exec(): Promise<[Error | null, unknown][]>;
}

interface Ioredis {
  readonly status: string;
  readonly isCluster?: boolean;
  readonly slots?: string[][];
  readonly options: { keyPrefix?: string; redisOptions?: { keyPrefix?: string } };
  connect(): Promise<void>;
  refreshSlotsCache?(): void;
  evalsha(sha: string, keyCount: number, rest: string[]): Promise<unknown>;
  eval(source: string, keyCount: number, rest: string[]): Promise<unknown>;
  pipeline(): Pipeline;
}

interface NodeRedis {
  readonly isOpen: boolean;
  readonly isReady?: boolean;
  readonly slots?: ({ master: { address: string } } | undefined)[];
  readonly _keyPrefix?: string;
  evalSha(sha: string, call: { keys: string[]; arguments: string[] }): Promise<unknown>;
  eval(source: string, call: { keys: string[]; arguments: string[] }): Promise<unknown>;
}

/** Redis forgets its scripts on a restart, a failover or a flush. */
function orLoad(bySha: Promise<unknown>, bySource: () => Promise<unknown>): Promise<unknown> {
  return bySha.catch((error: Error) => {
    if (!String(error?.message).includes('NOSCRIPT')) throw error;
    return bySource();
  });
}

function overIoredis(client: Ioredis): Connection {
  const keyPrefix = client.options.keyPrefix ?? '';
  const run: Connection['run'] = (script, { keys, args }) => {
    const rest = keys.concat(args);
    return orLoad(client.evalsha(script.sha, keys.length, rest), () =>
      client.eval(script.source, keys.length, rest),
    );
  };
  return {
    state() {
      // With lazyConnect, nothing else may ever start the connection. The client reports its own failure.
      if (client.status === 'wait') client.connect().catch(() => undefined);
      if (client.status === 'ready') return 'ready';
      return ['wait', 'connecting', 'connect'].includes(client.status) ? 'connecting' : 'down';
    },
    slotOf: client.isCluster ? (key): number => calculateSlot(keyPrefix + key) : (): number => 0,
    nodeOf: (slot) => client.slots?.[slot]?.[0] ?? '',
    refresh: () => client.refreshSlotsCache?.(),
    run,
    runAll(script, calls) {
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
  const isCluster = 'slots' in client;
  const keyPrefix = String(client._keyPrefix ?? '');
  const run: Connection['run'] = async (script, { keys, args }) => {
    const call = { keys, arguments: args };
    return orLoad(client.evalSha(script.sha, call), () => client.eval(script.source, call));
  };
  return {
    state() {
      if (!client.isOpen) return 'down';
      return (client.isReady ?? true) ? 'ready' : 'connecting';
    },
    slotOf: isCluster ? (key): number => calculateSlot(keyPrefix + key) : (): number => 0,
    nodeOf: (slot) => client.slots?.[slot]?.master.address ?? '',
    refresh: () => undefined,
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
