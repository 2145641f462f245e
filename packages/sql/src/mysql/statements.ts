// Text travels as hexadecimal bytes, so no character set, SQL mode or placeholder syntax has a say in it.
import type { StoreRow } from 'rate-limiter-store';

const LONGEST_ID_BYTES = 255;
const NOW_US = "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(6))";

/** The version of a row that does not exist. A placeholder has it too, and no data, so it reads as no row. */
export const ABSENT = 0;

/** The session variables that the store may change while it has a connection. */
export const SETTINGS = [
  'autocommit',
  'wait_timeout',
  'net_write_timeout',
  'innodb_lock_wait_timeout',
  'lock_wait_timeout',
] as const;
export type Settings = Record<(typeof SETTINGS)[number], number>;

/** What a transaction read of one id, and the row that it puts there, if any. */
export interface Swap {
  readonly id: string;
  readonly expected: number;
  readonly row: StoreRow | undefined;
}

export function quotedName(...parts: string[]): string {
  return parts.map((part) => `\`${part.replaceAll('`', '``')}\``).join('.');
}

function hexOf(text: string): string {
  return `X'${Buffer.from(text).toString('hex')}'`;
}

function idOf(id: string): string {
  // Outside strict mode the server would cut it short, and so merge two rows.
  if (Buffer.byteLength(id) > LONGEST_ID_BYTES)
    throw new Error(`An id is over ${LONGEST_ID_BYTES} bytes long.`);
  return hexOf(id);
}

function placeholder(id: string, expected: number | 'NULL'): string {
  return `(${id},${ABSENT},${expected},0,0,NULL)`;
}

function insertInto(table: string, tuples: readonly string[]): string {
  return `INSERT INTO ${table} (id, version, expected_version, blocked_until, expires_at, data) VALUES ${tuples.join()}`;
}

export function createTable(table: string): string {
  return `CREATE TABLE IF NOT EXISTS ${table} (
    id VARBINARY(${LONGEST_ID_BYTES}) NOT NULL PRIMARY KEY,
    version BIGINT NOT NULL,
    expected_version BIGINT,
    blocked_until BIGINT NOT NULL,
    expires_at BIGINT NOT NULL,
    data LONGBLOB,
    INDEX (expires_at),
    INDEX (blocked_until)
  ) ENGINE = InnoDB`;
}

function assignments(settings: Partial<Settings>, scope: string): string {
  return Object.entries(settings)
    .map(([name, value]) => `${scope}${name} = ${value}`)
    .join();
}

export function set(settings: Partial<Settings>): string {
  return `SET ${assignments(settings, 'SESSION ')}`;
}

/** Only MariaDB has this. */
export function setFor(settings: Partial<Settings>, statement: string): string {
  return `SET STATEMENT ${assignments(settings, '')} FOR ${statement}`;
}

/**
 * Gives the id, version and data of each row. One more row, with no id, has the time in microseconds, and the settings
 * followed by the server's version. The limit overrules a session's `sql_select_limit`.
 */
export function read(table: string, ids: readonly string[]): string {
  const settings = SETTINGS.map((name) => `@@SESSION.${name} + 0`).join();
  const rows = `UNION ALL SELECT id, version, data FROM ${table} WHERE id IN (${ids.map(idOf).join()}) AND data IS NOT NULL`;
  return `SELECT NULL, ${NOW_US}, CAST(CONCAT_WS(' ', ${settings}, @@version) AS BINARY) ${ids.length > 0 ? rows : ''} LIMIT ${ids.length + 1}`;
}

/** Locks the rows in the order given. `SELECT … FOR UPDATE` would lock a gap for a row that does not exist, or nothing. */
export function lock(table: string, ids: readonly string[]): string {
  const tuples = ids.map((id) => placeholder(idOf(id), 'NULL'));
  return `${insertInto(table, tuples)} ON DUPLICATE KEY UPDATE version = version`;
}

/**
 * Compare-and-swap on many rows. If a version is not the expected one, a sum overflows, which undoes the whole statement
 * in every SQL mode. `expected_version` is a column only because VALUES() can carry nothing else to that check.
 */
export function swap(table: string, swaps: readonly Swap[], nowUs: number): string {
  const tuples: string[] = [];
  for (const { id: text, expected, row } of swaps) {
    const id = idOf(text);
    // If the row has been deleted since it was read, the check meets this in its place.
    if (expected !== ABSENT) tuples.push(placeholder(id, 'NULL'));
    // Going by the clock, a row that is deleted and made again does not repeat a version.
    const version = Math.max(expected + 1, nowUs);
    tuples.push(
      row === undefined
        ? placeholder(id, expected)
        : `(${id},${version},${expected},${Math.ceil(row.blockedUntil)},${Math.ceil(row.expiresAt)},${hexOf(JSON.stringify(row))})`,
    );
  }
  const updated = (column: string): string => `IF(VALUES(data) IS NULL, ${column}, VALUES(${column}))`;
  return `${insertInto(table, tuples)} ON DUPLICATE KEY UPDATE
    version = IF(version <> VALUES(expected_version), ~0 + (version + 1), ${updated('version')}),
    ${['blocked_until', 'expires_at', 'data'].map((column) => `${column} = ${updated(column)}`).join()}`;
}

export function list(table: string, afterId: string, blockedOnly: boolean, limit: number): string {
  const after = afterId === '' ? '' : `AND id > ${idOf(afterId)}`;
  const blocked = blockedOnly ? 'AND blocked_until > 0' : '';
  return `SELECT id, data FROM ${table} WHERE data IS NOT NULL ${after} ${blocked} ORDER BY id LIMIT ${limit}`;
}

export function selectExpired(table: string, nowMs: number, limit: number): string {
  return `SELECT id FROM ${table} WHERE expires_at <= ${nowMs} ORDER BY expires_at LIMIT ${limit}`;
}

/** Through the index of `expires_at`, it would take its locks in another order than `swap`, and deadlock with it. */
export function deleteExpired(table: string, ids: readonly string[], nowMs: number): string {
  return `DELETE ${table} FROM ${table} FORCE INDEX (PRIMARY) WHERE id IN (${ids.map(idOf).join()}) AND expires_at <= ${nowMs}`;
}
