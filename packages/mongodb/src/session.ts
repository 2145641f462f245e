import { sleep } from 'rate-limiter-core/platform';
import type { Db, Session } from './driver';
import { explained, isConflict, isTransient, isUnknownCommit } from './errors';

export const SNAPSHOT = { level: 'snapshot' };
export const MAJORITY = { w: 'majority' };

const COMMIT_PAUSES_MS = [0, 10, 50, 250, 1000];

/** Rejects as soon as the signal aborts. The work goes on in the background, until it has let go of its locks. */
export function inSession<T>(
  db: Db,
  signal: AbortSignal,
  work: (session: Session) => Promise<T>,
): Promise<T> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const session = db.client.startSession({ causalConsistency: false });
    const onAbort = (): void => reject(signal.reason as Error);
    signal.addEventListener('abort', onAbort);
    void work(session)
      .then(resolve, (error: unknown) => reject(explained(error) as Error))
      .then(() => {
        signal.removeEventListener('abort', onAbort);
        return session.endSession();
      })
      .catch(() => undefined);
  });
}

/** `work` answers whether it wrote. If not, there is nothing to commit and nothing to wait for. */
export async function inTransaction(
  db: Db,
  signal: AbortSignal,
  work: (session: Session) => Promise<boolean>,
): Promise<'done' | 'conflict'> {
  for (let attempt = 1; ; attempt++) {
    try {
      await inSession(db, signal, async (session) => {
        session.startTransaction({
          readConcern: SNAPSHOT,
          writeConcern: MAJORITY,
          readPreference: 'primary',
        });
        if (await work(session)) await commit(session, signal);
      });
      return 'done';
    } catch (error) {
      if (isConflict(error)) return 'conflict';
      // One more attempt gets past a stale connection or an election. A second failure is an outage.
      if (!isTransient(error) || attempt > 1) throw error;
    }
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
      const pauseMs = COMMIT_PAUSES_MS[attempt];
      if (isConflict(error) && isTransient(error)) throw error;
      // Only the server can say that nothing was committed. The driver calls a failed connection transient too.
      if (pauseMs === undefined || !(isUnknownCommit(error) || isTransient(error)))
        throw new Error(`The outcome of a commit is unknown: ${(error as Error).message}`, { cause: error });
      await sleep(pauseMs);
    }
  }
}
