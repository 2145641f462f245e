import { platform } from 'rate-limiter-core/platform';
import { type Db, ping, run } from './driver';
import { STANDALONE } from './errors';

/** A transaction that has been idle for this long, while another needs its rows, is ended. */
export const ABANDONED_MS = 500;
/** How long conflicts must last before each look at the open transactions. */
const LOOK_EVERY_MS = 500;
const MOST_PER_LOOK = 100;

type TimestampClass = new (parts: { t: number; i: number }) => object;

/**
 * MongoDB does not end a transaction when its connection closes. So a process that dies between a write and its commit
 * would keep its rows locked for a minute or more. Whoever keeps meeting conflicts ends such transactions. That is safe
 * even if the owner was only slow: its commit fails, and it tries again.
 */
export class AbandonedTransactions {
  private mark: object | undefined;
  private nextLookMs: number | undefined;

  constructor(
    private readonly db: Db,
    private readonly collection: string,
  ) {}

  /**
   * Tells our transactions from the app's. The server shows no comment or collection of an idle one, but does show its
   * `afterClusterTime`. So the mark is a time in 1970, which holds nothing up, with a hash of the collection's name.
   */
  async markOfOurs(signal: AbortSignal): Promise<object> {
    if (this.mark !== undefined) return this.mark;
    const { operationTime } = await ping(this.db, signal);
    if (operationTime === undefined) throw new Error(STANDALONE);
    const hash = platform.hash('sha1', `${this.db.databaseName}.${this.collection}`, 'hex');
    const Timestamp = operationTime.constructor as TimestampClass;
    return (this.mark = new Timestamp({ t: 1, i: parseInt(hash.slice(0, 7), 16) }));
  }

  get hasAnswered(): boolean {
    return this.mark !== undefined;
  }

  noteCommit(): void {
    this.nextLookMs = undefined;
  }

  async noteConflict(signal: AbortSignal): Promise<void> {
    const nowMs = platform.clock.nowMs();
    if (nowMs < (this.nextLookMs ??= nowMs + LOOK_EVERY_MS)) return;
    this.nextLookMs = nowMs + LOOK_EVERY_MS;
    // A server that forbids this still ends them itself, later.
    await this.end(signal).catch(() => undefined);
  }

  /** A user needs no privilege to see and end its own sessions. */
  private async end(signal: AbortSignal): Promise<void> {
    const admin = this.db.client.db('admin');
    const pipeline = [
      { $currentOp: { idleSessions: true } },
      {
        $match: {
          type: 'idleSession',
          'transaction.parameters.readConcern.afterClusterTime': await this.markOfOurs(signal),
          'transaction.timeInactiveMicros': { $gt: ABANDONED_MS * 1000 },
        },
      },
      { $limit: MOST_PER_LOOK },
      { $project: { _id: 0, id: '$lsid.id' } },
    ];
    const { cursor } = await run(admin, { aggregate: 1, pipeline, cursor: {} }, { signal });
    // An empty list would end every session of the user.
    if (cursor!.firstBatch!.length > 0) await run(admin, { killSessions: cursor!.firstBatch }, { signal });
  }
}
