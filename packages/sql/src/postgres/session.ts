import { DEFAULT_TIMEOUT, silenceMsOf } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type Call, type CallExtras, ConflictError } from 'rate-limiter-store';
import { Borrower, type Loan, type Pool, query, type Result } from './pool';

/** How long a process that freezes in a transaction can hold its locks, besides the time that messages travel. */
const LONGEST_IDLE_MS = 1000;
/** For a lock that cannot be passed over: one on the table, or on a row that is being inserted. */
const BRIEF_LOCK_WAIT_MS = 25;

/** A connection that has been quiet for longer may have died unnoticed, as behind a NAT or in a frozen function. */
const KNOWN_ALIVE_MS = 5000;

const LOCK_TIMEOUT = '55P03';
const IDLE_IN_TRANSACTION_TIMEOUT = '25P03';
/** The server or a pooler has ended the connection. */
const CONNECTION_ENDED = /^(57P|08)/;

type Attempt = CallExtras & Pick<Call, 'signal'>;

const UNWATCHED: CallExtras = {
  timeout: DEFAULT_TIMEOUT,
  progress: { noteReply: () => undefined, noteLock: () => undefined, excuseSilence: () => () => undefined },
};

/** A connection from the pool gave no reply, and had most likely died there. */
export class StaleConnectionError extends ConflictError {}

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

const repliedAtMs = new WeakMap<Loan['client'], number>();

/** One attempt's use of a connection. */
export class Session {
  replied = false;

  constructor(
    private readonly loan: Loan,
    private readonly attempt: Attempt,
    /** The shortest so far. */
    private readonly roundTrip: { ms: number | undefined },
  ) {}

  get processId(): number {
    return Number(this.loan.client.processID) || 0;
  }

  get isKnownAlive(): boolean {
    return platform.clock.nowMs() - (repliedAtMs.get(this.loan.client) ?? -Infinity) < KNOWN_ALIVE_MS;
  }

  get longestIdleMs(): number {
    return LONGEST_IDLE_MS + Math.ceil(2 * (this.roundTrip.ms ?? silenceMsOf(this.attempt.timeout)));
  }

  get briefLockWaitMs(): number {
    return Math.min(BRIEF_LOCK_WAIT_MS, Math.ceil(silenceMsOf(this.attempt.timeout) / 10));
  }

  get briefLockWait(): string {
    return `SET LOCAL lock_timeout = ${this.briefLockWaitMs}`;
  }

  /** The settings are local to the transaction, so the connection goes back to the pool as it came. */
  get begin(): string[] {
    return [
      'BEGIN ISOLATION LEVEL READ COMMITTED',
      this.briefLockWait,
      `SET LOCAL idle_in_transaction_session_timeout = ${this.longestIdleMs}`,
    ];
  }

  /** Sends the statements in one round trip, with no named statement or other state that PgBouncer would lose. */
  async run(...statements: string[]): Promise<Result[]> {
    const sentMs = platform.clock.nowMs();
    try {
      const results = await query(this.loan.client, statements);
      this.replied = true;
      repliedAtMs.set(this.loan.client, platform.clock.nowMs());
      this.roundTrip.ms = Math.min(this.roundTrip.ms ?? Infinity, platform.clock.nowMs() - sentMs);
      this.attempt.progress.noteReply();
      return results;
    } catch (error) {
      // Only an error from the server has a severity.
      if ((error as { severity?: string }).severity) this.attempt.progress.noteReply();
      throw error;
    }
  }

  /** For work that may take a healthy server a while. The server must just have replied, or it may be frozen. */
  async patiently<T>(work: () => Promise<T>): Promise<T> {
    let end: (() => void) | undefined = this.attempt.progress.excuseSilence();
    const endOnce = (): void => {
      end?.();
      end = undefined;
    };
    this.attempt.signal.addEventListener('abort', endOnce);
    return work().finally(endOnce);
  }
}

/** Runs attempts on connections of the user's pool. */
export class Sessions {
  private readonly borrower: Borrower;
  private readonly roundTrip: { ms: number | undefined } = { ms: undefined };

  constructor(private readonly pool: Pool) {
    this.borrower = new Borrower(pool);
  }

  get connecting(): boolean {
    return this.borrower.waiting;
  }

  /**
   * Rejects as soon as the attempt is aborted. After a `StaleConnectionError`, the first round trip of `work` may have
   * run. `work` must end its transaction before it throws a `ConflictError`.
   */
  async use<T>({ signal, extras = UNWATCHED }: Call, work: (session: Session) => Promise<T>): Promise<T> {
    const { timeout, progress } = extras;
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    const wasIdle = this.pool.idleCount > this.pool.waitingCount;
    const borrowing = this.borrower.borrow(aborted);
    const loan = await (wasIdle ? borrowing : borrowing.finally(progress.excuseSilence()));
    const session = new Session(loan, { signal, timeout, progress }, this.roundTrip);
    const passLockTimeout = async (error: unknown): Promise<never> => {
      if (codeOf(error) !== LOCK_TIMEOUT) throw error;
      await session.run('ROLLBACK');
      progress.noteLock();
      throw new ConflictError('The table is locked.');
    };
    try {
      const result = await Promise.race([work(session).catch(passLockTimeout), aborted]);
      loan.release();
      return result;
    } catch (error) {
      if (error instanceof ConflictError) {
        loan.release();
        throw error;
      }
      // Closing the connection rolls its transaction back, also on a server that does not answer.
      loan.client.release(true);
      // This process was too busy to go on, so the server rolled the transaction back. The server itself is well.
      if ([error, loan.broken].some((each) => codeOf(each) === IDLE_IN_TRANSACTION_TIMEOUT))
        throw new ConflictError('The transaction was idle for too long.');
      // A connection can die unnoticed while it lies in the pool.
      const dead = loan.broken !== undefined || CONNECTION_ENDED.test(codeOf(error) ?? '');
      if (dead && wasIdle && !session.replied)
        throw new StaleConnectionError('The connection had ended.', { cause: loan.broken ?? error });
      throw loan.broken ?? error;
    }
  }
}
