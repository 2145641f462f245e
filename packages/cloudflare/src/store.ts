import {
  type Documents,
  type Notify,
  type StoreRule,
  type Target,
  targetId,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { type NodeContext, type Pages, RemoteStore, type StoredBlock } from 'rate-limiter-store';
import { ObjectClient, WrongClassError } from './client';
import { HandlerEntries } from './handler-entries';
import { counterObject, documentObject, shardOf, SHARDS } from './layout';
import { ObjectNode } from './node';
import type { ObjectNamespace } from './runtime';

const CHARGES_PER_BATCH = 250;
/** A Worker may wait for this many replies at a time. */
const SHARDS_AT_ONCE = 6;
/** Of the limiters that were made inside handlers, the latest this many hear of outages. */
const MOST_HANDLER_LIMITERS = 100;
const MOST_HANDLER_NAMES = 1000;

const BINDING_ADVICE =
  'Export RateLimitObject from the Worker\'s main module, and give it as the "class_name" of the binding in the ' +
  'wrangler configuration.';

/** A store whose hash slots are Durable Objects. The core's evaluator decides inside them. */
export class ObjectStore extends RemoteStore {
  readonly kind = 'durable-objects';
  readonly documents: Documents = {
    read: async (space, names, timeout) => {
      const question = { space, names, atMs: this.now() };
      const { reply } = await this.explain(this.documentClient(space).call('read', question, timeout));
      return { texts: reply.texts.map((text) => text ?? undefined), nowMs: reply.nowMs };
    },
    write: async (space, writes, timeout, expected) => {
      const question = { space, writes, expected, atMs: this.now() };
      return (await this.explain(this.documentClient(space).call('write', question, timeout))).reply.written;
    },
  };
  private readonly handlerLimiters = new HandlerEntries(this.health.users, MOST_HANDLER_LIMITERS);
  private readonly handlerNames = new HandlerEntries(this.names, MOST_HANDLER_NAMES);

  constructor(
    private readonly namespace: ObjectNamespace,
    clock: (() => number) | undefined,
  ) {
    // A microtask runs in the request that queued it, so no batch holds the calls of two requests.
    const gather = (flush: () => void): void => queueMicrotask(flush);
    super({ client: namespace, namespace: '', clock, mostCharges: CHARGES_PER_BATCH, gather });
  }

  /** A rule takes over its name from a limiter that a handler made, which is probably the same code in an earlier request. */
  accept({ name }: StoreRule): void {
    this.handlerNames.drop(name);
    if (!this.names.has(name)) this.handlerNames.note(name);
  }

  override open(notify: Notify): () => Promise<void> {
    this.handlerLimiters.note(notify);
    return super.open(notify);
  }

  protected keyOf(target: Target): string {
    return targetId(target);
  }

  /** The client's key follows the algorithm's line and the rule's. */
  protected hashSlotOf(id: string): number {
    return shardOf(id.slice(id.indexOf('\n', id.indexOf('\n') + 1) + 1));
  }

  protected nodeNameOf(shard: number): string {
    return counterObject(shard);
  }

  protected createNode(context: NodeContext): ObjectNode {
    return new ObjectNode(new ObjectClient(this.namespace, context.name), context);
  }

  protected listBlocks(timeout: Timeout): Pages<StoredBlock> {
    return this.pages(timeout, true, this.now());
  }

  protected listKeys(timeout: Timeout, expiredToo: boolean): Pages<StoredBlock> {
    return this.pages(timeout, false, expiredToo ? 0 : this.now());
  }

  protected adviceOn(cause: Error): string | undefined {
    if (cause instanceof WrongClassError) return BINDING_ADVICE;
    // That is all that workerd tells the caller about a class that is not exported.
    return cause.message.startsWith('internal error')
      ? `If this lasts, check the binding. ${BINDING_ADVICE}`
      : undefined;
  }

  private documentClient(space: string): ObjectClient {
    return new ObjectClient(this.namespace, documentObject(space));
  }

  private explain<T>(call: Promise<T>): Promise<T> {
    return call.catch((error: unknown) => Promise.reject(this.unavailable(toError(error))));
  }

  private async *pages(timeout: Timeout, blockedOnly: boolean, atMs: number | undefined): Pages<StoredBlock> {
    const unread = Array.from({ length: SHARDS }, (_, shard) => ({ shard, afterId: '' }));
    while (unread.length > 0)
      yield* await Promise.all(
        unread.splice(0, SHARDS_AT_ONCE).map(async ({ shard, afterId }) => {
          const { client } = this.nodeOf(shard) as ObjectNode;
          const { reply } = await client.call('list', { afterId, blockedOnly, atMs }, timeout);
          if (reply.nextAfterId !== undefined) unread.push({ shard, afterId: reply.nextAfterId });
          return reply.keys;
        }),
      );
  }
}
