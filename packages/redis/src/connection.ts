import { hasIoredisCommands, overIoredis } from './clients/ioredis';
import { isNodeRedis, type NodeRedis, overNodeRedis } from './clients/node-redis';
import type { Script } from './scripts';

export interface ScriptCall {
  readonly keys: string[];
  readonly args: string[];
  /** Called when Redis has answered that it lacks the script, and the call goes out again. */
  readonly onResend?: () => void;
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

export function isClient(client: unknown): client is object {
  return client != null && (hasIoredisCommands(client) || isNodeRedis(client));
}

export function connectionOver(client: object): Connection {
  return hasIoredisCommands(client) ? overIoredis(client) : overNodeRedis(client as NodeRedis);
}
