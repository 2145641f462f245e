import { longerOf, type Target, type Timeout } from 'rate-limiter-core';
import { RuleEvaluator } from 'rate-limiter-core/evaluator';
import type { LockWait, Reading, Row, RowName } from './driver';
import { FORMAT, rowNameOf, RowStorage } from './rows';
import { isOpen, type WaitingBatch } from './waiting';

/** A probe writes this row, which no rule can name, to learn whether the database takes writes. */
const PROBE_ROW: Row = {
  id: '0'.repeat(32),
  rule: '',
  algorithm: '',
  key: '""',
  format: FORMAT,
  state: '{}',
  blockedUntil: 0,
  expiresAt: 0,
};

/** The batches of one transaction: which rows they need, and what becomes of each once those are read. */
export class Round {
  readonly names: RowName[] = [];
  readonly writes: boolean;
  readonly recallable: boolean;
  readonly timeout: Timeout;
  readonly storage = new RowStorage();
  /** Each gives the callers of a batch their answers, and must wait for the commit. */
  readonly answers = new Map<WaitingBatch, () => void>();
  /** The batches that were passed over, by the keys of the rows to queue for, as JSON. */
  readonly lockedOut = new Map<string, WaitingBatch[]>();
  changed: readonly Row[] = [];
  /** By `targetId`. */
  private readonly rows = new Map<string, { readonly target: Target; readonly name: RowName }>();

  /** `queuedFor` has the keys of the rows that all the batches are known to wait for. */
  constructor(
    private readonly batches: WaitingBatch[],
    private readonly queuedFor: readonly string[] = [],
  ) {
    if (batches.some(({ batch }) => batch.size === 0)) this.names.push(PROBE_ROW);
    for (const { batch } of batches) {
      for (const [key, target] of batch.targets) {
        if (this.rows.has(key)) continue;
        const name = rowNameOf(target);
        this.rows.set(key, { target, name });
        this.names.push(name);
      }
    }
    this.writes = batches.some(({ batch }) => batch.writes);
    this.recallable = batches.some(({ batch }) => batch.recallable);
    this.timeout = batches.map(({ batch }) => batch.timeout).reduce(longerOf);
  }

  get wait(): LockWait | undefined {
    if (this.queuedFor.length === 0) return undefined;
    const ids = this.queuedFor.map((key) => this.rows.get(key)!.name.id).sort();
    return { ids, mostMs: Math.max(1, ...this.batches.map((waiting) => waiting.lockWaitLeftMs)) };
  }

  /** Decides the calls whose rows were read. A batch that was given up on meanwhile is left out. */
  evaluate({ rows, held, nowMs }: Reading, committed: (() => Promise<boolean>) | undefined): void {
    const stored = new Map(rows.map((row) => [row.id, row]));
    for (const { target, name } of this.rows.values())
      if (!held.has(name.id)) this.storage.add(target, name, stored.get(name.id));
    const evaluator = new RuleEvaluator(this.storage);
    const open = this.batches.filter(isOpen);
    for (const waiting of held.size === 0 ? open : open.flatMap((each) => this.passOver(each, held)))
      this.answers.set(waiting, waiting.batch.evaluate(evaluator, nowMs, committed));
    // If another process has locked the probe's row, the database takes writes.
    const probes = this.names[0] === PROBE_ROW && !held.has(PROBE_ROW.id) ? [PROBE_ROW] : [];
    if (this.writes) this.changed = [...probes, ...this.storage.changedRows()];
  }

  /** Sets aside the calls that need a held row, and answers the rest. */
  private passOver(waiting: WaitingBatch, held: ReadonlySet<string>): WaitingBatch[] {
    const rowsToQueueFor = (keys: readonly string[]): string | undefined => {
      const missing = keys.filter((key) => held.has(this.rows.get(key)!.name.id));
      return missing.length === 0
        ? undefined
        : JSON.stringify([...new Set([...this.queuedFor, ...missing])].sort());
    };
    return waiting.split(rowsToQueueFor).flatMap(([rows, part]) => {
      if (part !== waiting) this.batches.push(part);
      if (rows === undefined) return [part];
      part.noteLockedOut();
      if (this.lockedOut.get(rows)?.push(part) === undefined) this.lockedOut.set(rows, [part]);
      return [];
    });
  }
}
