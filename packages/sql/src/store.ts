import { setTimeout as sleep } from 'node:timers/promises';
import {
  DEFAULT_TIMEOUT,
  type Notify,
  type Target,
  targetId,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import {
  isAlgorithm,
  type NodeContext,
  type Pages,
  RemoteStore,
  type StoredBlock,
  type StoredKey,
} from 'rate-limiter-store';
import { SqlBatch } from './batch';
import { type DocumentTransaction, NO_CHANGES, SqlDocuments } from './documents';
import { type Changes, type Driver, type ListedRow, LOCKED, type Reading } from './driver';
import { SqlNode } from './node';
import { Sweeper } from './sweeper';

const HELD_DOCUMENT_RETRY_MS = 2;
const ROWS_PER_PAGE = 2000;

/** A store in a table. The core's evaluator decides, while the driver holds the rows locked. */
export class SqlStore extends RemoteStore<SqlBatch> {
  readonly mostCharges = 250;
  readonly documents: SqlDocuments;
  private readonly sweeper = new Sweeper(
    (most) => this.deleteExpired(most),
    (error) => this.warnOfSweeping(error),
  );

  /** `client` is the user's pool or connection. */
  constructor(
    readonly kind: string,
    private readonly driver: Driver,
    client: object,
    table: string,
    clock: (() => number) | undefined,
  ) {
    super(client, table, clock);
    this.documents = new SqlDocuments(
      (transaction, timeout) => this.transact(transaction, timeout),
      () => this.now(),
      (rows) => this.sweeper.noteWrite(rows),
    );
  }

  override open(notify: Notify): () => Promise<void> {
    const close = super.open(notify);
    this.sweeper.start();
    return async () => {
      await close();
      if (this.health.users.size === 0) this.sweeper.stop();
    };
  }

  keyOf(target: Target): string {
    return targetId(target);
  }

  slotOf(): number {
    return 0;
  }

  nodeOf(): string {
    return '';
  }

  createBatch(slot: number, timeout: Timeout): SqlBatch {
    return new SqlBatch(slot, timeout);
  }

  createNode(_name: string, context: NodeContext): SqlNode {
    return new SqlNode(this.driver, context, (rows) => this.sweeper.noteWrite(rows));
  }

  protected listBlocks(timeout: Timeout): Pages<StoredBlock> {
    return this.pages(timeout, true, this.now());
  }

  protected listKeys(timeout: Timeout, expiredToo: boolean): Pages<StoredKey> {
    return this.pages(timeout, false, expiredToo ? 0 : this.now());
  }

  protected adviceOn(cause: Error): string | undefined {
    return this.driver.adviceOn(cause);
  }

  private get node(): SqlNode {
    return this.dispatcher.nodeFor(0) as SqlNode;
  }

  /** The counters' rows that have not expired by `atMs`, or by the database's time. */
  async *pages(
    timeout: Timeout,
    onlyBlocked: boolean = false,
    atMs: number | undefined = this.now(),
  ): Pages<StoredBlock> {
    for (let afterId: string | undefined = '0'.repeat(32); afterId !== undefined;) {
      const listing = { afterId, onlyBlocked, most: ROWS_PER_PAGE, atMs };
      const rows: ListedRow[] = await this.node.call(timeout, (attempt) =>
        this.driver.list({ ...attempt, ...listing }),
      );
      yield rows.flatMap(({ rule, algorithm, key, blockedMs }) =>
        isAlgorithm(algorithm) ? { rule, algorithm, key: JSON.parse(key) as string, blockedMs } : [],
      );
      afterId = rows[ROWS_PER_PAGE - 1]?.id;
    }
  }

  private async transact(transaction: DocumentTransaction, timeout: Timeout): Promise<void> {
    try {
      await this.node.call(timeout, async (attempt) => {
        let held = false;
        const decide = (reading: Reading): Changes => {
          held = reading.held.size > 0;
          return held ? NO_CHANGES : transaction.decide(reading);
        };
        const result = await this.driver.transact({ ...attempt, ...transaction, recallable: false, decide });
        return held ? sleep(HELD_DOCUMENT_RETRY_MS, LOCKED) : result;
      });
    } catch (error) {
      throw this.unavailable(toError(error));
    }
  }

  private deleteExpired(most: number): Promise<number> {
    const deletion = { most, atMs: this.now() };
    return this.node.call(DEFAULT_TIMEOUT, (attempt) =>
      this.driver.deleteExpired({ ...attempt, ...deletion }),
    );
  }

  private warnOfSweeping(error: Error): void {
    // An outage is already reported.
    if (!this.health.healthy) return;
    const message = `Expired rows cannot be deleted, so the table keeps growing: ${this.unavailable(error).message}`;
    this.health.notify('warning', { code: 'CLEANUP_FAILED', message });
  }
}
