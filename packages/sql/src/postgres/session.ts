import { type Tried, TRY_AGAIN } from '../driver';

export interface Result {
  readonly rows: Record<string, unknown>[];
  readonly rowCount: number | null;
}

interface Client {
  /** Several statements in one text give a result each. */
  query(text: string): Promise<Result | Result[]>;
  release(destroy?: boolean): void;
  on(event: 'error', listener: (error: Error) => void): unknown;
  off(event: 'error', listener: (error: Error) => void): unknown;
}

export interface Pool {
  connect(callback: (error: Error | undefined, client: Client) => void): void;
}

interface Loan {
  readonly client: Client;
  /** Why the connection broke, if it did. */
  broken: Error | undefined;
  /** Gives the connection back for reuse. */
  release(): void;
}

export interface Session {
  /** Sends the statements in one round trip, with no named statement or other state that PgBouncer would lose. */
  run(...statements: string[]): Promise<Result[]>;
}

const IDLE_IN_TRANSACTION_TIMEOUT = '25P03';

export function codeOf(error: unknown): string | undefined {
  return (error as { code?: string } | undefined)?.code;
}

/**
 * A literal of type json. It is in ASCII, which every database encoding can hold, and its dollar signs are escaped, so
 * nothing can end the quotation. The driver's `escapeLiteral` is slow on long text.
 */
export function jsonLiteral(value: unknown): string {
  const escape = (unit: string): string => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return `$$${JSON.stringify(value).replace(/[^ -#%-~]/g, escape)}$$::json`;
}

/**
 * With no listener, the error of a connection that breaks between two queries would end the process. That error can come
 * in the same read as the connection's greeting, and so before a promise of the connection would resolve.
 */
function borrow(pool: Pool): Promise<Loan> {
  return new Promise((resolve, reject) =>
    pool.connect((error, client) => {
      if (error) return reject(error);
      const onError = (cause: Error): void => void (loan.broken ??= cause);
      const release = (): void => {
        client.off('error', onError);
        client.release();
      };
      const loan: Loan = { client, broken: undefined, release };
      client.on('error', onError);
      resolve(loan);
    }),
  );
}

/** Borrows connections from the user's pool. */
export class Sessions {
  /** A pool's queue has no bound and cannot be left, so an attempt takes over the place of one that gave up. */
  private pending: { readonly loan: Promise<Loan>; wanted: boolean } | undefined;

  constructor(private readonly pool: Pool) {}

  get connecting(): boolean {
    return this.pending !== undefined;
  }

  /** Rejects as soon as `signal` aborts. */
  async use<T>(signal: AbortSignal, work: (session: Session) => Tried<T>): Tried<T> {
    const aborted = new Promise<never>((_, reject) =>
      signal.addEventListener('abort', () => reject(signal.reason as Error)),
    );
    const loan = await this.connect(aborted);
    const { client } = loan;
    const session: Session = {
      run: async (...statements) => [await client.query(statements.join(';\n'))].flat(),
    };
    try {
      const result = await Promise.race([work(session), aborted]);
      loan.release();
      return result;
    } catch (error) {
      // Closing the connection rolls its transaction back, also on a server that does not answer.
      client.release(true);
      // This process was too busy to go on, so the server rolled the transaction back. The server itself is well.
      if ([error, loan.broken].some((each) => codeOf(each) === IDLE_IN_TRANSACTION_TIMEOUT)) return TRY_AGAIN;
      throw loan.broken ?? error;
    }
  }

  private async connect(aborted: Promise<never>): Promise<Loan> {
    const pending = (this.pending ??= this.enterPoolQueue());
    pending.wanted = true;
    try {
      return await Promise.race([pending.loan, aborted]);
    } finally {
      pending.wanted = false;
    }
  }

  private enterPoolQueue(): NonNullable<Sessions['pending']> {
    const pending = { loan: borrow(this.pool), wanted: true };
    pending.loan.then(
      (loan) => {
        this.pending = undefined;
        if (!pending.wanted) loan.release();
      },
      () => (this.pending = undefined),
    );
    return pending;
  }
}
