import { platform, sleep } from 'rate-limiter-core/platform';
import {
  asConflict,
  type Call,
  type Change,
  ConflictError,
  type DeleteOptions,
  type ExtendedBackend,
  type ListOptions,
  type Row,
  type RowName,
  TimeoutError,
  type TransactExtras,
  type TransactOptions,
} from 'rate-limiter-store';
import { numberOf, rowOf, rowValuesOf } from '../columns';
import { type Guess, isSame, LEEWAY_MS, LoneWrites } from './lone-write';
import { type Pool, type Result, spareConnections } from './pool';
import { codeOf, type Session, Sessions, StaleConnectionError } from './session';
import * as sql from './statements';
import { type Table, TableFinder } from './table';
import { fromStored } from './text';

const BAD_CAST = '22P02';
const INVALID_PARAMETER = '22023';
/** The table or its schema has been dropped. */
const GONE = ['42P01', '3F000'];
/** A function is missing, forbidden or not supported. */
const NOT_AVAILABLE = ['42883', '42501', '0A000'];

const ADVICE: Record<string, string> = {
  '25006': 'The pool is connected to a read-only server. Point it at the primary.',
  '3F000': 'Create the schema, or name another in "table".',
  '42501':
    'The database user needs SELECT, INSERT, UPDATE and DELETE on the table, and on all its rows. If it may not create the table, create it with the SQL in the manual.',
  '42703': 'A table of that name holds something else. Choose another with "table".',
  '42710': 'Choose another name with "table".',
  '42P10': 'The table has no primary key on "id". Create it with the SQL in the manual.',
  '53300': 'The server has no connection left. Make the pools smaller, or raise max_connections.',
};

export class PostgresBackend implements ExtendedBackend {
  readonly name = 'PostgreSQL';
  readonly extended = true;
  private readonly sessions: Sessions;
  private readonly finder: TableFinder;
  /** Whether row-level security applies. A row that it hides looks absent, until we try to insert it. */
  private secured = false;
  private longWaits = 0;
  private readonly lone = new LoneWrites();

  constructor(
    private readonly pool: Pool,
    table: string,
  ) {
    this.sessions = new Sessions(pool);
    this.finder = new TableFinder(pool, table);
  }

  async transact(
    ids: readonly string[],
    change: Change,
    options: TransactOptions,
  ): Promise<'done' | 'conflict'> {
    const { readOnly, extras } = options;
    // To ask about a lost reply takes the transaction's id, which only an earlier round trip can tell.
    const mayGuess = ids.length === 1 && !readOnly && extras?.noteTime && !extras.recallable && !extras.wait;
    let guess: Guess | undefined;
    try {
      return await this.withTable(options, true, async (session, table) => {
        if (table === undefined) return 'conflict';
        // Unlike a transaction's first round trip, a write on a dead connection cannot simply be repeated.
        if (!mayGuess || this.secured || !session.isKnownAlive || !(guess = this.lone.guess(ids[0]!)))
          return this.lockAndWrite(session, table, ids, change, options);
        return this.writeOnGuess(session, table, guess, change, extras);
      });
    } catch (error) {
      if (guess === undefined) return asConflict(error);
      this.lone.noteMiss(ids[0]!);
      if (error instanceof StaleConnectionError && !(await this.neverRan(guess, ids, options)))
        throw error.cause;
      return asConflict(error);
    }
  }

  ping(call: Call): Promise<void> {
    return this.sessions.use(call, async (session) => void (await session.run('SELECT')));
  }

  committed(transactionId: string, call: Call): Promise<boolean> {
    const [id, startMs] = transactionId.split(' ').map(BigInt) as [bigint, bigint];
    return this.sessions.use(call, async (session) => {
      try {
        const results = await session.run('BEGIN', `SELECT txid_status(${id})`, 'COMMIT');
        const [status] = results[1]!.rows[0]!;
        if (status === 'in progress') throw new Error('The transaction is still open.');
        return status === 'committed' && !(await wasReused(session, id, startMs));
      } catch (error) {
        if (codeOf(error) !== INVALID_PARAMETER) throw error;
        // After a failover, the new primary may never have heard of it.
        await session.run('ROLLBACK');
        return false;
      }
    });
  }

