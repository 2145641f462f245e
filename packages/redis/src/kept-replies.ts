import { atLeast, DEFAULT_TIMEOUT, type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { ScriptCall } from './clients/client';
import type { RedisContext } from './context';
import { FORGET_SCRIPT, RECALL_SCRIPT } from './scripts';

/** How long Redis keeps a reply that its sender has not read. */
export const KEEP_MS = 3_600_000;
/** How long a reply outlasts the last moment at which its batch may be sent. */
export const COPY_MARGIN_MS = 1000;
const PROMPT_CALLS_PER_SECOND = 10;
const SWEEP_EVERY_MS = 250;
const LONGEST_WAIT_MS = 10_000;
/** More than a Cluster has. Behind a proxy, each key is a hash slot. */
const MOST_HASH_SLOTS = 20_000;
/** Requests share the connection, and must not queue behind more calls than this. */
const CALLS_AT_ONCE = 1000;
const MOST_KEYS_PER_CALL = 500;

/** Where a batch's reply is kept. */
export interface ReplyKey {
  readonly key: string;
  /** How many batches have used the key before. */
  turn: number;
}

/** The keys of one hash slot whose replies have been read. */
interface Received {
  readonly keys: ReplyKey[];
  readonly sinceMs: number;
}

/**
 * The replies of batches that charge a rule that reconciles. One that was lost on its way can be read after the outage.
 * Redis must be told of the others, so that it can drop them. A quiet process tells it at once, because a serverless
 * host may stop it after any request. A busy one lets the hash slot's next batch overwrite the reply, which costs nothing.
 */
export class KeptReplies {
  /** What is left of a reply's life once it has been read. */
  private lifeMs = 0;
  /** By hash slot, oldest first. */
  private readonly received = new Map<number, Received>();
  private promptCalls = 0;
  private promptSinceMs = -Infinity;
  private lastReplyMs = 0;
  private sweeping = false;
  private warned = false;

  constructor(private readonly redis: RedisContext) {}

  /** The batch must be past its deadline, or it could still run afterwards. */
  async read(replyKey: ReplyKey, timeout: Timeout): Promise<unknown[]> {
    const call = { keys: [replyKey.key], args: [`${replyKey.turn}`] };
    await this.redis.scripts.connected(timeout);
    const reply = (await this.redis.scripts.run(RECALL_SCRIPT, call, timeout)) as unknown[];
    this.forget(this.redis.shards.hashSlotOf(replyKey.key), replyKey, timeout);
    return reply;
  }

  /** For a key whose batch is over, and whose reply is no longer needed. */
  forget(hashSlot: number, replyKey: ReplyKey, timeout: Timeout): void {
    this.lifeMs = Math.max(this.lifeMs, Math.ceil(totalMsOf(timeout)) + COPY_MARGIN_MS);
    const nowMs = (this.lastReplyMs = platform.clock.nowMs());
    if (nowMs - this.promptSinceMs >= 1000) [this.promptSinceMs, this.promptCalls] = [nowMs, 0];
    const prompt = this.promptCalls++ < PROMPT_CALLS_PER_SECOND || this.received.size >= MOST_HASH_SLOTS;
    if (prompt && this.reachable) return this.send([replyKey]);
    if (
      this.received.get(hashSlot)?.keys.push(replyKey) !== undefined ||
      this.received.size >= MOST_HASH_SLOTS
    )
      return;
    this.received.set(hashSlot, { keys: [replyKey], sinceMs: nowMs });
    if (!this.sweeping) platform.clock.inBackground(SWEEP_EVERY_MS, this.sweep);
    this.sweeping = true;
  }

  /** A key for the hash slot's next batch to overwrite. It must come back to `forget`. */
  reuse(hashSlot: number): ReplyKey | undefined {
    const keys = this.received.get(hashSlot)?.keys;
    if (keys === undefined) return undefined;
    const replyKey = keys.pop()!;
    if (keys.length === 0) this.received.delete(hashSlot);
    replyKey.turn++;
    return replyKey;
  }

  /** Never rejects. It stops at the first failure, and those replies stay until they expire. */
  async flush(): Promise<void> {
    const timeout = atLeast(1000, DEFAULT_TIMEOUT);
    try {
      while (this.received.size > 0 && this.reachable) {
        const groups = this.takeOlderThan(Infinity);
        await Promise.all(
          groups.map((keys) => this.redis.scripts.run(FORGET_SCRIPT, this.callFor(keys), timeout)),
        );
      }
    } catch (error) {
      this.report(error);
    }
  }

  private get reachable(): boolean {
    return this.redis.health.healthy && this.redis.connection.client.state() === 'ready';
  }

  /** Sends what no batch has come for, which is everything once the traffic has stopped. */
  private readonly sweep = (): void => {
    const nowMs = platform.clock.nowMs();
    const quiet = nowMs - this.lastReplyMs >= SWEEP_EVERY_MS;
    if (this.reachable)
      for (const keys of this.takeOlderThan(quiet ? Infinity : nowMs - LONGEST_WAIT_MS)) this.send(keys);
    this.sweeping = this.received.size > 0 && this.redis.health.users.size > 0;
    if (this.sweeping) platform.clock.inBackground(SWEEP_EVERY_MS, this.sweep);
  };

  private takeOlderThan(beforeMs: number): ReplyKey[][] {
    const groups: ReplyKey[][] = [];
    for (const [hashSlot, { keys, sinceMs }] of this.received) {
      if (sinceMs >= beforeMs || groups.length >= CALLS_AT_ONCE) break;
      this.received.delete(hashSlot);
      while (keys.length > 0) groups.push(keys.splice(0, MOST_KEYS_PER_CALL));
    }
    return groups;
  }

  /** If this is lost, the replies only stay until they expire. */
  private send(keys: readonly ReplyKey[]): void {
    this.redis.connection.client.run(FORGET_SCRIPT, this.callFor(keys)).catch(this.report);
  }

  private callFor(keys: readonly ReplyKey[]): ScriptCall {
    return { keys: keys.map(({ key }) => key), args: [`${this.lifeMs}`] };
  }

  /** Any other failure is an outage, which is reported as one. */
  private readonly report = (error: unknown): void => {
    if (this.warned || !/NOPERM|ACL|user executing/.test(toError(error).message)) return;
    this.warned = true;
    const message =
      "The Redis user may not run PEXPIRE, so each call of a 'reconcile' rule leaves a key for an hour. Add +pexpire to its ACL.";
    this.redis.health.notify('warning', { code: 'CLEANUP_FAILED', message });
  };
}
