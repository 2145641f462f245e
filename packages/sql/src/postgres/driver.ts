import { silenceMsOf, TimeoutError } from 'rate-limiter-core/internal';
import {
  type Attempt,
  type Changes,
  type Deletion,
  type Driver,
  type ListedRow,
  type Listing,
  type LockHolders,
  type LockQuery,
  type RowValues,
  type Transaction,
  type Tried,
  TRY_AGAIN,
} from '../driver';
import { FORMAT } from '../rows';
import { quoted } from '../table-name';
import { codeOf, jsonLiteral, type Pool, type Result, type Session, Sessions } from './session';

/** How long a process that freezes in a transaction can hold its locks. */
const LONGEST_IDLE_MS = 1000;
/**
 * A server that cannot finish sending its reply to a frozen process is not idle, and no timeout of SQL interrupts it.
 * This one is the longer, so that a process that is only idle gets the error that lets it try again. On other systems
 * than Linux, the server would log each use of it.
 */
const LIMIT_SENDING = `SELECT set_config('tcp_user_timeout', '${2 * LONGEST_IDLE_MS}', true) WHERE version() LIKE '%linux%'`;
/** The part of the timeout for which a transaction waits for one lock, before it goes on without that row. */
const LOCK_WAIT_SHARE = 0.2;
const NOW = 'floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint';

const LOCK_TIMEOUT = '55P03';
const DIVISION_BY_ZERO = '22012';
const INVALID_PARAMETER = '22023';
const UNDEFINED_TABLE = '42P01';
/** What a process meets when another has just created the table. */
const CREATED_MEANWHILE = ['42P07', '42710', '23505'];

const ADVICE: Record<string, string> = {
  '25006': 'The pool is connected to a read-only server. Point it at the primary.',
  '3F000': 'Create the schema, or name another in "table".',
  '42501':
    'The database user needs SELECT, INSERT, UPDATE and DELETE on the table. If it may not create the table, create it with the SQL in the manual.',
  '42703': 'A table of that name holds something else. Choose another with "table".',
  '42710': 'Choose another name with "table".',
  '42P10': 'The table has no primary key on "id". Create it with the SQL in the manual.',
  '53300': 'The server has no connection left. Make the pools smaller, or raise max_connections.',
  '55P03': "Another transaction holds a lock on the store's rows.",
};

/** A subquery is worked out once for its statement, so every row is compared with the same time. */
function timeOf(atMs: number | undefined): string {
  return atMs === undefined ? `(SELECT ${NOW})` : `${atMs}`;
}

/** The settings are local to the transaction, so the connection goes back to the pool as it came. */
function begin({ timeout }: Attempt, lockWaitShare: number = 1): string[] {
  return [
    'BEGIN ISOLATION LEVEL READ COMMITTED',
    `SET LOCAL lock_timeout = ${Math.ceil(silenceMsOf(timeout) * lockWaitShare)}`,
    `SET LOCAL idle_in_transaction_session_timeout = ${LONGEST_IDLE_MS}`,
  ];
}

// A pool may parse bigint as text, a number or a BigInt.
function valuesOf({ id, format, state, blocked_until, expires_at }: Result['rows'][number]): RowValues {
  return {
    id: String(id),
    format: Number(format),
    state: String(state),
    blockedUntil: Number(blocked_until),
    expiresAt: Number(expires_at),
  };
}

export class PostgresDriver implements Driver {
  readonly name = 'PostgreSQL';
  readonly mostCharges = 2000;
  private readonly sessions: Sessions;
  private readonly table: string;

  constructor(pool: Pool, table: string) {
    this.sessions = new Sessions(pool);
    this.table = quoted(table);
  }

  /** Two round trips: one locks and reads, and one writes and commits. */
  transact(transaction: Transaction): Tried<void> {
    return this.sessions.use(transaction.signal, async (session) => {
      const results = await this.read(session, transaction).catch(passLockTimeout);
      if (results === LOCK_TIMEOUT) {
        await session.run('ROLLBACK');
        const ids = transaction.names.map(({ id }) => id);
        transaction.onLocked(await this.findLocks(session, { ...transaction, ids }));
        return TRY_AGAIN;
      }
      if (results === undefined) {
        await this.createTable(session, transaction);
        return TRY_AGAIN;
      }
      const [stored, time] = results as [Result, Result];
      const { now, id } = time.rows[0]!;
      const changes = transaction.decide(stored.rows.map(valuesOf), Number(now), id as string | undefined);
      return transaction.writes ? this.commit(session, changes, transaction.recallable) : undefined;
    });
  }

