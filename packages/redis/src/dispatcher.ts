import { setImmediate } from 'node:timers';
import { Batch } from './batch';
import { Shard, type ShardContext } from './shard';

/** Holds Redis for well under a millisecond, and lets it work on one batch while the next is built. */
export const MOST_CHARGES = 64;

/** Gathers the calls of one turn of the event loop into a batch for each slot. */
export class Dispatcher {
  private readonly shards = new Map<string, Shard>();
  private gathering = new Map<number, Batch>();
  private scheduled = false;

  constructor(private readonly context: ShardContext) {}

  /** The batch to add a call to, or the reason why its node is not being called. */
  batchFor(slot: number, timeoutMs: number): Batch | Error {
    let batch = this.gathering.get(slot);
    if (batch !== undefined && batch.size < MOST_CHARGES && batch.timeoutMs === timeoutMs) return batch;
    const shard = this.shardOf(slot);
    if (shard.breaker.open) return shard.breaker.error!;
    if (batch !== undefined) shard.send([batch]);
    this.gathering.set(slot, (batch = new Batch(slot, timeoutMs)));
    if (!this.scheduled) setImmediate(this.flush);
    this.scheduled = true;
    return batch;
  }

  /** Stops probing. */
  rest(): void {
    for (const shard of this.shards.values()) shard.breaker.reset();
    this.context.health.forget();
  }

  /** Whether the slot's node is being called. */
  reaches(slot: number): boolean {
    return !this.shardOf(slot).breaker.open;
  }

  /** Starts to measure the longest wait for the nodes of these slots. The result reads it. */
  stopwatch(slots: readonly number[]): () => number {
    const clocks = slots.map((slot) => this.shardOf(slot).waitClock);
    const marks = clocks.map((clock) => clock.read());
    return () => Math.max(...clocks.map((clock, i) => clock.read() - marks[i]!));
  }

  send(batches: Iterable<Batch>): void {
    const byShard = new Map<Shard, Batch[]>();
    for (const batch of batches) {
      const shard = this.shardOf(batch.slot);
      if (byShard.get(shard)?.push(batch) === undefined) byShard.set(shard, [batch]);
    }
    for (const [shard, own] of byShard) shard.send(own);
  }

  private readonly flush = (): void => {
    const { gathering } = this;
    this.scheduled = false;
    // `clear` would chain each batch to the next, and the garbage collector would keep them all for long.
    this.gathering = new Map();
    this.send(gathering.values());
  };

  private shardOf(slot: number): Shard {
    const node = this.context.connection.nodeOf(slot);
    let shard = this.shards.get(node);
    if (shard === undefined) this.shards.set(node, (shard = new Shard(node, this.context)));
    return shard;
  }
}
