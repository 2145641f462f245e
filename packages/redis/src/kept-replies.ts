import { performance } from 'node:perf_hooks';
import { setTimeout } from 'node:timers';
import {
  atLeast,
  DEFAULT_TIMEOUT,
  type NodeContext,
  outsideRequest,
  type Timeout,
  toError,
  totalMsOf,
} from 'rate-limiter-core/internal';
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

/** The keys of one slot whose replies have been read. */
interface Received {
  readonly keys: string[];
  readonly sinceMs: number;
}

/**
 * The replies of batches that charge a rule that reconciles. One that was lost on its way can be read after the outage.
 * Redis must be told of the others, so that it can drop them. A quiet process tells it at once, because a serverless
 * host may stop it after any request. A busy one lets the slot's next batch say so, which costs no call.
 */
export class KeptReplies {
  /** What is left of a reply's life once it has been read, as the scripts take it. */
  lifeMs = 0;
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
  async read(key: string, timeout: Timeout): Promise<unknown[]> {
    await this.scripts.connected(timeout);
    const reply = (await this.scripts.run(RECALL_SCRIPT, { keys: [key], args: [] }, timeout)) as unknown[];
    if (reply.length > 0) this.forget(this.connection.slotOf(key), key, timeout);
    return reply;
  }

  /** For a reply that has arrived. */
  forget(slot: number, key: string, timeout: Timeout): void {
    this.lifeMs = Math.max(this.lifeMs, Math.ceil(totalMsOf(timeout)) + COPY_MARGIN_MS);
    const nowMs = (this.lastReplyMs = performance.now());
    if (nowMs - this.promptSinceMs >= 1000) [this.promptSinceMs, this.promptCalls] = [nowMs, 0];
    if (this.promptCalls++ < PROMPT_CALLS_PER_SECOND || this.received.size >= MOST_SLOTS) this.send([key]);
    else this.add(slot, [key]);
  }

  /** The keys for a batch to carry. If it writes nothing, they must be given back to `add`. */
  take(slot: number): string[] | undefined {
    const keys = this.received.get(slot)?.keys;
    if (keys !== undefined && keys.length > MOST_KEYS_PER_CALL) return keys.splice(-MOST_KEYS_PER_CALL);
    this.received.delete(slot);
    return keys;
  }

  add(slot: number, keys: string[]): void {
    const received = this.received.get(slot);
    if (received === undefined) this.received.set(slot, { keys, sinceMs: this.lastReplyMs });
    else received.keys.push(...keys);
    this.timer ??= outsideRequest(() => setTimeout(this.sweep, SWEEP_EVERY_MS).unref());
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
    const quiet = nowMs - this.lastReplyMs >= SWEEP_EVERY_MS / 2;
    if (this.reachable)
      for (const keys of this.takeOlderThan(quiet ? Infinity : nowMs - LONGEST_WAIT_MS)) this.send(keys);
    if (this.received.size > 0 && this.health.users.size > 0) this.timer!.refresh();
    else this.timer = undefined;
  };

  private takeOlderThan(beforeMs: number): string[][] {
    const groups: string[][] = [];
    for (const [slot, { sinceMs }] of this.received) {
      if (sinceMs >= beforeMs || groups.length >= CALLS_AT_ONCE) break;
      while (this.received.has(slot)) groups.push(this.take(slot)!);
    }
    return groups;
  }

  /** If this is lost, the replies only stay until they expire. */
  private send(keys: string[]): void {
    this.connection.run(FORGET_SCRIPT, this.callFor(keys)).catch(this.report);
  }

  private callFor(keys: string[]): ScriptCall {
    return { keys, args: [`${this.lifeMs}`] };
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