  list(listing: ListOptions): Promise<Row[]> {
    return this.withTable(listing, false, async (session, table) => {
      if (table === undefined) return [];
      const { rows } = await runLong(session, sql.list(table, listing));
      return rows.map((columns) => rowOf(columns, fromStored));
    });
  }

  deleteExpired(deletion: DeleteOptions): Promise<number> {
    return this.withTable(deletion, false, async (session, table) =>
      table === undefined
        ? 0
        : numberOf((await runLong(session, sql.deleteExpired(table, deletion))).rowCount),
    );
  }

  adviceOn(cause: Error): string | undefined {
    if (!(cause instanceof TimeoutError)) return ADVICE[codeOf(cause) ?? ''];
    return this.sessions.connecting
      ? 'The pool gave no connection: all of them are in use, or the server does not answer.'
      : undefined;
  }

  private withTable<T>(
    call: Call,
    create: boolean,
    work: (session: Session, table: Table | undefined) => Promise<T>,
  ): Promise<T> {
    return this.sessions.use(call, async (session) => {
      const table = this.finder.known ?? (await this.finder.find(session, create));
      try {
        return await work(session, table);
      } catch (error) {
        if (!GONE.includes(codeOf(error) ?? '')) throw error;
        this.finder.forget();
        await session.run('ROLLBACK');
        throw new ConflictError('The table was dropped.');
      }
    });
  }

  /** One round trip. After a conflict, the next attempt makes no guess. */
  private async writeOnGuess(
    session: Session,
    table: Table,
    guess: Guess,
    change: Change,
    extras: TransactExtras,
  ): Promise<'done' | 'conflict'> {
    const [row] = change(guess.row ? [guess.row] : [], guess.nowMs, { guessed: true }) as readonly Row[];
    try {
      const result = row && (await this.lone.write(session, table, guess, row, extras.commitByMs()));
      if (result) extras.noteTime?.(result.nowMs);
      if (result?.written) return 'done';
    } catch (error) {
      if (codeOf(error) !== BAD_CAST) throw error;
      await session.run('ROLLBACK');
    }
    this.lone.noteMiss(extras.names[0]!.id);
    return 'conflict';
  }

  /** Whether a write on this guess is known to have changed nothing, and to be too late to do so now. */
  private async neverRan(guess: Guess, ids: readonly string[], options: TransactOptions): Promise<boolean> {
    let untouched = false;
    const look: Change = ([row], nowMs, extras) => {
      untouched = nowMs > guess.nowMs + LEEWAY_MS && !extras?.held?.size && isSame(row as Row, guess.row);
      return [];
    };
    // The pool may hold more dead connections.
    for (let result = 'conflict'; result === 'conflict';) {
      await sleep(2 * LEEWAY_MS);
      if (options.signal.aborted) return false;
      result = await this.withTable(options, true, async (session, table) =>
        table === undefined ? 'conflict' : this.lockAndWrite(session, table, ids, look, options),
      ).catch(asConflict);
    }
    return untouched;
  }

