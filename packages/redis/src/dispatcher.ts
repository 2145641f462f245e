import { setImmediate } from 'node:timers';
import { Batch } from './batch';
import type { Connection } from './connection';
import type { Health } from './health';
import type { Layout } from './layout';
import { Shard } from './shard';

/** Holds Redis for well under a millisecond, and lets it work on one batch while the next is built. */
const MOST_CHARGES = 64;

/** Gathers the calls of one turn of the event loop into a batch for each slot. */
export class Dispatcher {
  private readonly shards = new Map<string, Shard>();
  private gathering = new Map<number, Batch>();
  private scheduled = false;

  constructor(
    private readonly connection: Connection,
    private readonly layout: Layout,
    private readonly health: Health,
  ) {}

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
    this.health.forget();
  }

  private readonly flush = (): void => {
    this.scheduled = false;
    const byShard = new Map<Shard, Batch[]>();
    for (const batch of this.gathering.values()) {
      const shard = this.shardOf(batch.slot);
      if (byShard.get(shard)?.push(batch) === undefined) byShard.set(shard, [batch]);
    }
    // `clear` would chain each batch to the next, and the garbage collector would keep them all for long.
    this.gathering = new Map();
    for (const [shard, batches] of byShard) shard.send(batches);
  };

  private shardOf(slot: number): Shard {
    const node = this.connection.nodeOf(slot);
    let shard = this.shards.get(node);
    if (shard === undefined)
      this.shards.set(node, (shard = new Shard(node, this.connection, this.layout, this.health)));
    return shard;
  }
}
