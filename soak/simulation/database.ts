import type { StoreRow } from '../../packages/store/src/rows/backend';
import type { Host } from './event-loop';
import { DATABASE, START_MS } from './history';
import type { World } from './world';

/** It ends a transaction whose client has been silent for this long. */
const IDLE_MS = 1000;

function withRunTimes(text: string): string {
  return text.replace(/\b\d{13}\b/g, (epochMs) => `@${Number(epochMs) - START_MS}`);
}

export interface Transaction {
  readonly process: number;
  readonly ids: readonly string[];
  /** The rows as they were read. */
  read?: (StoreRow | undefined)[];
  isOver?: boolean;
}

/** A table in memory. It either locks the rows of a transaction, or checks at the commit that none has changed. */
export class Database implements Host {
  isAlive = true;
  skewMs = 0;
  private readonly rows = new Map<string, StoreRow>();
  /** Those that hold locks or wait for them, in order of arrival. */
  private readonly queue = new Map<Transaction, () => void>();

  constructor(private readonly world: World) {}

  get nowMs(): number {
    return START_MS + Math.floor(this.world.loop.nowMs()) + this.skewMs;
  }

  begin(
    transaction: Transaction,
    readOnly: boolean,
    onRead: (rows: StoreRow[], nowMs: number) => void,
  ): void {
    const read = (): void => {
      transaction.read = transaction.ids.map((id) => this.rows.get(id));
      onRead(
        transaction.read.flatMap((row) => (row ? { ...row } : [])),
        this.nowMs,
      );
    };
    if (transaction.isOver) return;
    if (readOnly || this.world.history.setup.backend === 'optimistic') return read();
    this.queue.set(transaction, read);
    this.grantLocks();
  }

  commit(transaction: Transaction, rows: readonly StoreRow[]): 'done' | 'conflict' {
    const { ids, read, process, isOver } = transaction;
    const isStale = isOver || ids.some((id, i) => this.rows.get(id) !== read![i]);
    if (!isStale) for (const row of rows) this.write(process, row);
    if (!isStale) this.world.history.commits.push({ process, atMs: this.world.loop.nowMs() });
    this.end(transaction);
    return isStale ? 'conflict' : 'done';
  }

  end(transaction: Transaction): void {
    transaction.isOver = true;
    if (this.queue.delete(transaction)) this.grantLocks();
  }

  list(afterId: string, limit: number): StoreRow[] {
    const ids = [...this.rows.keys()].filter((id) => id > afterId).sort();
    return ids.slice(0, limit).map((id) => ({ ...this.rows.get(id)! }));
  }

  deleteExpired(limit: number): number {
    const isLocked = (id: string): boolean => [...this.queue.keys()].some(({ ids }) => ids.includes(id));
    const expired = [...this.rows.values()].filter(
      ({ id, expiresAt }) => expiresAt <= this.nowMs && !isLocked(id),
    );
    return expired.slice(0, limit).filter(({ id }) => this.rows.delete(id)).length;
  }

  private write(process: number, row: StoreRow): void {
    const { id, rule, key, state } = row;
    if (!this.rows.has(id) && String(rule).includes('\twritten')) this.world.count('write-backs');
    this.rows.set(id, { ...row });
    // Probes and documents have no rule.
    if (/^\w/.test(String(rule)))
      this.world.log(
        DATABASE,
        () => `p${process} wrote ${[rule, key, withRunTimes(String(state))].join(' ')}`,
      );
  }

  private grantLocks(): void {
    const taken = new Set<string>();
    for (const [transaction, read] of this.queue) {
      if (transaction.read === undefined && !transaction.ids.some((id) => taken.has(id))) {
        this.world.loop.on(this, IDLE_MS, () => this.end(transaction));
        read();
      }
      for (const id of transaction.ids) taken.add(id);
    }
  }
}
