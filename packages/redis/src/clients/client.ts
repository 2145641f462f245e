import type { Script } from '../scripts';

export interface ScriptCall {
  readonly keys: string[];
  readonly args: string[];
  /** Called when Redis has answered that it lacks the script, and the call goes out again. */
  readonly onResend?: () => void;
}

/** What the store needs of a Redis client. */
export interface Client {
  /** The server and key space, where the client's options name them plainly. */
  readonly endpoint: string | undefined;
  /** A client is `connecting`, for the first time or after a drop, until an attempt fails. */
  state(): 'ready' | 'connecting' | 'down';
  /** Whether the client is `connecting`, or has yet to open its connection to this node of a Cluster. */
  isConnecting(node: string): boolean;
  /** `listener` hears when the client loses its connection, gets a new one or is closed. */
  onChange(listener: () => void): void;
  /** 0 for every key outside a Cluster. */
  hashSlotOf(key: string): number;
  /** The address of the hash slot's primary, as far as the client knows. */
  nodeOf(hashSlot: number): string;
  /** Asks a Cluster client to look for a new primary. `failing` is a node that is not worth asking. */
  refresh(failing?: string): void;
  run(script: Script, call: ScriptCall): Promise<unknown>;
  /** For calls that go to one node. */
  runAll(script: Script, calls: readonly ScriptCall[]): Promise<unknown>[];
  /** There is none if the client is closed, follows a failover by itself, or cannot be duplicated. */
  duplicate(): Duplicate | undefined;
}

/** A client of our own, with the options of the user's. */
export interface Duplicate extends Client {
  close(): void;
}

/** Whether Redis sent this error, as opposed to the client. Redis starts each with a code. */
export function isReply(error: Error): boolean {
  return /^[A-Z]{3,} /.test(error.message);
}
