import type { Amendment, Answers, Charge, Mode, Timeout } from 'rate-limiter-core';
import type { NodeContext, RemoteNode } from './node';
import type { Recall } from './recall';

/** Why a failed batch is known not to have run. A `mixed` one named the keys of several shards. */
export type NotRun = 'unsent' | 'mixed';

/**
 * Calls that go to the server together. `atMs` is the injected clock, if there is one. A failed call gets `recall` if it
 * may have run, and a rule in its batch reconciles.
 */
export interface CallBatch {
  readonly slot: number;
  readonly timeout: Timeout;
  /** How many charges and amendments it holds. Only a probe has none. */
  readonly size: number;
  /** Set before its calls hear that it failed. */
  notRun: NotRun | undefined;
  decide(
    charges: readonly Charge[],
    keys: readonly string[],
    mode: Mode,
    atMs: number | undefined,
    done: (answers: Answers, recall?: Recall) => void,
  ): void;
  amend(
    amendment: Amendment,
    key: string,
    atMs: number | undefined,
    done: (blockedMs: number | Error, recall?: Recall) => void,
  ): void;
  fail(error: Error): void;
}

/** How a remote store lays its keys out over servers. A store on one server has one slot and one node. */
export interface Backend<Batch extends CallBatch> {
  /** A batch is sent once it holds this many charges. */
  readonly mostCharges: number;
  /** Keys of one slot can be changed in one atomic step. */
  slotOf(key: string): number;
  /** The name of the server that holds the slot. */
  nodeOf(slot: number): string;
  createBatch(slot: number, timeout: Timeout): Batch;
  createNode(name: string, context: NodeContext): RemoteNode<Batch>;
}