  committed(id: string, { signal }: Attempt): Tried<boolean> {
    return this.sessions.use(signal, async (session) => {
      try {
        const results = await session.run('BEGIN', `SELECT txid_status(${BigInt(id)}) AS status`, 'COMMIT');
        const { status } = results[1]!.rows[0]!;
        if (status === 'in progress') throw new Error('The transaction is still open.');
        return status === 'committed';
      } catch (error) {
        if (codeOf(error) !== INVALID_PARAMETER) throw error;
        // After a failover, the new primary may never have heard of it.
        await session.run('ROLLBACK');
        return false;
      }
    });
  }

  lockHolders(query: LockQuery): Tried<LockHolders> {
    return this.sessions.use(query.signal, (session) => this.findLocks(session, query));
  }

  list(listing: Listing): Tried<ListedRow[]> {
    const { afterId, onlyBlocked, most, atMs } = listing;
    // The comparison with 0 lets the planner use the index of blocked rows.
    const live = onlyBlocked ? 'blocked_until > 0 AND blocked_until' : 'expires_at';
    return this.sessions.use(listing.signal, async (session) => {
      const results = await this.unlessTableIsMissing(session, [
        ...begin(listing),
        `SELECT replace(id::text, '-', '') AS id, rule, algorithm, key, blocked_until - now AS blocked_ms
         FROM ${this.table} AS stored, (SELECT ${timeOf(atMs)} AS now) AS clock
         WHERE stored.id > '${afterId}' AND ${live} > now ORDER BY stored.id LIMIT ${most}`,
        'COMMIT',
      ]);
      const rows = results?.at(-2)!.rows ?? [];
      return rows.map(({ blocked_ms, ...name }) => ({ ...name, blockedMs: Number(blocked_ms) }) as ListedRow);
    });
  }

  deleteExpired(deletion: Deletion): Tried<number> {
    const now = timeOf(deletion.atMs);
    return this.sessions.use(deletion.signal, async (session) => {
      const results = await this.unlessTableIsMissing(session, [
        ...begin(deletion),
        // It waits for no lock, so it cannot take part in a deadlock.
        `DELETE FROM ${this.table} WHERE id = ANY (ARRAY(
           SELECT id FROM ${this.table} WHERE expires_at <= ${now}
           ORDER BY expires_at LIMIT ${deletion.most} FOR UPDATE SKIP LOCKED))`,
        `SELECT min(expires_at) - ${now} AS next_ms FROM ${this.table}`,
        'COMMIT',
      ]);
      const nextMs = Number(results?.at(-2)!.rows[0]!.next_ms ?? Infinity);
      // After a step that was not full, an expired row that is left is one that somebody holds locked.
      return results?.at(-3)!.rowCount === deletion.most ? nextMs : Math.max(1, nextMs);
    });
  }

  adviceOn(cause: Error): string | undefined {
    if (!(cause instanceof TimeoutError)) return ADVICE[codeOf(cause) ?? ''];
    return this.sessions.connecting
      ? 'The pool gave no connection: all of them are in use, or the server does not answer.'
      : "The server is slow, or another transaction holds a lock on the store's rows.";
  }

  /** The stored rows and the time, or nothing if the table has to be created first. */
  private async read(session: Session, transaction: Transaction): Promise<Result[] | undefined> {
    const { names, writes, recallable } = transaction;
    // A new key gets an empty row to lock. An existing row is locked by the conflict, and not rewritten.
    const lock = (): string => `
      INSERT INTO ${this.table} (id, format, rule, algorithm, key, state, blocked_until, expires_at)
      SELECT id, ${FORMAT}, rule, algorithm, key, '{}', 0, 0
      FROM json_to_recordset(${jsonLiteral(names)}) AS wanted (id uuid, rule text, algorithm text, key text)
      ORDER BY id ON CONFLICT (id) DO UPDATE SET format = excluded.format WHERE false`;
    const results = await this.unlessTableIsMissing(session, [
      ...begin(transaction, LOCK_WAIT_SHARE),
      ...(writes ? [LIMIT_SENDING, lock()] : []),
      `SELECT replace(id::text, '-', '') AS id, format, state, blocked_until, expires_at
       FROM ${this.table} WHERE id = ANY (${arrayOf(names.map(({ id }) => id))})`,
      `SELECT ${NOW} AS now${recallable ? ', txid_current()::text AS id' : ''}`,
      ...(writes ? [] : ['COMMIT']),
    ]);
    return results?.slice(writes ? -2 : -3);
  }

