import { platform, sleep } from 'rate-limiter-core/platform';
import { ABANDONED_MS, AbandonedTransactions } from './abandoned';
import type { Db, Session } from './driver';
import { explained, isConflict, isTransient } from './errors';

export const SNAPSHOT = { level: 'snapshot' };
export const MAJORITY = { w: 'majority' };

const TRANSACTION = { readConcern: SNAPSHOT, writeConcern: MAJORITY, readPreference: 'primary' };
const COMMIT_PAUSES_MS = [0, 10, 50, 250, 1000];
const QUARANTINE_MS = 30_000;
/** An abort runs in the background, but holds a connection until a majority has answered. */
const MOST_RELEASING = 2;

export class Sessions {
  private readonly abandoned: AbandonedTransactions;
  private releasing = 0;

  constructor(
    private readonly db: Db,
    collection: string,
  ) {
    this.abandoned = new AbandonedTransactions(db, collection);
  }

  /** Whether a primary has ever answered. */
  get hasAnswered(): boolean {
    return this.abandoned.hasAnswered;
  }

  /** Rejects as soon as the signal aborts. The work goes on in the background, until it has let go of its locks. */
  use<T>(signal: AbortSignal, work: (session: Session, mark: object) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      signal.throwIfAborted();
      const startMs = platform.clock.nowMs();
      const onAbort = (): void => reject(signal.reason as Error);
      const session = this.db.client.startSession({ causalConsistency: true });
      signal.addEventListener('abort', onAbort);
      const worked = this.abandoned.markOfOurs(signal).then((mark) => work(session, mark));
      const finish = async (): Promise<void> => {
        const released = release(session, startMs).then(() => void this.releasing--);
        if (this.releasing++ >= MOST_RELEASING) await released;
        signal.removeEventListener('abort', onAbort);
      };
      worked.finally(finish).then(resolve, (error: unknown) => reject(explained(error) as Error));
    });
  }

  /** `work` answers whether it wrote. If not, there is nothing to commit and nothing to wait for. */
  async transact(
    signal: AbortSignal,
    work: (session: Session) => Promise<boolean>,
  ): Promise<'done' | 'conflict'> {
    for (let attempt = 1; ; attempt++) {
      try {
        await this.use(signal, async (session, mark) => {
          session.advanceOperationTime(mark);
          session.startTransaction(TRANSACTION);
          if (!(await work(session))) return;
          await commit(session, signal);
          this.abandoned.noteCommit();
        });
        return 'done';
      } catch (error) {
        if (isConflict(error)) break;
        // One more attempt gets past a stale connection or an election. A second failure is an outage.
        if (!isTransient(error) || attempt > 1) throw error;
      }
    }
    await this.abandoned.noteConflict(signal);
    return 'conflict';
  }
}

/** The server answers a repeated commit with the first one's outcome. Repeating the transaction could count twice. */
async function commit(session: Session, signal: AbortSignal): Promise<void> {
  for (let attempt = 0; ; attempt++) {
    signal.throwIfAborted();
    try {
      await session.commitTransaction();
      return;
    } catch (error) {
      // Only the server can say that nothing was committed.
      if (isConflict(error)) throw error;
      const pauseMs = COMMIT_PAUSES_MS[attempt];
      if (pauseMs === undefined)
        throw new Error(`The outcome of a commit is unknown: ${(error as Error).message}`, { cause: error });
      await sleep(pauseMs);
    }
  }
}

async function release(session: Session, startMs: number): Promise<void> {
  const end = (): void => void session.endSession().catch(() => undefined);
  if (session.inTransaction()) await session.abortTransaction().catch(() => undefined);
  // Another process may be about to end a slow session as abandoned. By then the app must not have got it from the pool.
  if (platform.clock.nowMs() - startMs < ABANDONED_MS) end();
  else platform.clock.inBackground(QUARANTINE_MS, end);
}
