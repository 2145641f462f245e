import { type AmendResult, type ChargeResult, longerOf, type Target, type Timeout } from 'rate-limiter-core';
import { RuleEvaluator } from 'rate-limiter-core/evaluator';
import type { BatchReply, StoreCall } from '../remote/batch';
import { isOpen } from '../remote/node';
import type { Reading } from './checked-calls';
import type { LockWait } from './extended-backend';
import { PROBE_ID, type Row, type RowName } from './row';
import type { RowFlight } from './flight';
import { ROW_FORMAT, rowNameOf, RowStorage } from './row-storage';

const NONE_HELD: ReadonlySet<string> = new Set();

export const PROBE_ROW: Row = {
  id: PROBE_ID,
  rule: '',
  algorithm: '',
  key: '""',
  format: ROW_FORMAT,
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
  /** A damaged row that was read as a new one. */
  damagedId: string | undefined;
  /** They must wait for the commit. */
  readonly replies = new Map<RowFlight, BatchReply>();
  /** The batches that were passed over, by the keys of the rows to queue for, as JSON. */
  readonly lockedOut = new Map<string, RowFlight[]>();
  changed: readonly Row[] = [];
  /** By `targetId`. */
  private readonly rows = new Map<string, { readonly target: Target; readonly name: RowName }>();

  /** `queuedFor` has the keys of the rows that all the batches are known to wait for. */
  constructor(
    private readonly batches: RowFlight[],
    private readonly queuedFor: readonly string[] = [],
  ) {
    this.writes = batches.some(({ batch }) => batch.size === 0);
    if (this.writes) this.names.push(PROBE_ROW);
    for (const call of batches.flatMap(({ batch }) => batch.calls)) {
      const targets = 'charges' in call ? call.charges : [call.amendment.charge];
      targets.forEach((target, i) => this.need(call.keys[i]!, target));
      this.writes ||= !('mode' in call) || call.mode !== 'peek';
    }
    this.recallable = batches.some(({ batch }) => batch.recallable);
    this.timeout = batches.map(({ batch }) => batch.timeout).reduce(longerOf);
  }

  get wait(): LockWait | undefined {
    if (this.queuedFor.length === 0) return undefined;
    const ids = this.queuedFor.map((key) => this.rows.get(key)!.name.id).sort();
    return { ids, mostMs: Math.max(1, ...this.batches.map((flight) => flight.lockWaitLeftMs)) };
  }

  /** Until when a reconciler may ask whether this ran, by the clock that its rows expire by. */
  recallUntilMs(nowMs: number): number {
    let untilMs = 0;
    for (const call of this.batches.flatMap(({ batch }) => batch.calls))
      for (const target of 'charges' in call ? call.charges : [call.amendment.charge])
        if ('windowMs' in target) untilMs = Math.max(untilMs, (call.atMs ?? nowMs) + 2 * target.windowMs);
    return untilMs;
  }

  /** Decides the calls whose rows were read, afresh each time. A batch that was given up on meanwhile is left out. */
  evaluate({ rows, held = NONE_HELD, nowMs }: Reading): void {
    const storage = new RowStorage();
    if (this.replies.size > 0) this.replies.clear();
    const stored = new Map(rows.map((row) => [row.id, row]));
    for (const { target, name } of this.rows.values())
      if (!held.has(name.id)) storage.add(target, name, stored.get(name.id));
    this.damagedId = storage.damagedId;
    const evaluator = new RuleEvaluator(storage);
    const run = (call: StoreCall): ChargeResult[] | AmendResult =>
      'charges' in call
        ? evaluator.decide(call.charges, call.mode, call.atMs ?? nowMs)
        : evaluator.amend(call.amendment, call.atMs ?? nowMs);
    const open = this.batches.filter(isOpen);
    for (const flight of held.size === 0 ? open : open.flatMap((each) => this.passOver(each, held)))
      this.replies.set(flight, { nowMs, results: flight.batch.calls.map(run) });
    // If another process has locked the probe's row, the database takes writes.
    const probes = this.names[0] === PROBE_ROW && !held.has(PROBE_ROW.id) ? [PROBE_ROW] : [];
    if (this.writes) this.changed = [...probes, ...storage.changedRows()];
  }

  private need(key: string, target: Target): void {
    if (this.rows.has(key)) return;
    const name = rowNameOf(target);
    this.rows.set(key, { target, name });
    this.names.push(name);
  }

  /** Sets aside the calls that need a held row, and answers the rest. */
  private passOver(flight: RowFlight, held: ReadonlySet<string>): RowFlight[] {
    const rowsToQueueFor = (keys: readonly string[]): string | undefined => {
      const missing = keys.filter((key) => held.has(this.rows.get(key)!.name.id));
      return missing.length === 0
        ? undefined
        : JSON.stringify([...new Set([...this.queuedFor, ...missing])].sort());
    };
    return flight.split(rowsToQueueFor).flatMap(([rows, part]) => {
      if (part !== flight) this.batches.push(part);
      if (rows === undefined) return [part];
      part.noteLockedOut();
      if (this.lockedOut.get(rows)?.push(part) === undefined) this.lockedOut.set(rows, [part]);
      return [];
    });
  }
}
