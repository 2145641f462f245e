import {
  DEFAULT_TIMEOUT,
  type Documents,
  type Notify,
  RateLimiterError,
  type StoreRule,
  type Target,
  targetId,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { sleep } from 'rate-limiter-core/platform';
import type { NodeContext } from '../remote/node';
import { RemoteStore, type RemoteStoreSettings } from '../remote/store';
import { isAlgorithm, type Pages, type StoredBlock, type StoredKey } from '../remote/stored-keys';
import { list, type ListedRow, type Reading } from './checked-calls';
import { ChunkedDocuments } from './chunked-documents';
import { RowDocuments, type TransactOnRows } from './documents';
import { ConflictError, type ExtendedBackend } from './extended-backend';
import type { Changes } from './link';
import { RowNode } from './node';
import { PROBE_ID, type Row, type RowName } from './row';
import { Sweeper } from './sweeper';

const HELD_DOCUMENT_RETRY_MS = 2;
const CHARGES_PER_BATCH = 250;
const ROWS_PER_PAGE = 2000;

/** A clock that is behind the database's by no more than this tells the same time. */
const SAME_TIME_MS = 100;

/** `client` is the user's pool or connection, and `namespace` the table on it. */
export interface RowStoreSettings extends Omit<RemoteStoreSettings, 'mostCharges'> {
  /** As `stats().store` gives it. */
  readonly kind: string;
  /** The backend is the user's own. Its `deleteExpired` may ignore `nowMs`, and it may be what damages a row. */
  readonly isUsersOwn?: boolean;
}

/** A store in a table. The core's evaluator decides, inside the backend's transaction. */
export class RowStore extends RemoteStore {
  readonly kind: string;
  readonly documents: Documents;
  private readonly sweeper = new Sweeper(
    (most) => this.deleteExpired(most),
    (error) => this.warnOfSweeping(error),
  );

  constructor(
    readonly backend: ExtendedBackend,
    private readonly settings: RowStoreSettings,
  ) {
    super({ ...settings, mostCharges: CHARGES_PER_BATCH });
    this.kind = settings.kind;
    const documents = new RowDocuments((rows, change) => this.transact(rows, change));
    const { maxRows } = backend;
    this.documents = maxRows === undefined ? documents : new ChunkedDocuments(documents, maxRows);
  }

  /** A request has a row for each rule, another for each estimate that notices leave out, and a marker. */
  acceptTogether(rules: readonly StoreRule[]): void {
    const { name, maxRows = Infinity } = this.backend;
    const needed = rules.length + rules.filter(({ notifyAt }) => notifyAt !== undefined).length + 1;
    if (needed <= maxRows) return;
    const message =
      `One request under these ${rules.length} rules may need ${needed} rows together, and ${name} has a "maxRows" ` +
      `of ${maxRows}. Raise it, or divide the rules among several limiters.`;
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'rules' });
  }

  /** What an extended backend's driver throws is familiar. Any other error has to say where it came from. */
  override unavailable(cause: Error): RateLimiterError {
    const error = super.unavailable(cause);
    const { name, extended } = this.backend;
    if (extended || error.message.includes(name)) return error;
    return new RateLimiterError(error.code, `${name} failed: ${error.message}`, { cause });
  }

  override open(notify: Notify): () => Promise<void> {
    const close = super.open(notify);
    if (this.backend.deleteExpired !== undefined) this.sweeper.start();
    return async () => {
      await close();
      if (this.health.users.size === 0) this.sweeper.stop();
    };
  }

  protected keyOf(target: Target): string {
    return targetId(target);
  }

  protected hashSlotOf(): number {
    return 0;
  }

  protected nodeNameOf(): string {
    return '';
  }

  protected createNode(context: NodeContext): RowNode {
    return new RowNode(this.backend, context, {
      repairs: !this.settings.isUsersOwn,
      onWrite: (rows): void => this.sweeper.noteWrite(rows),
    });
  }

  protected listBlocks(timeout: Timeout): Pages<StoredBlock> {
    return this.pages(timeout, true, this.now());
  }

  protected listKeys(timeout: Timeout, expiredToo: boolean): Pages<StoredKey> {
    return this.pages(timeout, false, expiredToo ? 0 : this.now());
  }

  protected adviceOn(cause: Error): string | undefined {
    try {
      return this.backend.adviceOn?.(cause);
    } catch {
      // The failure itself must still be reported.
      return undefined;
    }
  }

  private get node(): RowNode {
    return this.nodeOf(0) as RowNode;
  }

  /** The counters' rows that have not expired by `atMs`, or by the database's time. */
  private async *pages(timeout: Timeout, blockedOnly: boolean, atMs: number | undefined): Pages<StoredBlock> {
    const { node, backend } = this;
    // A backend may give fewer rows than it was asked for, so only an empty page is the end.
    for (let afterId = PROBE_ID; ;) {
      const listing = {
        afterId,
        blockedOnly,
        limit: ROWS_PER_PAGE,
        ...(atMs !== undefined && { nowMs: atMs }),
      };
      const rows: readonly ListedRow[] = await node.call(timeout, (attempt) =>
        node.link.call(attempt, (call) => list(backend, { ...listing, ...call })),
      );
      if (rows.length === 0) return;
      const nowMs = atMs ?? (await this.databaseTime(rows[0]!, timeout));
      yield rows.flatMap(({ rule, algorithm, key, blockedUntil, expiresAt }) =>
        isAlgorithm(algorithm) && (blockedOnly ? blockedUntil : expiresAt) > nowMs
          ? { rule, algorithm, key: JSON.parse(key) as string, blockedMs: blockedUntil - nowMs }
          : [],
      );
      afterId = rows.at(-1)!.id;
    }
  }

  /** Only a transaction tells it, so this reads a row. */
  private async databaseTime(name: RowName, timeout: Timeout): Promise<number> {
    let nowMs = 0;
    const decide = (reading: Reading): Changes => {
      nowMs = reading.nowMs;
      return { rows: [] };
    };
    const transaction = { names: [name], writes: false, recallable: false, decide };
    await this.node.call(timeout, (attempt) => this.node.link.transact({ ...attempt, ...transaction }));
    return nowMs;
  }

  private async transact(...[{ names, writes, timeout }, change]: Parameters<TransactOnRows>): Promise<void> {
    let rows: readonly Row[] = [];
    let held = false;
    const decide = (reading: Reading): Changes => {
      held = Boolean(reading.held?.size);
      rows = held ? [] : change(reading.rows, this.now() ?? reading.nowMs);
      return { rows };
    };
    try {
      await this.node.call(timeout, async (attempt) => {
        await this.node.link.transact({ ...attempt, names, writes, recallable: false, decide });
        if (!held) return;
        await sleep(HELD_DOCUMENT_RETRY_MS);
        attempt.progress.noteLock();
        throw new ConflictError();
      });
    } catch (error) {
      throw this.unavailable(toError(error));
    }
    if (rows.length > 0) this.sweeper.noteWrite(rows.length);
  }

  private async deleteExpired(limit: number): Promise<number | void> {
    const { node, backend } = this;
    const nowMs = this.now();
    // By the database's time, the rows that count under an earlier clock have all expired.
    if (this.settings.isUsersOwn && (nowMs ?? Infinity) < node.lastReadMs - SAME_TIME_MS) return 0;
    const deletion = { limit, ...(nowMs !== undefined && { nowMs }) };
    return node.call(DEFAULT_TIMEOUT, (attempt) =>
      node.link.call(attempt, (call) => backend.deleteExpired!({ ...deletion, ...call })),
    );
  }

  private warnOfSweeping(error: Error): void {
    // An outage is already reported.
    if (!this.health.healthy) return;
    const message = `Expired rows cannot be deleted, so the table keeps growing: ${this.unavailable(error).message}`;
    this.health.notify('warning', { code: 'CLEANUP_FAILED', message });
  }
}