  /** It finds no row that another transaction has yet to commit, and none while the whole table is locked. */
  private async findLocks(session: Session, query: LockQuery): Promise<LockHolders> {
    const wanted = `${this.table} WHERE id = ANY (${arrayOf(query.ids)})`;
    const results = await session
      .run(
        ...begin(query, LOCK_WAIT_SHARE),
        // The system column xmax names the transaction that has locked a row.
        `SELECT replace(id::text, '-', '') AS id, xmax::text AS holder FROM ${wanted}
         AND id NOT IN (SELECT id FROM ${wanted} FOR NO KEY UPDATE SKIP LOCKED)`,
        'ROLLBACK',
      )
      .catch(passLockTimeout);
    if (results !== LOCK_TIMEOUT)
      return new Map(results.at(-2)!.rows.map(({ id, holder }) => [String(id), String(holder)]));
    await session.run('ROLLBACK');
    return new Map();
  }

  private async commit(session: Session, { rows, commitByMs }: Changes, recallable: boolean): Tried<void> {
    if (rows.length === 0) return void (await session.run('ROLLBACK'));
    const values = rows.map(({ id, state, blockedUntil, expiresAt }) => ({
      id,
      state,
      blockedUntil,
      expiresAt,
    }));
    // The server itself checks the deadline, because these statements may reach it long after they were sent.
    const update = `UPDATE ${this.table} AS stored
       SET state = changed.state, blocked_until = "blockedUntil", expires_at = "expiresAt"
       FROM json_to_recordset(${jsonLiteral(values)})
         AS changed (id uuid, state text, "blockedUntil" bigint, "expiresAt" bigint)
       WHERE stored.id = changed.id AND stored.id = ANY (${arrayOf(rows.map(({ id }) => id))}) AND (SELECT ${NOW}) <= ${commitByMs}`;
    if (!recallable) return (await session.run(update, 'COMMIT'))[0]!.rowCount === 0 ? TRY_AGAIN : undefined;
    try {
      // If it comes too late it must fail, because `committed` takes a commit for proof that the rows were written.
      await session.run(`WITH written AS (${update} RETURNING 1) SELECT 1 / count(*) FROM written`, 'COMMIT');
      return undefined;
    } catch (error) {
      if (codeOf(error) !== DIVISION_BY_ZERO) throw error;
      await session.run('ROLLBACK');
      return TRY_AGAIN;
    }
  }

  private async createTable(session: Session, attempt: Attempt): Promise<void> {
    try {
      await session.run(
        ...begin(attempt),
        `CREATE TABLE ${this.table} (
           id uuid PRIMARY KEY,
           format smallint NOT NULL,
           rule text NOT NULL,
           algorithm text NOT NULL,
           key text NOT NULL,
           state text NOT NULL,
           blocked_until bigint NOT NULL,
           expires_at bigint NOT NULL
         ) WITH (fillfactor = 70)`,
        `CREATE INDEX ON ${this.table} (expires_at)`,
        `CREATE INDEX ON ${this.table} (id) WHERE blocked_until > 0`,
        'COMMIT',
      );
    } catch (error) {
      if (!CREATED_MEANWHILE.includes(codeOf(error) ?? '')) throw error;
      // A type of the same name gives the same error.
      const check = ['ROLLBACK', `SELECT to_regclass('${this.table}') AS found`];
      if (!(await session.run(...check)).at(-1)!.rows[0]!.found) throw error;
    }
  }

  private async unlessTableIsMissing(session: Session, statements: string[]): Promise<Result[] | undefined> {
    try {
      return await session.run(...statements);
    } catch (error) {
      if (codeOf(error) !== UNDEFINED_TABLE) throw error;
      return void (await session.run('ROLLBACK'));
    }
  }
}

function passLockTimeout(error: unknown): typeof LOCK_TIMEOUT {
  if (codeOf(error) !== LOCK_TIMEOUT) throw error;
  return LOCK_TIMEOUT;
}

/** An id is hexadecimal digits, so it needs no escaping. */
function arrayOf(ids: readonly string[]): string {
  return `'{${ids.join()}}'::uuid[]`;
}
