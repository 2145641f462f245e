// A transaction takes two round trips, which a lone call has nobody to share with. So a call on one row is decided on a
// guess of that row and of the time, and written in one round trip, in which the server checks both.
import { RecentMap } from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { type Row, ROW_FORMAT, type RowValues } from 'rate-limiter-store';
import { numberOf } from '../columns';
import type { Session } from './session';
import { ARRIVAL, LATE } from './statements';
import type { Table } from './table';
import { storedLiteral } from './text';

const MOST_ROWS = 20_000;
const LONGEST_STATE = 1500;
/** After a wrong guess, this many transactions in a row must show that a guess would have been right. */
const DOUBT = 4;
/** How far the server's clock may be past the guess. */
export const LEEWAY_MS = 10;
/** How fast two clocks may drift apart. */
const DRIFT = 1e-4;
const LAST_DATE_MS = Date.UTC(9999, 0);

export interface Guess {
  /** Nothing for a key that should have no row yet. */
  readonly row: RowValues | undefined;
  readonly nowMs: number;
}

/** An empty row, as is inserted to be locked, is the same as none. */
export function isSame(a: RowValues | undefined, b: RowValues | undefined): boolean {
  return (
    (a?.state ?? '{}') === (b?.state ?? '{}') &&
    (a?.blockedUntil ?? 0) === (b?.blockedUntil ?? 0) &&
    (a?.expiresAt ?? 0) === (b?.expiresAt ?? 0)
  );
}

export class LoneWrites {
  /** The row is left out if it is too large to keep. */
  private readonly seen = new RecentMap<string, { row: RowValues | undefined; doubt: number }>(MOST_ROWS);
  /** Of the guess that a key which we do not know has no row. */
  private newKeyDoubt = 0;
  /**
   * The most that the server's clock can be ahead of ours. So a guess is no earlier than its call, and the server sees
   * that it is not in the future. It is a time that a transaction could have read, and gains a client nothing.
   */
  private aheadMs = Infinity;
  private timedAtMs = 0;

  guess(id: string): Guess | undefined {
    const nowMs = Math.floor(platform.clock.nowMs() + this.aheadMs);
    if (nowMs === Infinity) return undefined;
    const seen = this.seen.get(id);
    if (seen === undefined) return this.newKeyDoubt > 0 ? undefined : { row: undefined, nowMs };
    // A row that has expired may or may not have been deleted.
    return seen.doubt === 0 && (seen.row?.expiresAt ?? 0) > nowMs ? { row: seen.row, nowMs } : undefined;
  }

  /** Answers the server's time, and whether the row was written. Fails by a bad cast if it ends after `commitByMs`. */
  async write(
    session: Session,
    table: Table,
    guess: Guess,
    row: Row,
    commitByMs: number,
  ): Promise<{ written: boolean; nowMs: number }> {
    const statement = writeIfRight(table, guess, row, commitByMs);
    const sentMs = platform.clock.nowMs();
    const [, time, write] = await session.run(
      'BEGIN ISOLATION LEVEL READ COMMITTED',
      `SELECT ${ARRIVAL}, set_config('lock_timeout', '${session.briefLockWaitMs}', true)`,
      statement,
      'COMMIT',
    );
    const arrivalMs = numberOf(time!.rows[0]![0]);
    this.noteTime(arrivalMs, sentMs);
    const written = write!.rowCount === 1;
    if (written) this.keep(row, 0);
    return { written, nowMs: Math.floor(arrivalMs) };
  }

  noteTime(arrivalMs: number, sentMs: number): void {
    const aheadMs = arrivalMs - sentMs;
    const allowedMs = this.aheadMs + Math.abs(sentMs - this.timedAtMs) * DRIFT;
    const hasStepped = arrivalMs - platform.clock.nowMs() > allowedMs;
    // The quickest trip is the best measure.
    this.aheadMs = hasStepped ? aheadMs : Math.min(aheadMs, allowedMs);
    this.timedAtMs = sentMs;
  }

  /** The guess was wrong, or gave nothing to write and so could not be checked. */
  noteMiss(id: string): void {
    const seen = this.seen.get(id);
    if (seen === undefined) this.newKeyDoubt = DOUBT;
    else seen.doubt = DOUBT;
  }

  /** Learns from a transaction, at no cost, whether a guess would have been right. */
  noteTransaction(read: readonly RowValues[], written: readonly RowValues[], nowMs: number): void {
    for (const row of read) {
      const seen = this.seen.get(row.id);
      const wasSwept = (seen?.row?.expiresAt ?? 0) <= nowMs && isSame(row, undefined);
      const wasRight = wasSwept || isSame(row, seen?.row);
      if (seen === undefined) this.newKeyDoubt = wasRight ? Math.max(0, this.newKeyDoubt - 1) : DOUBT;
      this.keep(row, wasRight ? Math.max(0, (seen?.doubt ?? 0) - 1) : DOUBT);
    }
    for (const row of written) this.keep(row, this.seen.get(row.id)?.doubt ?? 0);
  }

  /** Without its names, since a key may be long. */
  private keep({ id, format, state, blockedUntil, expiresAt }: RowValues, doubt: number): void {
    const fits = format === ROW_FORMAT && state.length <= LONGEST_STATE;
    const row = fits ? { id, format, state, blockedUntil, expiresAt } : undefined;
    this.seen.set(id, { row, doubt });
  }
}

function timeLiteral(ms: number): string {
  return `'${new Date(Math.min(ms, LAST_DATE_MS)).toISOString()}'`;
}

/**
 * It passes over a row that is locked. Only a row that is being inserted is waited for, and briefly. Adding 0 keeps the
 * planner to the primary key.
 */
function writeIfRight(table: Table, { row: old, nowMs }: Guess, row: Row, commitByMs: number): string {
  const { name, unicode } = table;
  const text = (value: string): string => storedLiteral(value, unicode);
  const latestMs = Math.min(nowMs + LEEWAY_MS, commitByMs);
  const onTime = `clock_timestamp() BETWEEN ${timeLiteral(nowMs)} AND ${timeLiteral(latestMs)}`;
  const checkDeadline = `RETURNING (CASE WHEN clock_timestamp() <= ${timeLiteral(commitByMs)} THEN 'true' ELSE '${LATE}' END)::boolean`;
  const values = `${text(row.state)}, ${row.blockedUntil}, ${row.expiresAt}`;
  if (old === undefined)
    return `INSERT INTO ${name} (id, format, rule, algorithm, key, state, blocked_until, expires_at)
      SELECT '${row.id}', ${ROW_FORMAT}, ${text(row.rule)}, ${text(row.algorithm)}, ${text(row.key)}, ${values}
      WHERE ${onTime} AND NOT EXISTS (SELECT FROM ${name} WHERE id = '${row.id}')
      ON CONFLICT (id) DO NOTHING ${checkDeadline}`;
  return `UPDATE ${name} SET (state, blocked_until, expires_at) = (${values})
    WHERE ${onTime} AND id = (
      SELECT id FROM ${name} WHERE id = '${row.id}' AND format = ${ROW_FORMAT} AND state = ${text(old.state)}
        AND blocked_until + 0 = ${old.blockedUntil} AND expires_at + 0 = ${old.expiresAt} FOR NO KEY UPDATE SKIP LOCKED)
    ${checkDeadline}`;
}
