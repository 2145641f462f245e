import { setImmediate } from 'node:timers';
import type { Timeout } from 'rate-limiter-core';
import type { Backend, CallBatch } from './backend';
import type { NodeContext, RemoteNode } from './node';

/** Gathers the calls of one turn of the event loop into a batch for each slot. */
export class Dispatcher<Batch extends CallBatch> {
  private readonly nodes = new Map<string, RemoteNode<Batch>>();
  private gathering = new Map<number, Batch>();
  private scheduled = false;

  constructor(
    private readonly backend: Backend<Batch>,
    private readonly context: NodeContext,
  ) {}

  /** The batch to add a call to, or the reason why its node is not being called. */
  batchFor(slot: number, timeout: Timeout): Batch | Error {
    let batch = this.gathering.get(slot);
    if (batch !== undefined && batch.size < this.backend.mostCharges && batch.timeout === timeout)
      return batch;
    const node = this.nodeFor(slot);
    if (node.breaker.open) return node.breaker.error!;
    if (batch !== undefined) node.send([batch]);
    this.gathering.set(slot, (batch = this.backend.createBatch(slot, timeout)));
    if (!this.scheduled) setImmediate(this.flush);
    this.scheduled = true;
    return batch;
  }

  stopProbing(): void {
    for (const node of this.nodes.values()) node.breaker.reset();
    this.context.health.forget();
  }

  /** Whether the slot's node is being called. */
  reaches(slot: number): boolean {
    return !this.nodeFor(slot).breaker.open;
  }

  /** Starts to measure the longest wait for the nodes of these slots. The result reads it. */
  stopwatch(slots: readonly number[]): () => number {
    const clocks = slots.map((slot) => this.nodeFor(slot).waitClock);
    const marks = clocks.map((clock) => clock.read());
    return () => Math.max(...clocks.map((clock, i) => clock.read() - marks[i]!));
  }

  send(batches: Iterable<Batch>): void {
    const byNode = new Map<RemoteNode<Batch>, Batch[]>();
    for (const batch of batches) {
      const node = this.nodeFor(batch.slot);
      if (byNode.get(node)?.push(batch) === undefined) byNode.set(node, [batch]);
    }
    for (const [node, own] of byNode) node.send(own);
  }

  nodeFor(slot: number): RemoteNode<Batch> {
    const name = this.backend.nodeOf(slot);
    let node = this.nodes.get(name);
    if (node === undefined) this.nodes.set(name, (node = this.backend.createNode(name, this.context)));
    return node;
  }

  private readonly flush = (): void => {
    const { gathering } = this;
    this.scheduled = false;
    // `clear` would chain each batch to the next, and the garbage collector would keep them all for long.
    this.gathering = new Map();
    if (gathering.size > 1) return this.send(gathering.values());
    // One server has one batch, which needs no sorting by node.
    for (const batch of gathering.values()) this.nodeFor(batch.slot).send([batch]);
  };
}
