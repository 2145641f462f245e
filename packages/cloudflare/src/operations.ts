import { DEFAULT_TIMEOUT, reconciles, targetId } from 'rate-limiter-core';
import { RuleEvaluator } from 'rate-limiter-core/evaluator';
import { isAlgorithm, PROBE_ROW, type Row, RowDocuments, rowNameOf, RowStorage } from 'rate-limiter-store';
import { findBatch, noteOf, withNotes } from './call-log';
import { type CallResult, type PlainCall, type Questions, type Replies, targetsOf } from './protocol';
import type { Sweeper } from './sweeper';
import { deleteAtOf, type ObjectRow, type Table } from './table';

const ROWS_PER_PAGE = 2000;

function isPeek(call: PlainCall): boolean {
  return 'mode' in call && call.mode === 'peek';
}

/** What an object does for a Worker. Nothing is awaited between a read and its write, so each is one atomic step. */
export class Operations {
  constructor(
    private readonly table: Table,
    private readonly sweeper: Sweeper,
  ) {}

  async run({ calls, batchId }: Questions['run'], nowMs: number): Promise<Replies['run']> {
    const storage = new RowStorage();
    const ids = new Map<string, string>();
    const stored = new Map<string, ObjectRow | undefined>();
    for (const target of calls.flatMap(targetsOf)) {
      if (ids.has(targetId(target))) continue;
      const name = rowNameOf(target);
      ids.set(targetId(target), name.id);
      stored.set(name.id, this.table.get(name.id));
      storage.add(target, name, stored.get(name.id));
    }

    const evaluator = new RuleEvaluator(storage);
    const notes = new Map<string, string>();
    const results = calls.map((call, index): CallResult => {
      const atMs = call.atMs ?? nowMs;
      const result =
        'charges' in call
          ? evaluator.decide(call.charges, call.mode, atMs)
          : evaluator.amend(call.amendment, atMs);
      if (batchId === undefined || isPeek(call)) return result;
      for (const target of targetsOf(call).filter(reconciles)) {
        const id = ids.get(targetId(target))!;
        notes.set(id, (notes.get(id) ?? '') + noteOf(batchId, index, nowMs, result));
      }
      return result;
    });

    // An object that is full still answers reads, so a probe writes.
    const rows: ObjectRow[] = calls.length === 0 ? [{ ...PROBE_ROW, deleteAt: nowMs, calls: '' }] : [];
    const deletedIds: string[] = [];
    for (const changed of calls.every(isPeek) ? [] : storage.changedRows()) {
      const { id, state, blockedUntil } = changed;
      const before = stored.get(id);
      if (state === '{}' && blockedUntil === 0) {
        if (before !== undefined) deletedIds.push(id);
      } else if (state !== before?.state || blockedUntil !== before.blockedUntil) {
        const row = {
          ...changed,
          deleteAt: deleteAtOf(changed, calls[0]!.atMs, nowMs),
          calls: before?.calls ?? '',
        };
        rows.push(...(notes.has(id) ? withNotes(row, notes.get(id)!, batchId!, nowMs) : [row]));
      }
    }
    await this.commit(rows, deletedIds);
    return { results, wrote: rows.length > 0, repaired: storage.damagedId !== undefined };
  }

  recall(question: Questions['recall'], nowMs: number): Replies['recall'] {
    const targets = question.calls.flatMap(targetsOf).filter(reconciles);
    const ran = findBatch(this.table, new Set(targets.map((target) => rowNameOf(target).id)), question);
    if (ran !== undefined) return { ran };
    if (nowMs <= question.untilMs) throw new Error('The call may still be on its way.');
    return {};
  }

  list({ afterId, blockedOnly, atMs }: Questions['list'], nowMs: number): Replies['list'] {
    const listedAtMs = atMs ?? nowMs;
    const rows = this.table.query<Row>(
      `SELECT id, rule, algorithm, key, blockedUntil FROM rate_limits
       WHERE id > ? AND ${blockedOnly ? 'blockedUntil' : 'expiresAt'} > ? ORDER BY id LIMIT ?`,
      afterId,
      listedAtMs,
      ROWS_PER_PAGE,
    );
    const keys = rows.flatMap(({ rule, algorithm, key, blockedUntil }) =>
      isAlgorithm(algorithm)
        ? { rule, algorithm, key: JSON.parse(key) as string, blockedMs: blockedUntil - listedAtMs }
        : [],
    );
    return { keys, nextAfterId: rows[ROWS_PER_PAGE - 1]?.id };
  }

  read({ space, names, atMs }: Questions['read'], nowMs: number): Promise<Replies['read']> {
    return this.documents(atMs, nowMs).read(space, names, DEFAULT_TIMEOUT);
  }

  async write(
    { space, writes, expected, atMs }: Questions['write'],
    nowMs: number,
  ): Promise<Replies['write']> {
    return { written: await this.documents(atMs, nowMs).write(space, writes, DEFAULT_TIMEOUT, expected) };
  }

  private documents(atMs: number | undefined, nowMs: number): RowDocuments {
    return new RowDocuments(({ names }, change) => {
      const stored = names.flatMap(({ id }) => this.table.get(id) ?? []);
      // The last write to a name is the one that counts.
      const changed = [...new Map(change(stored, atMs ?? nowMs).map((row) => [row.id, row])).values()];
      return this.commit(
        changed.flatMap((row) =>
          row.expiresAt === 0 ? [] : { ...row, deleteAt: deleteAtOf(row, atMs, nowMs), calls: '' },
        ),
        changed.flatMap(({ id, expiresAt }) => (expiresAt === 0 ? id : [])),
      );
    });
  }

  private commit(rows: readonly ObjectRow[], deletedIds: readonly string[]): Promise<void> {
    this.table.write(rows, deletedIds);
    return this.sweeper.sweepBy(Math.min(...rows.map(({ deleteAt }) => deleteAt)));
  }
}
