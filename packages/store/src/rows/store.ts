import {
  DEFAULT_TIMEOUT,
  type Notify,
  type Target,
  targetId,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { sleep } from 'rate-limiter-core/platform';
import type { NodeContext } from '../remote/node';
import { RemoteStore } from '../remote/store';
import { isAlgorithm, type Pages, type StoredBlock, type StoredKey } from '../remote/stored-keys';
import { RowDocuments, type TransactOnRows } from './documents';
import {
  type Changes,
  type Driver,
  type ListedRow,
  LOCKED,
  type Reading,
  type Row,
  type Tried,
} from './driver';
import { RowNode } from './node';
import { Sweeper } from './sweeper';

const HELD_DOCUMENT_RETRY_MS = 2;
const CHARGES_PER_BATCH = 250;
const ROWS_PER_PAGE = 2000;

/** A store in a table. The core's evaluator decides, while the driver holds the rows locked. */
export class RowStore extends RemoteStore {
  readonly documents = new RowDocuments((rows, change) => this.transact(rows, change));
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
    super({ client, namespace: table, clock, mostCharges: CHARGES_PER_BATCH });
  }

  override open(notify: Notify): () => Promise<void> {
    const close = super.open(notify);
    this.sweeper.start();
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
    return new RowNode(this.driver, context, (rows) => this.sweeper.noteWrite(rows));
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

  private get node(): RowNode {
    return this.nodeOf(0) as RowNode;
  }

  /** The counters' rows that have not expired by `atMs`, or by the database's time. */
  private async *pages(timeout: Timeout, onlyBlocked: boolean, atMs: number | undefined): Pages<StoredBlock> {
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

  private async transact(...[{ names, writes, timeout }, change]: Parameters<TransactOnRows>): Promise<void> {
    let rows: readonly Row[] = [];
    let held = false;
    const decide = (reading: Reading): Changes => {
      held = reading.held.size > 0;
      rows = held ? [] : change(reading.rows, this.now() ?? reading.nowMs);
      return { rows, commitByMs: Number.MAX_SAFE_INTEGER };
    };
    try {
      await this.node.call(timeout, async (attempt): Tried<void> => {
        const result = await this.driver.transact({ ...attempt, names, writes, recallable: false, decide });
        if (!held) return result;
        held = false;
        await sleep(HELD_DOCUMENT_RETRY_MS);
        return LOCKED;
      });
    } catch (error) {
      throw this.unavailable(toError(error));
    }
    if (rows.length > 0) this.sweeper.noteWrite(rows.length);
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
