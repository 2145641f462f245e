import type { Timeout } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { Batch, type StoreCall } from './batch';
import { groupBy } from './group-by';
import type { RemoteNode } from './node';

/** Gathers the calls of one turn of the event loop into a batch for each hash slot. */
export class Dispatcher {
  private gathering = new Map<number, Batch>();
  private scheduled = false;

  /** A batch is sent once it holds `mostCharges`. */
  constructor(
    private readonly mostCharges: number,
    private readonly nodeOf: (hashSlot: number) => RemoteNode,
    private readonly gather: (flush: () => void) => void = (flush) => platform.clock.nextTurn(flush),
  ) {}

  /** The call fails at once if its node is not being called. */
  submit(call: StoreCall, hashSlot: number, timeout: Timeout): void {
    const batch = this.gathering.get(hashSlot);
    if (batch !== undefined && batch.size < this.mostCharges && batch.timeout === timeout)
      return void batch.add(call);
    const node = this.nodeOf(hashSlot);
    if (node.breaker.open) return call.done({ error: node.breaker.error!, notRun: 'unsent' });
    this.gathering.set(hashSlot, new Batch(hashSlot, timeout).add(call));
    if (!this.scheduled) this.gather(this.flush);
    this.scheduled = true;
    if (batch !== undefined) node.send([batch]);
  }

  /** Whether the hash slot's node is being called. */
  reaches(hashSlot: number): boolean {
    return !this.nodeOf(hashSlot).breaker.open;
  }

  send(batches: Iterable<Batch>): void {
    for (const [node, own] of groupBy(batches, ({ hashSlot }) => this.nodeOf(hashSlot))) node.send(own);
  }

  private readonly flush = (): void => {
    const { gathering } = this;
    this.scheduled = false;
    // `clear` would chain each batch to the next, and the garbage collector would keep them all for long.
    this.gathering = new Map();
    if (gathering.size > 1) return this.send(gathering.values());
    // One server has one batch, which needs no sorting by node.
    for (const batch of gathering.values()) this.nodeOf(batch.hashSlot).send([batch]);
  };
}
