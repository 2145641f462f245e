type DriverError = { code?: unknown; keyPattern?: object; errorLabels?: readonly string[] } | undefined;

const DUPLICATE_KEY = 11000;
/** LockTimeout, WriteConflict, SnapshotUnavailable and NoSuchTransaction. */
const CONFLICTS: readonly unknown[] = [24, 112, 246, 251];
const UNAUTHORIZED = 13;

export const STANDALONE =
  'This server is standalone or not yet initiated, so it has no transactions. Make it a replica set of one: ' +
  'start mongod with --replSet rs0, then run rs.initiate() once in mongosh.';

export const NO_PRIMARY =
  'No primary has answered yet. If the server is up, check that rs.initiate() was run, and that any replicaSet in the URL names that set.';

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

/** Two transactions can race to insert one `_id`. The store makes no other unique index. */
function breaksForeignIndex(error: unknown): boolean {
  const { code, keyPattern } = (error as DriverError) ?? {};
  return code === DUPLICATE_KEY && Object.keys(keyPattern ?? {}).some((field) => field !== '_id');
}

/** The transaction wrote nothing, because of another on a healthy server. */
export function isConflict(error: unknown): boolean {
  return codeOf(error) === DUPLICATE_KEY || (isTransient(error) && CONFLICTS.includes(codeOf(error)));
}

export function explained(error: unknown): unknown {
  // The server's own message quotes the command, with its keys.
  if (codeOf(error) === UNAUTHORIZED)
    return new Error('The user is not authorized. Sign in as one with the readWrite role on this database.');
  if (breaksForeignIndex(error))
    return new Error(
      'The collection has a unique index of something else. Choose another with "collection".',
    );
  return error;
}
