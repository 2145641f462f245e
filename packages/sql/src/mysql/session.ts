import { isDisconnection } from './errors';
import { Borrower, type Connection, type Pool, type Query } from './pool';
import { set, setFor, SETTINGS, type Settings } from './statements';

const IN_TRANSACTION = 1;

/** Rows come as lists of text, whatever the pool's options are. Only a function overrules the pool's own `typeCast`. */
const AS_TEXT: Omit<Query, 'sql' | 'values'> = {
  rowsAsArray: true,
  nestTables: false,
  typeCast: (field) => field.buffer()?.toString(),
};

type Status = { readonly affectedRows: number; readonly serverStatus: number };
type Columns = (string | undefined)[];

/** One call's use of a connection. */
export class Session {
  replied = false;
  private original: Settings | undefined;
  private isMariaDb = false;
  private changed: Partial<Settings> = {};

  constructor(
    private readonly connection: Connection,
    private readonly signal: AbortSignal,
  ) {}

  /**
   * Runs the statement that `read` makes, and answers its rows and the time. With autocommit off, the connection may hold
   * an old snapshot and would keep its locks, so autocommit is turned on and the statement is run again.
   */
  async read(sql: string): Promise<{ rows: Columns[]; nowUs: number }> {
    const all = await this.select(sql);
    const [, now, settings] = all.find(([id]) => id === undefined)!;
    if (this.original === undefined) {
      this.isMariaDb = settings!.includes('MariaDB');
      const values = settings!.split(' ').map(Number);
      this.original = Object.fromEntries(SETTINGS.map((name, i) => [name, values[i]])) as Settings;
      if (this.original.autocommit === 0) {
        // Turning it on would commit what the app has left unfinished.
        await this.end('ROLLBACK');
        await this.set({ autocommit: 1 });
        return this.read(sql);
      }
    }
    return { rows: all.filter(([id]) => id !== undefined), nowUs: Number(now) };
  }

  select(sql: string): Promise<Columns[]> {
    return this.run(sql);
  }

  /** Answers the number of rows that it affected. */
  async write(sql: string): Promise<number> {
    const { affectedRows, serverStatus } = await this.run<Status>(sql);
    if (!(serverStatus & IN_TRANSACTION) || this.changed.autocommit === 0) return affectedRows;
    // The app gave this connection back in the middle of a transaction. The app's unfinished work must not be committed.
    await this.end('ROLLBACK');
    return this.write(sql);
  }

  /** As `write`, under these settings. On MariaDB they cost no round trip. */
  async writeWith(settings: Partial<Settings>, sql: string): Promise<number> {
    if (this.isMariaDb) return this.write(setFor(settings, sql));
    const inForce = { ...this.original, ...this.changed };
    if (SETTINGS.some((name) => name in settings && settings[name] !== inForce[name]))
      await this.set(settings);
    return this.write(sql);
  }

  /** The clauses overrule a session's `completion_type`. */
  async end(how: 'COMMIT' | 'ROLLBACK'): Promise<void> {
    await this.run(`${how} AND NO CHAIN NO RELEASE`);
  }

  /** Until `restore`. It must follow a `read`. */
  async set(settings: Partial<Settings>): Promise<void> {
    Object.assign(this.changed, settings);
    const { serverStatus } = await this.run<Status>(set(settings));
    // That transaction is the app's, as in `write`.
    if (serverStatus & IN_TRANSACTION) await this.end('ROLLBACK');
  }

  async restore(): Promise<void> {
    if (Object.keys(this.changed).length > 0) await this.run(set(this.original!));
  }

  private run<T>(sql: string): Promise<T> {
    return new Promise((resolve, reject) => {
      this.signal.throwIfAborted();
      this.connection.query({ sql, values: [], ...AS_TEXT }, (error, result) => {
        if (error) return reject(error);
        this.replied = true;
        resolve(result as T);
      });
    });
  }
}

/** Runs calls on connections of the user's pool. A connection goes back as it came, or is closed. */
export class Sessions {
  private readonly borrower: Borrower;

  constructor(pool: Pool) {
    this.borrower = new Borrower(pool);
  }

  get connecting(): boolean {
    return this.borrower.waiting;
  }

  /** Rejects as soon as the signal aborts. The first statement of `work` must be safe to repeat. */
  async use<T>(signal: AbortSignal, work: (session: Session) => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    let onAbort!: () => void;
    const aborted = new Promise<never>((_, reject) => (onAbort = (): void => reject(signal.reason as Error)));
    signal.addEventListener('abort', onAbort);
    try {
      for (let isFirst = true; ; isFirst = false) {
        const connection = await this.borrower.borrow(aborted);
        const session = new Session(connection, signal);
        try {
          const result = await Promise.race([work(session), aborted]);
          // The outcome is known, so a failure from here on costs only the connection.
          await Promise.race([session.restore(), aborted]).then(
            () => connection.release(),
            () => connection.destroy(),
          );
          return result;
        } catch (error) {
          connection.destroy();
          // A connection can die unnoticed while it lies in the pool.
          if (!isFirst || session.replied || !isDisconnection(error)) throw error;
        }
      }
    } finally {
      signal.removeEventListener('abort', onAbort);
    }
  }
}
