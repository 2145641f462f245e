import {
  type DeleteOptions,
  type ListOptions,
  type LockWait,
  type Row,
  ROW_FORMAT,
  type RowName,
} from 'rate-limiter-store';
import type { Table } from './table';
import { jsonLiteral, textLiteral, toStored } from './text';

const NOW = 'floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint';
/** When the server got the message, with the fraction of a millisecond. */
export const ARRIVAL = 'extract(epoch FROM statement_timestamp()) * 1000';
export const LATE = 'rate limiter: a write came after its timeout and was rolled back';
const ID = "replace(id::text, '-', '')";
const NAMES = 'rule, algorithm, key';
/** How long a wait for a lock may keep a connection that others need. */
const TURN_MS = 100;

/** A subquery is worked out once for its statement, so every row is compared with the same time. */
function timeOf(atMs: number | undefined): string {
  return atMs === undefined ? `(SELECT ${NOW})` : `${atMs}`;
}

/** An id is hexadecimal digits, so it needs no escaping. */
function anyOf(rows: readonly { id: string }[]): string {
  return `ANY ('{${rows.map(({ id }) => id).join()}}'::uuid[])`;
}

/**
 * A server that cannot finish sending its reply to a frozen process is not idle, and no timeout of SQL interrupts it.
 * This one is the longer, so that a process that is only idle gets the error that lets it try again. On other systems
 * than Linux, the server would log each use of it.
 */
export function limitSending({ onLinux }: Table, longestIdleMs: number): string[] {
  return onLinux ? [`SET LOCAL tcp_user_timeout = ${2 * longestIdleMs}`] : [];
}

/**
 * Waits in the rows' lock queues. It keeps its place for the whole wait if the server's process is `ownProcessId`. If
 * not, a pooler may need the connection for others, so it takes a short turn.
 */
export function queueFor(table: Table, { ids, mostMs }: LockWait, ownProcessId: number): string[] {
  const lock = (id: string): string => `PERFORM FROM ${table.name} WHERE id = '${id}' FOR NO KEY UPDATE;`;
  // Holding one row while another is stuck would block the first for everybody. So see first that the others move.
  const touch = (id: string): string =>
    `BEGIN ${lock(id)} RAISE no_data_found; EXCEPTION WHEN no_data_found THEN END;`;
  const waitMs = Math.ceil(mostMs);
  return [
    `SELECT set_config('lock_timeout',
       CASE pg_backend_pid() WHEN ${ownProcessId} THEN '${waitMs}' ELSE '${Math.min(waitMs, TURN_MS)}' END, true)`,
    // A timeout that is caught does not put the statements, with their keys, in the server's log.
    `DO ${textLiteral(`BEGIN ${[...ids.slice(1).map(touch), ...ids.map(lock)].join(' ')}
       EXCEPTION WHEN lock_not_available THEN END`)}`,
  ];
}

function wanted(names: readonly RowName[], unicode: boolean): string {
  const stored = names.map(({ id, rule, algorithm, key }) => ({
    id,
    rule: toStored(rule, unicode),
    algorithm,
    key: toStored(key, unicode),
  }));
  return `json_to_recordset(${jsonLiteral(stored)}) AS wanted (id uuid, rule text, algorithm text, key text)`;
}

function insertEmpty({ name, unicode }: Table, names: readonly RowName[]): string {
  return `INSERT INTO ${name} AS stored (id, format, rule, algorithm, key, state, blocked_until, expires_at)
    SELECT id, ${ROW_FORMAT}, rule, algorithm, key, '{}', 0, 0
    FROM ${wanted(names, unicode)}`;
}

/**
 * A new key gets an empty row to lock. A conflict waits for the row's writer, so rows that exist are left out.
 * OFFSET keeps the planner from reading the whole table to find them.
 */
export function insertMissing(table: Table, names: readonly RowName[]): string {
  return `${insertEmpty(table, names)}
    WHERE NOT EXISTS (SELECT FROM ${table.name} AS known WHERE known.id = wanted.id OFFSET 0)
    ORDER BY id ON CONFLICT (id) DO NOTHING`;
}

