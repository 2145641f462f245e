import {
  type BlockedKey,
  type Notify,
  RateLimiterError,
  type StoreRule,
  type Target,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import {
  type NodeContext,
  type Pages,
  RemoteStore,
  type StoredBlock,
  type StoredKey,
} from 'rate-limiter-store';
import { adviceOn } from './advice';
import { Batch, MOST_CHARGES } from './batch';
import { BlockIndex } from './block-index';
import { clientWarning } from './client-support';
import { connectionOver } from './connection';
import { RedisDocuments } from './documents';
import { EvictionCheck } from './eviction';
import { KeptReplies } from './kept-replies';
import { KeyScan } from './key-scan';
import { Layout } from './layout';
import { ScriptRunner } from './script-runner';
import { Shard } from './shard';
import { type ShardedConnection, withSharding } from './sharding';

/** A store in Redis, where a Lua script decides. */
export class RedisStore extends RemoteStore<Batch> {
  readonly kind = 'redis';
  readonly mostCharges = MOST_CHARGES;
  readonly connection: ShardedConnection;
  readonly layout: Layout;
  readonly keptReplies: KeptReplies;
  readonly eviction: EvictionCheck;
  readonly scripts: ScriptRunner;
  readonly blockIndex = new BlockIndex(this);
  readonly documents = new RedisDocuments(this);

  constructor(
    private readonly client: object,
    prefix: string,
    clock: (() => number) | undefined,
    sharded: boolean,
  ) {
    super(client, prefix, clock);
    this.layout = new Layout(prefix);
    this.connection = withSharding(connectionOver(client), this.layout, sharded);
    this.scripts = new ScriptRunner(this.connection, this.waitClockOf);
    this.keptReplies = new KeptReplies(this.connection, this.scripts, this.health);
    this.eviction = new EvictionCheck(this.connection, this.health.notify);
  }

  override open(notify: Notify): () => Promise<void> {
    const warning = clientWarning(this.client);
    // Not at once, because the limiter that is being created has no listeners yet.
    if (warning !== undefined) queueMicrotask(() => notify('warning', warning));
    const close = super.open(notify);
    const release = this.connection.retain();
    return async () => {
      await close();
      await Promise.all([this.blockIndex.flush(), this.keptReplies.flush()]);
      release();
    };
  }

  async recentBlocks(
    rules: readonly StoreRule[],
    timeout: Timeout,
    found: readonly BlockedKey[] = [],
  ): Promise<BlockedKey[]> {
    try {
      this.blockIndex.addAll(rules, found);
      return await this.blockIndex.list(rules, this.scanOf(timeout), timeout);
    } catch (error) {
      throw error instanceof RateLimiterError ? error : this.unavailable(toError(error));
    }
  }

  keyOf(target: Target): string {
    return this.layout.keyOf(target);
  }

  slotOf(key: string): number {
    return this.connection.slotOf(key);
  }

  nodeOf(slot: number): string {
    return this.connection.nodeOf(slot);
  }

  createBatch(slot: number, timeout: Timeout): Batch {
    return new Batch(slot, timeout);
  }

  createNode(name: string, context: NodeContext): Shard {
    return new Shard(name, context, this);
  }

  protected override noteBlock(key: string, blockedMs: number): void {
    this.blockIndex.add(key, blockedMs);
  }

  protected listBlocks(timeout: Timeout): Pages<StoredBlock> {
    return this.scanOf(timeout).blocks(this.now());
  }

  protected listKeys(timeout: Timeout): Pages<StoredKey> {
    return this.scanOf(timeout).keys();
  }

  protected adviceOn(cause: Error): string | undefined {
    return adviceOn(cause);
  }

  private scanOf(timeout: Timeout): KeyScan {
    return new KeyScan(this.connection, this.layout, this.scripts, timeout);
  }
}
