// What the store uses of the "mongodb" package, which it does not import.

export interface Session {
  startTransaction(options: object): void;
  advanceOperationTime(time: object): void;
  inTransaction(): boolean;
  abortTransaction(): Promise<unknown>;
  commitTransaction(): Promise<unknown>;
  endSession(): Promise<void>;
}

export interface Db {
  readonly databaseName: string;
  readonly client: {
    startSession(options: object): Session;
    db(name: string): Db;
    connect(): Promise<unknown>;
  };
  /** Unlike a collection's methods, it takes no read concern, write concern or BSON option from the client. */
  command(command: object, options: object): Promise<unknown>;
}

interface Failure {
  readonly code: number;
  readonly errmsg: string;
  readonly keyPattern?: object;
}

interface Reply {
  /** A standalone server gives none. */
  readonly operationTime?: object;
  readonly cursor?: { readonly id: unknown; readonly firstBatch?: unknown[]; readonly nextBatch?: unknown[] };
  readonly writeErrors?: readonly Failure[];
}

export interface CallOptions {
  readonly session?: Session | undefined;
  readonly signal?: AbortSignal | undefined;
}

export async function run(db: Db, command: object, options: CallOptions): Promise<Reply> {
  // A cursor's id must go back as the 64-bit integer that it came as.
  const reply = (await db.command(command, {
    ...options,
    readPreference: 'primary',
    promoteLongs: false,
  })) as Reply;
  const [failure] = reply.writeErrors ?? [];
  if (failure !== undefined)
    throw Object.assign(new Error(failure.errmsg), { code: failure.code, keyPattern: failure.keyPattern });
  return reply;
}

/**
 * A client whose first connection failed answers "Topology is closed" until it is told to connect again. One that the app
 * closes answers so only to the calls in flight, and stays closed.
 */
export async function ping(db: Db, signal: AbortSignal): Promise<Reply> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await run(db, { ping: 1 }, { signal });
    } catch (error) {
      if ((error as Error).name !== 'MongoTopologyClosedError' || attempt > 2) throw error;
      if (attempt === 2) await db.client.connect();
    }
  }
}

/** All the results of a query. A reply holds at most 16 MB, and only the same session can ask for more. */
export async function findAll<T>(
  db: Db,
  query: { readonly find: string; readonly limit: number; readonly [option: string]: unknown },
  options: CallOptions & { readonly session: Session },
): Promise<T[]> {
  let { cursor } = await run(db, { ...query, batchSize: query.limit + 1 }, options);
  let found = cursor!.firstBatch!;
  while (String(cursor!.id) !== '0') {
    ({ cursor } = await run(db, { getMore: cursor!.id, collection: query.find }, options));
    found = found.concat(cursor!.nextBatch);
  }
  return found as T[];
}