/** Fails if row-level security keeps us from one of the rows, where a SELECT would only leave it out. */
export function checkAccess(table: Table, names: readonly RowName[]): string {
  return `${insertEmpty(table, names)} ORDER BY id ON CONFLICT (id) DO UPDATE SET format = stored.format`;
}

export function selectRows(table: Table, names: readonly RowName[], locks: boolean, whole: boolean): string {
  return `SELECT ${ID}, format, state, blocked_until, expires_at${whole ? `, ${NAMES}` : ''}
    FROM ${table.name} WHERE id = ${anyOf(names)}${locks ? ' FOR NO KEY UPDATE SKIP LOCKED' : ''}`;
}

/** The time, that of arrival, whether row-level security applies, and perhaps the transaction's id. */
export function selectContext(table: Table, withId: boolean): string {
  return `SELECT ${NOW}, ${ARRIVAL}, row_security_active(${textLiteral(table.name)})${withId ? ', txid_current()' : ''}`;
}

/**
 * Whether a crash has lost the transaction that had this id at `startMs`, so that another may have got it. Recovery ends
 * with a checkpoint, and a checkpoint since then would otherwise know the id. Its own time is in whole seconds.
 */
export function selectReused(id: bigint, startMs: bigint): string {
  return `SELECT greatest(checkpoint_time, pg_postmaster_start_time()) > to_timestamp(${startMs + 1n} / 1000.0)
    AND (split_part(next_xid, ':', 1)::bigint << 32) + split_part(next_xid, ':', 2)::bigint <= ${id}
    FROM pg_control_checkpoint()`;
}

/**
 * The server itself checks the deadline, because the statement may reach it long after it was sent. Plain SQL can fail
 * on purpose only by a bad cast, whose text explains it in the server's log.
 */
export function update(
  { name, unicode }: Table,
  rows: readonly Row[],
  commitByMs: number,
  failIfLate: boolean,
): string {
  const late = failIfLate ? LATE : 'false';
  const inTime = `(SELECT (CASE WHEN ${NOW} <= ${commitByMs} THEN 'true' ELSE '${late}' END)::boolean)`;
  const values = rows.map(({ id, state, blockedUntil, expiresAt }) => ({
    id,
    state: toStored(state, unicode),
    blockedUntil,
    expiresAt,
  }));
  return `UPDATE ${name} AS stored
    SET state = changed.state, blocked_until = "blockedUntil", expires_at = "expiresAt"
    FROM json_to_recordset(${jsonLiteral(values)})
      AS changed (id uuid, state text, "blockedUntil" bigint, "expiresAt" bigint)
    WHERE stored.id = changed.id AND stored.id = ${anyOf(rows)} AND ${inTime}`;
}

/** For rows that were inserted before their names were known. */
export function updateNames({ name, unicode }: Table, rows: readonly RowName[]): string {
  return `UPDATE ${name} AS stored SET (${NAMES}) = (wanted.rule, wanted.algorithm, wanted.key)
    FROM ${wanted(rows, unicode)} WHERE stored.id = wanted.id`;
}

/** The store itself has no use for the states, and those of documents are large. */
export function list(table: Table, { afterId, blockedOnly, limit, nowMs, extras }: ListOptions): string {
  // The comparison with 0 lets the planner use the index of blocked rows.
  const live = blockedOnly ? 'blocked_until > 0 AND blocked_until' : 'expires_at';
  const after = afterId === '' ? 'true' : `stored.id > ${textLiteral(afterId)}`;
  return `SELECT ${ID}, format, ${extras ? "''" : 'state'}, blocked_until, expires_at, ${NAMES}
    FROM ${table.name} AS stored WHERE ${after} AND ${live} > ${timeOf(nowMs)} ORDER BY stored.id LIMIT ${limit}`;
}

/** It waits for no row, so it cannot take part in a deadlock. */
export function deleteExpired({ name }: Table, { limit, nowMs }: DeleteOptions): string {
  return `DELETE FROM ${name} WHERE id = ANY (ARRAY(
    SELECT id FROM ${name} WHERE expires_at <= ${timeOf(nowMs)} ORDER BY expires_at LIMIT ${limit} FOR UPDATE SKIP LOCKED))`;
}
