const NO_SUCH_TABLE = 1146;
const LOCK_TIMEOUT = 1205;
/** A version was not the expected one, a lock took too long, a deadlock, and MariaDB's check of a snapshot. */
const CONFLICTS = [1690, LOCK_TIMEOUT, 1213, 1020];

export const NO_CONNECTION =
  'The pool gave no connection: all of them are in use, or the server does not answer.';
const READ_ONLY = 'The pool is connected to a read-only server. Point it at the primary.';
const GRANTS =
  'The database user needs SELECT, INSERT, UPDATE and DELETE on the table. If it may not create the table, create it with the SQL in the manual.';
const CONNECTIONS = 'The server has no connection left. Make the pools smaller, or raise max_connections.';

const ADVICE: Record<number, string> = {
  1040: CONNECTIONS,
  1044: GRANTS,
  1046: `Give the pool a "database", or name one in "table", as in 'app.rate_limits'.`,
  1049: 'Create the database, or name another.',
  1054: 'A table of that name holds something else. Choose another with "table".',
  1114: 'Free some space on the server.',
  1142: GRANTS,
  1153: "Raise the server's max_allowed_packet.",
  1290: READ_ONLY,
  1792: READ_ONLY,
  1836: READ_ONLY,
};

function numberOf(error: unknown): number {
  return (error as { errno?: number } | undefined)?.errno ?? 0;
}

export function isMissingTable(error: unknown): boolean {
  return numberOf(error) === NO_SUCH_TABLE;
}

export function isLockTimeout(error: unknown): boolean {
  return numberOf(error) === LOCK_TIMEOUT;
}

/** The server has undone the statement, and another try may succeed. */
export function isConflict(error: unknown): boolean {
  return CONFLICTS.includes(numberOf(error));
}

/** MySQL says so when it closes an idle connection. MariaDB just closes it. */
export function isDisconnection(error: unknown): boolean {
  return (error as { fatal?: boolean } | undefined)?.fatal === true || numberOf(error) === 4031;
}

export function adviceOn(error: unknown): string | undefined {
  return ADVICE[numberOf(error)];
}
