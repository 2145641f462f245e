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
import { MOST_CHARGES } from './batch';
import { BlockIndex } from './block-index';
import { clientWarning } from './clients/supported';
import { type Connection, connectionOver } from './connection/connection';
import { ScriptRunner } from './connection/script-runner';
import { Shards } from './connection/shards';
import type { RedisContext } from './context';
import { RedisDocuments } from './documents';
import { EvictionCheck } from './eviction';
import { KeptReplies } from './kept-replies';
import { KeyScan } from './key-scan';
import { Layout } from './layout';
import { RedisNode } from './node';

/** A store in Redis, where a Lua script decides. */
export class RedisStore extends RemoteStore implements RedisContext {
  readonly kind = 'redis';
  readonly layout: Layout;
  readonly connection: Connection;
  readonly shards: Shards;
  readonly scripts: ScriptRunner;
  readonly documents = new RedisDocuments(this);
  readonly blockIndex = new BlockIndex(this, this.documents);
  private readonly keptReplies = new KeptReplies(this);
  private readonly eviction = new EvictionCheck(this);

  constructor(
    private readonly client: object,
    prefix: string,
    clock: (() => number) | undefined,
    sharded: boolean,
  ) {
    super({ client, namespace: prefix, clock, mostCharges: MOST_CHARGES });
    this.layout = new Layout(prefix);
    this.connection = connectionOver(client);
    this.shards = new Shards(this.connection, this.layout, sharded);
    this.scripts = new ScriptRunner(
      this.connection,
      this.shards,
      (hashSlot) => this.nodeOf(hashSlot).waitClock,
    );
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
      return await this.blockIndex.list(rules, timeout);
    } catch (error) {
      throw error instanceof RateLimiterError ? error : this.unavailable(toError(error));
    }
  }

  protected keyOf(target: Target): string {
    return this.layout.keyOf(target);
  }

  protected hashSlotOf(key: string): number {
    return this.shards.hashSlotOf(key);
  }

  protected nodeNameOf(hashSlot: number): string {
    return this.shards.nodeOf(hashSlot);
  }

  protected createNode(context: NodeContext): RedisNode {
    return new RedisNode(context, this, this.keptReplies, this.eviction);
  }

  protected override noteBlock(key: string, blockedMs: number): void {
    this.blockIndex.add(key, blockedMs);
  }

  protected listBlocks(timeout: Timeout): Pages<StoredBlock> {
    return new KeyScan(this, timeout).blocks();
  }

  protected listKeys(timeout: Timeout): Pages<StoredKey> {
    return new KeyScan(this, timeout).keys();
  }

  protected adviceOn(cause: Error): string | undefined {
    return adviceOn(cause);
  }
}
