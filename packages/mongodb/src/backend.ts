import { platform } from 'rate-limiter-core/platform';
import { type StoreBackend, type StoreRow, TimeoutError } from 'rate-limiter-store';
import {
  BYTE_ORDER,
  HEADER,
  INDEXES,
  keyOf,
  lockOf,
  type RowDocument,
  rowsOf,
  type Update,
  writeOf,
} from './documents';
import { type Db, findAll, run, type Session } from './driver';
import { NO_PRIMARY } from './errors';
import { MAJORITY, Sessions, SNAPSHOT } from './sessions';

type Transact = Parameters<StoreBackend['transact']>;
type Deletion = Parameters<NonNullable<StoreBackend['deleteExpired']>>[0];
type Reading = { readonly rows: StoreRow[]; readonly nowMs: number };

const FIELDS = { _id: 0, format: 1, id: 1, expiresAt: 1, blockedUntil: 1, data: 1 };
const TIME_IN_HEADER = { $cond: [{ $eq: ['$_id', HEADER._id] }, { $toDouble: '$$NOW' }, '$$REMOVE'] };
/** A command holds at most 16 MB, and a character takes up to three bytes. */
const CHARACTERS_PER_COMMAND = 4_000_000;
const CHARACTERS_PER_UPDATE = 200;

function* inCommands(updates: readonly Update[]): Generator<Update[]> {
  let [part, size]: [Update[], number] = [[], 0];
  for (const update of updates) {
    const length = CHARACTERS_PER_UPDATE + (update.u.data?.length ?? 0);
    if (size + length > CHARACTERS_PER_COMMAND && part.length > 0) {
      yield part;
      [part, size] = [[], 0];
    }
    part.push(update);
    size += length;
  }
  yield part;
}

/** Optimistic: it reads a snapshot, writes and commits, in three round trips. With nothing to write it takes one. */
export class MongoBackend implements StoreBackend {
  readonly name = 'MongoDB';
  private readonly sessions: Sessions;

  constructor(
    private readonly db: Db,
    private readonly collection: string,
  ) {
    this.sessions = new Sessions(db, collection);
  }

  async transact(...[ids, change, { signal, readOnly }]: Transact): Promise<'done' | 'conflict'> {
    let found = true;
    const work = async (session: Session): Promise<boolean> => {
      const reading = await this.read(ids, session, signal, readOnly ? { readConcern: SNAPSHOT } : {});
      found = reading !== undefined;
      const changed = reading === undefined ? [] : change(reading.rows, reading.nowMs);
      if (readOnly || changed.length === 0) return false;
      await this.write(ids, changed, session);
      return true;
    };
    const result = await (readOnly ? this.sessions.use(signal, work) : this.sessions.transact(signal, work));
    if (found) return result === 'conflict' ? result : 'done';
    await this.sessions.use(signal, (session) => this.create(session, signal));
    // After a 'conflict' the store would pause, for as long again as the creation took.
    return this.transact(ids, change, { signal, readOnly });
  }

  async list({
    afterId,
    limit,
    blockedOnly,
    signal,
  }: Parameters<StoreBackend['list']>[0]): Promise<StoreRow[]> {
    const query = {
      find: this.collection,
      filter: { id: { $gt: afterId }, ...(blockedOnly && { blockedUntil: { $gt: 0 } }) },
      sort: { id: 1 },
      limit,
      projection: FIELDS,
      collation: BYTE_ORDER,
    };
    return rowsOf(await this.sessions.use(signal, (session) => findAll(this.db, query, { session, signal })));
  }

  /** A delete outside a transaction would wait for any transaction that has one of its documents. */
  async deleteExpired({ limit, signal, nowMs: injectedMs }: Deletion): Promise<number> {
    let deleted = 0;
    const result = await this.sessions.transact(signal, async (session) => {
      deleted = 0;
      const nowMs = injectedMs ?? (await this.read([], session, signal))?.nowMs;
      if (nowMs === undefined) return false;
      const filter = { expiresAt: { $lte: nowMs }, format: HEADER.format };
      const query = { find: this.collection, filter, sort: { expiresAt: 1 }, limit, projection: { _id: 1 } };
      const expired = await findAll<{ _id: unknown }>(this.db, query, { session, signal });
      if (expired.length === 0) return false;
      const deletes = [{ q: { _id: { $in: expired.map(({ _id }) => _id) } }, limit: 0 }];
      await run(this.db, { delete: this.collection, deletes }, { session });
      deleted = expired.length;
      return true;
    });
    return result === 'done' ? deleted : 0;
  }

  adviceOn(cause: Error): string | undefined {
    const isUnreached = cause instanceof TimeoutError || cause.name === 'MongoServerSelectionError';
    return isUnreached && !this.sessions.hasAnswered ? NO_PRIMARY : undefined;
  }

  /** Answers nothing if the collection has yet to be created. */
  private async read(
    ids: readonly string[],
    session: Session,
    signal: AbortSignal,
    options: object = {},
  ): Promise<Reading | undefined> {
    const query = {
      find: this.collection,
      filter: { _id: { $in: [HEADER._id, ...ids.map(keyOf)] } },
      limit: ids.length + 1,
      projection: { ...FIELDS, nowMs: TIME_IN_HEADER },
      ...options,
    };
    const documents = await findAll<RowDocument & { nowMs?: number }>(this.db, query, { session, signal });
    const nowMs = documents.find((document) => document.nowMs !== undefined)?.nowMs;
    return nowMs === undefined ? undefined : { rows: rowsOf(documents), nowMs };
  }

  /**
   * MongoDB sees a conflict only between two writes, so the rows that were only read are written too. The signal is not
   * passed on: a write that was cut off could arrive after the abort, and keep its locks.
   */
  private async write(ids: readonly string[], changed: readonly StoreRow[], session: Session): Promise<void> {
    const stamp = platform.randomText(9, 'base64url');
    const rows = new Map(changed.map((row) => [row.id, row]));
    // In one order, so that of two transactions only one loses.
    const all = [...ids]
      .sort()
      .map((id) => (rows.has(id) ? writeOf(rows.get(id)!, stamp) : lockOf(id, stamp)));
    for (const updates of inCommands(all))
      await run(this.db, { update: this.collection, updates }, { session });
  }

  /** Both commands may be repeated, and run by several processes at once. */
  private async create(session: Session, signal: AbortSignal): Promise<void> {
    const { _id, ...fields } = HEADER;
    const updates = [{ q: { _id }, u: { $setOnInsert: fields }, upsert: true }];
    for (const command of [
      { createIndexes: this.collection, indexes: INDEXES },
      { update: this.collection, updates },
    ])
      await run(this.db, { ...command, writeConcern: MAJORITY }, { session, signal });
  }
}
