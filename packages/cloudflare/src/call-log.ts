import { amendResult, type ChargeResult } from 'rate-limiter-core';
import type { CallResult, PlainCall, Replies } from './protocol';
import type { ObjectRow, Table } from './table';

// A Worker whose reply was lost asks later whether its batch ran. A row for each batch would triple the bill, so a call is
// noted in the rows that it writes anyway. When a row's notes are full, they move to a row of their own.

const NOTES_PER_ROW = 64;
/** Longer than an isolate waits to ask. */
const MOVED_LIFE_MS = 86_400_000;

/** A line of JSON. Each result is `[chargedAt, allowed, soft]`. */
type Note = [batchId: string, index: number, nowMs: number, results: [number, number, number][]];

export function noteOf(batchId: string, index: number, nowMs: number, result: CallResult): string {
  const results = [result]
    .flat()
    .map((each) => [each.chargedAt, Number(!('allowed' in each) || each.allowed), Number(each.soft)]);
  return `${JSON.stringify([batchId, index, nowMs, results])}\n`;
}

function movedId(rowId: string, atMs: number): string {
  return `${rowId}:${String(atMs).padStart(16, '0')}`;
}

/** The rows to write, so that `row` has these notes too. */
export function withNotes(row: ObjectRow, notes: string, batchId: string, nowMs: number): ObjectRow[] {
  const calls = row.calls + notes;
  if (calls.split('\n').length <= NOTES_PER_ROW) return [{ ...row, calls }];
  const id = `${movedId(row.id, nowMs)}:${batchId}`;
  const deleteAt = Math.min(row.deleteAt, nowMs + MOVED_LIFE_MS);
  return [
    { ...row, calls: '' },
    { ...row, id, algorithm: 'calls', state: '{}', blockedUntil: 0, deleteAt, calls },
  ];
}

/** What a batch answered, as far as a refund needs it. Nothing if these rows have no note of it. */
export function findBatch(
  table: Table,
  rowIds: Iterable<string>,
  { calls, batchId, fromMs }: { calls: readonly PlainCall[]; batchId: string; fromMs: number },
): Replies['recall']['ran'] {
  const notes = [...rowIds]
    .flatMap((id) => [
      table.get(id),
      ...table.query<Pick<ObjectRow, 'calls'>>(
        'SELECT calls FROM rate_limits WHERE id > ? AND id < ? AND instr(calls, ?) LIMIT 1',
        movedId(id, fromMs),
        `${id};`,
        batchId,
      ),
    ])
    .flatMap((row) => row?.calls.split('\n') ?? [])
    .filter((line) => line.startsWith(`["${batchId}",`))
    .map((line) => JSON.parse(line) as Note);
  if (notes.length === 0) return undefined;
  const byIndex = new Map(notes.map(([, index, , results]) => [index, results]));
  const results = calls.map((call, index): CallResult => {
    const noted = byIndex.get(index) ?? [];
    if ('amendment' in call) return amendResult(0, 0, 0, noted[0]?.[0]);
    return noted.map(
      ([chargedAt, allowed, soft]) => ({ chargedAt, allowed: allowed > 0, soft: soft > 0 }) as ChargeResult,
    );
  });
  return { nowMs: notes[0]![2], results };
}
