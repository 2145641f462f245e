import { platform, sleep } from 'rate-limiter-core/platform';
import {
  asConflict,
  type Call,
  type Change,
  ConflictError,
  type DeleteOptions,
  type ExtendedBackend,
  type ListOptions,
  PROBE_ID,
  type Row,
  type TransactOptions,
} from 'rate-limiter-store';
import { rowOf, rowValuesOf } from '../columns';
import { type Database, prepareStatements, rowsOf, type Statements } from './statements';
import { walBugWarning } from './wal-bug';

/** SQLite waits for a lock by blocking the event loop. So it waits only this long, and the store tries again later. */
const BUSY_TIMEOUT_MS = 1;
const RETRY_MS = 1;
/** How many expired rows each probe deletes from a full file. */
const ROWS_PER_PROBE = 500;

// The two libraries give their errors different codes, but both use SQLite's own messages.
const BUSY = /database is locked/;
const FULL = /disk is full/;
const DAMAGED = /malformed|not a database/;
const ADVICE: [RegExp, string][] = [
  [FULL, 'Free some space on the disk that holds the file, or raise its max_page_count.'],
  [DAMAGED, 'The file is damaged. Stop the processes and restore or delete it.'],
  [/disk I\/O error/, 'Check that the file is on a local disk that works and has free space.'],
  [
    /readonly|unable to open/,
    'The connection must not be read-only, and the process must be able to write to the file and to its directory.',
  ],
  [/is not open|has been finalized/, 'The connection was closed. Close it only after the limiter.'],
  [/no such column|has no column/, 'A table of that name holds something else. Choose another with "table".'],
  [
    /within a transaction/,
    'The app has a transaction open on this connection. Give the store a connection of its own.',
  ],
];

/** What a transaction read and tried to write. */
interface Access {
  readonly ids: readonly string[];
  rows: readonly Row[];
}

export class SqliteBackend implements ExtendedBackend {
  readonly name = 'SQLite';
  readonly extended = true;
  /** A transaction blocks the event loop, so it is kept to a few milliseconds. */
  readonly mostCharges = 250;
  private statements: Statements | undefined;
  /** The transaction that last met a full or damaged file. */
  private failed: (Access & { readonly full: boolean }) | undefined;
  private warned = false;

  constructor(
    private readonly database: Database,
    private readonly table: string,
    private readonly clock: () => number,
    private readonly warn: (code: string, message: string) => void,
  ) {}

  async transact(
    ids: readonly string[],
    change: Change,
    options: TransactOptions,
  ): Promise<'done' | 'conflict'> {
    const { readOnly, extras } = options;
    const isProbe = !readOnly && ids[0] === PROBE_ID && this.failed !== undefined;
    if (isProbe && (await this.retryFailed(options).catch(asConflict)) === 'conflict') return 'conflict';
    const access: Access = { ids, rows: [] };
    try {
      return await this.inTransaction(options, !readOnly, (statements) => {
        const read = extras ? statements.read : statements.readWhole;
        const toRow = extras ? rowValuesOf : rowOf;
        const rows = ids.flatMap((id) => rowsOf(read, id)).map((columns) => toRow(columns));
        // No timer can fire before the commit, so no call can be given up on in between.
        access.rows = change(rows, platform.epochMs()) as readonly Row[];
        writeRows(statements, access.rows);
        return 'done' as const;
      });
    } catch (error) {
      const { message } = error as Error;
      if (FULL.test(message) || DAMAGED.test(message)) this.failed = { ...access, full: FULL.test(message) };
      return asConflict(error);
    }
  }

  list(options: ListOptions): Promise<Row[]> {
    const { afterId, blockedOnly, limit, nowMs = platform.epochMs() } = options;
    return this.inTransaction(options, false, ({ list, listBlocked }) =>
      rowsOf(blockedOnly ? listBlocked : list, afterId, nowMs, limit).map((columns) => rowOf(columns)),
    );
  }

  deleteExpired(options: DeleteOptions): Promise<number> {
    const { limit, nowMs = platform.epochMs() } = options;
    return this.inTransaction(options, true, ({ deleteExpired }) =>
      Number(deleteExpired.run(nowMs, limit).changes),
    );
  }

  adviceOn(cause: Error): string | undefined {
    return ADVICE.find(([pattern]) => pattern.test(cause.message))?.[1];
  }

  /**
   * A probe's one row may well fit into a full file, or miss the damaged page. So a probe first repeats what failed, and
   * undoes it. Throws if that still fails.
   */
  private async retryFailed(call: Call): Promise<void> {
    const { ids, rows, full } = this.failed!;
    // The sweeper starts only after a write, which a full file may never take.
    if (full) await this.deleteExpired({ ...call, limit: ROWS_PER_PROBE, nowMs: Math.floor(this.clock()) });
    return this.inTransaction(call, true, (statements) => {
      this.database.exec('SAVEPOINT probe');
      for (const id of ids) statements.read.all(id);
      writeRows(statements, rows);
      this.database.exec('ROLLBACK TO probe');
      this.failed = undefined;
    });
  }

  private async inTransaction<T>(
    call: Call,
    writes: boolean,
    work: (statements: Statements) => T,
  ): Promise<T> {
    try {
      const statements = (this.statements ??= this.prepare());
      this.database.exec(writes ? 'BEGIN IMMEDIATE' : 'BEGIN');
      try {
        const result = work(statements);
        this.database.exec('COMMIT');
        return result;
      } catch (error) {
        this.rollBack();
        throw error;
      }
    } catch (error) {
      if (BUSY.test((error as Error).message)) {
        await sleep(RETRY_MS);
        call.extras?.progress.noteLock();
        throw new ConflictError('The database is locked.');
      }
      // The table may have been dropped, so the next attempt sets everything up again.
      this.statements = undefined;
      // Empties the page cache, which would keep a damaged page after the file is repaired.
      if (DAMAGED.test((error as Error).message)) this.database.exec('PRAGMA shrink_memory');
      throw error;
    }
  }

  private rollBack(): void {
    try {
      this.database.exec('ROLLBACK');
    } catch {
      // After some errors, such as a full disk, SQLite has already rolled back.
    }
  }

  private prepare(): Statements {
    this.database.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    const valueOf = (sql: string): string => String(rowsOf(this.database.prepare(sql))[0]![0]);
    const usesWal = valueOf('PRAGMA journal_mode = WAL') === 'wal';
    if (!this.warned) {
      const walBug = walBugWarning(valueOf('SELECT sqlite_version()'));
      this.warned = true;
      if (usesWal && walBug !== undefined) this.warn('SQLITE_WAL_BUG', walBug);
    }
    return prepareStatements(this.database, this.table);
  }
}

function writeRows({ write }: Statements, rows: readonly Row[]): void {
  for (const { id, format, rule, algorithm, key, state, blockedUntil, expiresAt } of rows)
    write.run(id, format, rule, algorithm, key, state, blockedUntil, expiresAt);
}
