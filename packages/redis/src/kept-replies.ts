import { setTimeout } from 'node:timers';
import {
  Deadline,
  outsideRequest,
  type Timeout,
  TimeoutError,
  toError,
  totalMsOf,
  type WaitClock,
} from 'rate-limiter-core/internal';
import type { Connection } from './connection';
import { FORGET_SCRIPT, RECALL_SCRIPT } from './scripts';

/** How long Redis keeps a reply that its sender has not read. */
export const KEEP_MS = 3_600_000;
const FORGET_EVERY_MS = 250;
const MOST_KEYS_PER_CALL = 500;

/** The replies of batches that charge a `'reconcile'` rule. One that was lost on its way can be read after the outage. */
export class KeptReplies {
  private received: string[] = [];
  private longestTimeoutMs = 0;
  private warned = false;

  constructor(
    private readonly connection: Connection,
    private readonly waitClock: WaitClock,
    private readonly warn: (message: string) => void,
  ) {}

  /** The batch must be past its deadline, or it could still run afterwards. */
  read(key: string, timeout: Timeout): Promise<unknown[]> {
    return new Promise((resolve, reject) => {
      const deadline = new Deadline(timeout, this.waitClock, (limitMs) =>
        reject(new TimeoutError('Redis', limitMs)),
      );
      (this.connection.run(RECALL_SCRIPT, { keys: [key], args: [] }) as Promise<unknown[]>)
        .then((reply) => {
          if (deadline.open) this.forget(key, timeout);
          resolve(reply);
        }, reject)
        .finally(() => deadline.close());
    });
  }

  /** For a reply that has arrived. Many share one call. */
  forget(key: string, timeout: Timeout): void {
    this.longestTimeoutMs = Math.max(this.longestTimeoutMs, totalMsOf(timeout));
    if (this.received.push(key) === 1) outsideRequest(() => setTimeout(this.flush, FORGET_EVERY_MS).unref());
  }

  /** If this is lost, the replies only stay until they expire. */
  private readonly flush = (): void => {
    const { connection, received } = this;
    this.received = [];
    if (connection.state() !== 'ready') return;
    const bySlot = new Map<number, string[]>();
    for (const key of received) {
      const slot = connection.slotOf(key);
      if (bySlot.get(slot)?.push(key) === undefined) bySlot.set(slot, [key]);
    }
    const args = [`${this.longestTimeoutMs + 1000}`];
    for (const keys of bySlot.values()) {
      while (keys.length > 0)
        connection.run(FORGET_SCRIPT, { keys: keys.splice(0, MOST_KEYS_PER_CALL), args }).catch(this.report);
    }
  };

  /** Any other failure is an outage, which is reported as one. */
  private readonly report = (error: unknown): void => {
    if (this.warned || !/NOPERM|ACL|user executing/.test(toError(error).message)) return;
    this.warned = true;
    this.warn(
      "The Redis user may not run PEXPIRE, so each call of a 'reconcile' rule leaves a key for an hour. Add +pexpire to its ACL.",
    );
  };
}
