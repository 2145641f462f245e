import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import { atLeast, DEFAULT_TIMEOUT, type Timeout, toError, totalMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import type { NodeContext } from 'rate-limiter-store';
import type { Connection, ScriptCall } from './connection';
import type { ScriptRunner } from './script-runner';
import { FORGET_SCRIPT, RECALL_SCRIPT } from './scripts';

/** How long Redis keeps a reply that its sender has not read. */
export const KEEP_MS = 3_600_000;
/** How long a reply outlasts the last moment at which its batch may be sent. */
export const COPY_MARGIN_MS = 1000;
const PROMPT_CALLS_PER_SECOND = 10;
const SWEEP_EVERY_MS = 250;
const LONGEST_WAIT_MS = 10_000;
/** More than a Cluster has. Behind a proxy, each key is a slot. */
const MOST_SLOTS = 20_000;
/** Requests share the connection, and must not queue behind more calls than this. */
const CALLS_AT_ONCE = 1000;
const MOST_KEYS_PER_CALL = 500;

/** Where a batch's reply is kept. */
export interface ReplyKey {
  readonly key: string;
  /** How many batches have used the key before. */
  turn: number;
}

/** The keys of one slot whose replies have been read. */
interface Received {
  readonly keys: ReplyKey[];
  readonly sinceMs: number;
}

/**
 * The replies of batches that charge a rule that reconciles. One that was lost on its way can be read after the outage.
 * Redis must be told of the others, so that it can drop them. A quiet process tells it at once, because a serverless
 * host may stop it after any request. A busy one lets the slot's next batch overwrite the reply, which costs nothing.
 */
export class KeptReplies {
  /** What is left of a reply's life once it has been read. */
  private lifeMs = 0;
  /** By slot, oldest first. */
  private readonly received = new Map<number, Received>();
  private promptCalls = 0;
  private promptSinceMs = -Infinity;
  private lastReplyMs = 0;
  private timer: NodeJS.Timeout | undefined;
  private warned = false;

  constructor(
    private readonly connection: Connection,
    private readonly scripts: ScriptRunner,
    private readonly health: NodeContext['health'],
  ) {}

  /** The batch must be past its deadline, or it could still run afterwards. */
  async read(replyKey: ReplyKey, timeout: Timeout): Promise<unknown[]> {
    const call = { keys: [replyKey.key], args: [`${replyKey.turn}`] };
    await this.scripts.connected(timeout);
    const reply = (await this.scripts.run(RECALL_SCRIPT, call, timeout)) as unknown[];
    this.forget(this.connection.slotOf(replyKey.key), replyKey, timeout);
    return reply;
  }

  /** For a key whose batch is over, and whose reply is no longer needed. */
  forget(slot: number, replyKey: ReplyKey, timeout: Timeout): void {
    this.lifeMs = Math.max(this.lifeMs, Math.ceil(totalMsOf(timeout)) + COPY_MARGIN_MS);
    const nowMs = (this.lastReplyMs = performance.now());
    if (nowMs - this.promptSinceMs >= 1000) [this.promptSinceMs, this.promptCalls] = [nowMs, 0];
    const prompt = this.promptCalls++ < PROMPT_CALLS_PER_SECOND || this.received.size >= MOST_SLOTS;
    if (prompt && this.reachable) return this.send([replyKey]);
    if (this.received.get(slot)?.keys.push(replyKey) !== undefined || this.received.size >= MOST_SLOTS)
      return;
    this.received.set(slot, { keys: [replyKey], sinceMs: nowMs });
    this.timer ??= platform.outsideRequest(() => setTimeout(this.sweep, SWEEP_EVERY_MS).unref());
  }

  /** A key for the slot's next batch to overwrite. It must come back to `forget`. */
  reuse(slot: number): ReplyKey | undefined {
    const keys = this.received.get(slot)?.keys;
    if (keys === undefined) return undefined;
    const replyKey = keys.pop()!;
    if (keys.length === 0) this.received.delete(slot);
    replyKey.turn++;
    return replyKey;
  }

  /** Never rejects. It stops at the first failure, and those replies stay until they expire. */
  async flush(): Promise<void> {
    const timeout = atLeast(1000, DEFAULT_TIMEOUT);
    try {
      while (this.received.size > 0 && this.reachable) {
        const groups = this.takeOlderThan(Infinity);
        await Promise.all(groups.map((keys) => this.scripts.run(FORGET_SCRIPT, this.callFor(keys), timeout)));
      }
    } catch (error) {
      this.report(error);
    }
  }

  private get reachable(): boolean {
    return this.health.healthy && this.connection.state() === 'ready';
  }

  /** Sends what no batch has come for, which is everything once the traffic has stopped. */
  private readonly sweep = (): void => {
    const nowMs = performance.now();
    const quiet = nowMs - this.lastReplyMs >= SWEEP_EVERY_MS;
    if (this.reachable)
      for (const keys of this.takeOlderThan(quiet ? Infinity : nowMs - LONGEST_WAIT_MS)) this.send(keys);
    if (this.received.size > 0 && this.health.users.size > 0) this.timer!.refresh();
    else this.timer = undefined;
  };

  private takeOlderThan(beforeMs: number): ReplyKey[][] {
    const groups: ReplyKey[][] = [];
    for (const [slot, { keys, sinceMs }] of this.received) {
      if (sinceMs >= beforeMs || groups.length >= CALLS_AT_ONCE) break;
      this.received.delete(slot);
      while (keys.length > 0) groups.push(keys.splice(0, MOST_KEYS_PER_CALL));
    }
    return groups;
  }

  /** If this is lost, the replies only stay until they expire. */
  private send(keys: readonly ReplyKey[]): void {
    this.connection.run(FORGET_SCRIPT, this.callFor(keys)).catch(this.report);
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
    this.health.notify('warning', { code: 'CLEANUP_FAILED', message });
  };
}
