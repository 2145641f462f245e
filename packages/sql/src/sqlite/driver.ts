import { setTimeout as sleep } from 'node:timers/promises';
import { TimeoutError } from 'rate-limiter-core/internal';
import {
  type Deletion,
  type Driver,
  type ListedRow,
  type Listing,
  type RowValues,
  type Transaction,
  type Tried,
  TRY_AGAIN,
} from '../driver';
import { quoted } from '../table-name';

type Values = Record<string, unknown>;

interface Statement {
  run(...parameters: unknown[]): unknown;
  all(...parameters: unknown[]): Values[];
}

export interface Database {
  exec(sql: string): unknown;
  prepare(sql: string): Statement;
}

type Statements = Record<
  'read' | 'write' | 'list' | 'listBlocked' | 'deleteExpired' | 'nextExpiry',
  Statement
>;

/** SQLite waits for a lock by blocking the event loop. So it waits only this long, and the store tries again later. */
const BUSY_TIMEOUT_MS = 1;
const RETRY_MS = 1;

// The two libraries give their errors different codes, but both use SQLite's own messages.
const LOCKED = /database is locked/;
const ADVICE: [RegExp, string][] = [
  [/disk is full/, 'Free some space on the disk that holds the file.'],
  [/malformed|not a database/, 'The file is damaged. Stop the processes and restore or delete it.'],
  [/readonly|unable to open/, 'The process must be able to write to the file and to its directory.'],
  [/no such column|has no column/, 'A table of that name holds something else. Choose another with "table".'],
  [
    /within a transaction/,
    'The app has a transaction open on this connection. Give the store a connection of its own.',
  ],
];

export class SqliteDriver implements Driver {
  readonly name = 'SQLite';
  /** A transaction blocks the event loop, so it is kept to a few milliseconds. */
  readonly mostCharges = 250;
  private statements: Statements | undefined;

  constructor(
    private readonly database: Database,
    private readonly table: string,
  ) {}

  transact({ names, writes, decide }: Transaction): Tried<void> {
    return this.inTransaction(writes, ({ read, write }) => {
      // A connection may give integers as BigInts.
      const stored = names
        .flatMap(({ id }) => read.all(id))
        .map(({ id, format, state, blocked_until, expires_at }): RowValues => ({
          id: String(id),
          format: Number(format),
          state: String(state),
          blockedUntil: Number(blocked_until),
          expiresAt: Number(expires_at),
        }));
      // No timer can fire before the commit, so no call can be given up on in between.
      for (const row of decide(stored, Date.now()).rows)
        write.run(
          row.id,
          row.format,
          row.rule,
          row.algorithm,
          row.key,
          row.state,
          row.blockedUntil,
          row.expiresAt,
        );
    });
  }

  list({ afterId, onlyBlocked, most, atMs = Date.now() }: Listing): Tried<ListedRow[]> {
    return this.inTransaction(false, ({ list, listBlocked }) =>
      (onlyBlocked ? listBlocked : list)
        .all(afterId, atMs, most)
        .map(
          ({ blocked_until, ...name }) => ({ ...name, blockedMs: Number(blocked_until) - atMs }) as ListedRow,
        ),
    );
  }

  deleteExpired({ most, atMs = Date.now() }: Deletion): Tried<number> {
    return this.inTransaction(true, ({ deleteExpired, nextExpiry }) => {
      deleteExpired.run(atMs, most);
      return Number(nextExpiry.all()[0]!.next ?? Infinity) - atMs;
    });
  }

  adviceOn(cause: Error): string | undefined {
    if (cause instanceof TimeoutError) return 'The database is locked by another connection.';
    return ADVICE.find(([pattern]) => pattern.test(cause.message))?.[1];
  }

  private async inTransaction<T>(writes: boolean, work: (statements: Statements) => T): Tried<T> {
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
      if (LOCKED.test((error as Error).message)) return sleep(RETRY_MS, TRY_AGAIN);
      // The table may have been dropped, so the next attempt sets everything up again.
      this.statements = undefined;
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
    const { database } = this;
    const table = quoted(this.table);
    database.exec(`
      PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS};
      PRAGMA journal_mode = WAL;
      CREATE TABLE IF NOT EXISTS ${table} (
        id TEXT PRIMARY KEY,
        format INTEGER NOT NULL,
        rule TEXT NOT NULL,
        algorithm TEXT NOT NULL,
        key TEXT NOT NULL,
        state TEXT NOT NULL,
        blocked_until INTEGER NOT NULL,
        expires_at INTEGER NOT NULL
      ) WITHOUT ROWID;
      CREATE INDEX IF NOT EXISTS ${quoted(`${this.table}_expiry`)} ON ${table} (expires_at);
      CREATE INDEX IF NOT EXISTS ${quoted(`${this.table}_blocked`)} ON ${table} (id) WHERE blocked_until > 0`);
    const listing = (live: string): Statement =>
      database.prepare(
        `SELECT id, rule, algorithm, key, blocked_until FROM ${table} WHERE id > ? AND ${live} > ? ORDER BY id LIMIT ?`,
      );
    return {
      read: database.prepare(
        `SELECT id, format, state, blocked_until, expires_at FROM ${table} WHERE id = ?`,
      ),
      write: database.prepare(`
        INSERT INTO ${table} (id, format, rule, algorithm, key, state, blocked_until, expires_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (id) DO UPDATE
        SET state = excluded.state, blocked_until = excluded.blocked_until, expires_at = excluded.expires_at`),
      list: listing('expires_at'),
      // The comparison with 0 lets the planner use the index of blocked rows.
      listBlocked: listing('blocked_until > 0 AND blocked_until'),
      deleteExpired: database.prepare(
        `DELETE FROM ${table} WHERE id IN (SELECT id FROM ${table} WHERE expires_at <= ? LIMIT ?)`,
      ),
      nextExpiry: database.prepare(`SELECT min(expires_at) AS next FROM ${table}`),
    };
  }
}
