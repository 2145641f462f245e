import { platform } from 'rate-limiter-core/platform';
import { type StoreBackend, type StoreRow, TimeoutError } from 'rate-limiter-store';
import {
  adviceOn,
  isConflict,
  isDisconnection,
  isLockTimeout,
  isMissingTable,
  NO_CONNECTION,
} from './errors';
import type { Pool } from './pool';
import { type Session, Sessions } from './session';
import * as sql from './statements';

type Change = Parameters<StoreBackend['transact']>[1];

/** In seconds, the least that the server takes. A write that outwaited its caller would look like an outage. */
const BRIEF_LOCK_WAIT = { innodb_lock_wait_timeout: 1, lock_wait_timeout: 1 };
/** For this long after a lock has timed out, rows are locked before the decision. A call that gives up then has written nothing. */
const LOCK_FIRST_MS = 5000;
/** The server ends the transaction of a process that has frozen or vanished in it. */
const LOCKING = { autocommit: 0, wait_timeout: 1, net_write_timeout: 1, ...BRIEF_LOCK_WAIT };
/** MariaDB turns a list of 1,000 into a join, which need not lock in order. */
const IDS_PER_DELETE = 500;

function rowOf(id: string | undefined, data: string | undefined): StoreRow {
  try {
    return JSON.parse(data!) as StoreRow;
  } catch {
    throw new Error(`The data of the row "${id}" is not JSON. Delete that row.`);
  }
}

/**
 * A transaction is one read and one compare-and-swap, so it holds no lock while a message travels. If it loses a race, it
 * runs once more with the rows locked. Without that queue, a slow process might never get a turn at a busy key.
 */
export class MysqlBackend implements StoreBackend {
  readonly name = 'MySQL';
  private readonly sessions: Sessions;
  private readonly table: string;
  private lockFirstUntilMs = -Infinity;

  constructor(pool: Pool, table: string) {
    this.sessions = new Sessions(pool);
    // The app may have left a tenant's database selected on a connection.
    const { database } = pool.config.connectionConfig;
    this.table = sql.quotedName(...(database && !table.includes('.') ? [database, table] : table.split('.')));
  }

  /** The ids come sorted. Every process locks in that order, so no two can deadlock. */
  transact: StoreBackend['transact'] = (ids, change, { signal, readOnly }) =>
    this.sessions.use(signal, async (session) => {
      try {
        if (readOnly || platform.clock.nowMs() >= this.lockFirstUntilMs) {
          await this.readAndSwap(session, ids, change);
          return 'done';
        }
        // The session learns its settings from a read.
        await this.read(session, ids);
      } catch (error) {
        if (!isConflict(error)) throw error;
        if (isLockTimeout(error)) return this.conflict(error);
      }
      return this.transactLocked(session, ids, change);
    });

  list: StoreBackend['list'] = ({ afterId, blockedOnly, limit, signal }) =>
    this.ifTableExists(signal, [], async (session) => {
      const rows = await session.select(sql.list(this.table, afterId, blockedOnly, limit));
      return rows.map(([id, data]) => rowOf(id, data));
    });

  deleteExpired: NonNullable<StoreBackend['deleteExpired']> = ({ limit, signal, nowMs: injectedMs }) =>
    this.ifTableExists(signal, 0, async (session, serverNowMs) => {
      const nowMs = Math.floor(injectedMs ?? serverNowMs);
      const ids = (await session.select(sql.selectExpired(this.table, nowMs, limit)))
        .map(([id]) => id!)
        .sort();
      let deleted = 0;
      try {
        while (ids.length > 0)
          deleted += await session.writeWith(
            BRIEF_LOCK_WAIT,
            sql.deleteExpired(this.table, ids.splice(0, IDS_PER_DELETE), nowMs),
          );
      } catch (error) {
        if (!isConflict(error)) throw error;
      }
      return deleted;
    });

  adviceOn(cause: Error): string | undefined {
    if (!(cause instanceof TimeoutError)) return adviceOn(cause);
    return this.sessions.connecting ? NO_CONNECTION : undefined;
  }

  private conflict(error: unknown): 'conflict' {
    if (isLockTimeout(error)) this.lockFirstUntilMs = platform.clock.nowMs() + LOCK_FIRST_MS;
    return 'conflict';
  }

  private read(session: Session, ids: readonly string[]): ReturnType<Session['read']> {
    const read = sql.read(this.table, ids);
    return session.read(read).catch(async (error: unknown) => {
      if (!isMissingTable(error)) throw error;
      // Creating it would commit what the app has left unfinished on this connection.
      await session.end('ROLLBACK');
      await session.write(sql.createTable(this.table));
      return session.read(read);
    });
  }

  private async readAndSwap(session: Session, ids: readonly string[], change: Change): Promise<void> {
    const { rows, nowUs } = await this.read(session, ids);
    const changed = change(
      rows.map(([id, , data]) => rowOf(id, data)),
      Math.floor(nowUs / 1000),
    );
    if (changed.length === 0) return;
    const versions = new Map(rows.map(([id, version]) => [id, Number(version)]));
    const byId = new Map(changed.map((row) => [row.id, row]));
    // The rows that stay as they are get checked too, because the decision rests on them.
    const swaps = ids.map((id) => ({ id, expected: versions.get(id) ?? sql.ABSENT, row: byId.get(id) }));
    await session.writeWith(BRIEF_LOCK_WAIT, sql.swap(this.table, swaps, nowUs));
  }

  private async transactLocked(
    session: Session,
    ids: readonly string[],
    change: Change,
  ): Promise<'done' | 'conflict'> {
    try {
      await session.set(LOCKING);
      await session.write(sql.lock(this.table, ids));
      await this.readAndSwap(session, ids, change);
    } catch (error) {
      // No commit was sent. It may be this process that was too slow, on a server that is well.
      if (isDisconnection(error)) return 'conflict';
      if (!isConflict(error)) throw error;
      await session.end('ROLLBACK');
      return this.conflict(error);
    }
    await session.end('COMMIT');
    return 'done';
  }

  private ifTableExists<T>(
    signal: AbortSignal,
    otherwise: T,
    work: (session: Session, nowMs: number) => Promise<T>,
  ): Promise<T> {
    return this.sessions.use(signal, async (session) => {
      const { nowUs } = await session.read(sql.read(this.table, []));
      return work(session, nowUs / 1000).catch((error: unknown) => {
        if (!isMissingTable(error)) throw error;
        return otherwise;
      });
    });
  }
}
