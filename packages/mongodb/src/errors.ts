type DriverError = { code?: unknown; errorLabels?: readonly string[] } | undefined;

const DUPLICATE_KEY = 11000;
/** LockTimeout, WriteConflict, SnapshotUnavailable and NoSuchTransaction. */
const CONFLICTS: readonly unknown[] = [24, 112, 246, 251];
const UNAUTHORIZED = 13;

export const STANDALONE =
  'This is a standalone server, which has no transactions. Make it a replica set of one: ' +
  'restart mongod with --replSet rs0, then run rs.initiate() once in mongosh.';

const codeOf = (error: unknown): unknown => (error as DriverError)?.code;
const hasLabel = (error: unknown, label: string): boolean =>
  (error as DriverError)?.errorLabels?.includes(label) === true;

function isUnknownCommit(error: unknown): boolean {
  return hasLabel(error, 'UnknownTransactionCommitResult');
}

/** The transaction wrote nothing, and another may succeed. A server that is down counts too. */
export function isTransient(error: unknown): boolean {
  return hasLabel(error, 'TransientTransactionError') && !isUnknownCommit(error);
}

/** The transaction wrote nothing, because of another on a healthy server. */
export function isConflict(error: unknown): boolean {
  return codeOf(error) === DUPLICATE_KEY || (isTransient(error) && CONFLICTS.includes(codeOf(error)));
}

export function explained(error: unknown): unknown {
  // The server's own message quotes the command, with its keys.
  return codeOf(error) === UNAUTHORIZED
    ? new Error('The user is not authorized. Sign in as one with the readWrite role on this database.')
    : error;
}