  /** Two round trips: one locks and reads, and one writes and commits. */
  private async lockAndWrite(
    session: Session,
    table: Table,
    ids: readonly string[],
    change: Change,
    options: TransactOptions,
  ): Promise<'done' | 'conflict'> {
    const { readOnly, extras } = options;
    const names = extras?.names ?? ids.map((id) => ({ id, rule: '', algorithm: '', key: '' }));
    const sentMs = platform.clock.nowMs();
    const locks = !readOnly || this.secured;
    const [stored, context] = await this.read(session, table, names, options, locks);
    const [now, arrival, secured, id] = context.rows[0]!;
    this.lone.noteTime(numberOf(arrival), sentMs);
    this.secured = secured === 't';
    if (this.secured && !locks) return 'conflict';
    const rows = stored.rows.map((columns) => (extras ? rowValuesOf : rowOf)(columns, fromStored));
    const held = new Set(locks && rows.length < names.length ? ids : []);
    for (const row of rows) held.delete(row.id);
    if (this.secured && held.size > 0)
      await session.run(
        sql.checkAccess(
          table,
          names.filter((name) => held.has(name.id)),
        ),
      );
    if (!extras && held.size > 0) return rollBack(session, 'conflict');
    // A row with no key was inserted only to be locked.
    const existing = extras ? rows : rows.filter((row) => (row as Row).key !== '');
    const changed = change(existing, numberOf(now), {
      held,
      transactionId: id ? `${id} ${now}` : undefined,
    });
    const result = locks ? await this.commit(session, table, changed as readonly Row[], options) : 'done';
    if (result === 'done' && extras?.noteTime && !extras.recallable)
      this.lone.noteTransaction(rows, changed as readonly Row[], numberOf(now));
    return result;
  }

  /** The rows, and the result of `selectContext`. With `locks`, the transaction stays open. */
  private async read(
    session: Session,
    table: Table,
    names: readonly RowName[],
    { extras }: TransactOptions,
    locks: boolean,
  ): Promise<[Result, Result]> {
    const { recallable = false, wait } = extras ?? {};
    const selects = [sql.selectRows(table, names, locks, !extras), sql.selectContext(table, recallable)];
    if (!locks)
      return (await session.run(...session.begin, ...selects, 'COMMIT')).slice(-3) as [Result, Result];
    const long = wait !== undefined && this.longWaits < spareConnections(this.pool);
    if (long) this.longWaits++;
    try {
      const results = await session.run(
        ...session.begin,
        ...sql.limitSending(table, session.longestIdleMs),
        ...(wait ? [...sql.queueFor(table, wait, long ? session.processId : 0), session.briefLockWait] : []),
        sql.insertMissing(table, names),
        ...selects,
      );
      return results.slice(-2) as [Result, Result];
    } finally {
      if (long) this.longWaits--;
    }
  }

  private async commit(
    session: Session,
    table: Table,
    rows: readonly Row[],
    { extras }: TransactOptions,
  ): Promise<'done' | 'conflict'> {
    if (rows.length === 0) return rollBack(session, 'done');
    // If it comes too late it must fail, because `committed` takes a commit for proof that the rows were written.
    const updates = extras
      ? [sql.update(table, rows, extras.commitByMs(), extras.recallable)]
      : [sql.update(table, rows, Number.MAX_SAFE_INTEGER, false), sql.updateNames(table, rows)];
    try {
      const [updated] = await session.run(...updates, 'COMMIT');
      return updated!.rowCount === 0 ? 'conflict' : 'done';
    } catch (error) {
      if (codeOf(error) !== BAD_CAST) throw error;
      return rollBack(session, 'conflict');
    }
  }
}

async function rollBack<const T>(session: Session, result: T): Promise<T> {
  await session.run('ROLLBACK');
  return result;
}

/** A server that does not show its checkpoints is taken at its word. */
async function wasReused(session: Session, id: bigint, startMs: bigint): Promise<boolean> {
  try {
    return (await session.run(sql.selectReused(id, startMs)))[0]!.rows[0]![0] === 't';
  } catch (error) {
    if (NOT_AVAILABLE.includes(codeOf(error) ?? '')) return false;
    throw error;
  }
}

/** For a statement on many rows. The reply to BEGIN shows that the server is alive, so the wait for it is no silence. */
async function runLong(session: Session, statement: string): Promise<Result> {
  await session.run(...session.begin);
  return (await session.patiently(() => session.run(statement, 'COMMIT')))[0]!;
}
