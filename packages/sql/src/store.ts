import { setTimeout as sleep } from 'node:timers/promises';
import {
  type BlockedKey,
  DEFAULT_TIMEOUT,
  type Notify,
  type StoreRule,
  type Target,
  targetId,
  type Timeout,
  toError,
} from 'rate-limiter-core';
import { type NodeContext, RemoteStore } from 'rate-limiter-store';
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

  /** The rows that have not expired by `atMs` or by now, a page at a time. Each `key` is a result's key. */
  async *pages(timeout: Timeout, onlyBlocked = false, atMs?: number): AsyncGenerator<ListedRow[]> {
    for (let afterId: string | undefined = '0'.repeat(32); afterId !== undefined;) {
      const listing = { afterId, onlyBlocked, most: ROWS_PER_PAGE, atMs: atMs ?? this.now() };
      const rows: ListedRow[] = await this.node.call(timeout, (attempt) =>
        this.driver.list({ ...attempt, ...listing }),
      );
      yield rows.map((row) => ({ ...row, key: JSON.parse(row.key) as string }));
      afterId = rows[ROWS_PER_PAGE - 1]?.id;
    }
  }

  protected async listBlocked(rules: readonly StoreRule[], timeout: Timeout): Promise<BlockedKey[]> {
    const wanted = new Set(rules.map(({ algorithm, name }) => `${algorithm} ${name}`));
    const blocked: BlockedKey[] = [];
    for await (const page of this.pages(timeout, true)) {
      for (const { rule, algorithm, key, blockedMs } of page)
        if (wanted.has(`${algorithm} ${rule}`)) blocked.push({ rule, key, retryAfterMs: blockedMs });
    }
    return blocked;
  }

  protected async listKeys(rules: readonly StoreRule[], timeout: Timeout): Promise<Target[]> {
    const byName = new Map(rules.map((rule) => [`${rule.algorithm} ${rule.name}`, rule]));
    const targets: Target[] = [];
    // Expired rows too, because the next test may set its clock back.
    for await (const page of this.pages(timeout, false, 0)) {
      for (const { algorithm, rule: name, key } of page) {
        const rule = byName.get(`${algorithm} ${name}`);
        if (rule !== undefined) targets.push({ rule, key });
      }
    }
    return targets;
  }

  protected adviceOn(cause: Error): string | undefined {
    return this.driver.adviceOn(cause);
  }

  private get node(): SqlNode {
    return this.dispatcher.nodeFor(0) as SqlNode;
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
