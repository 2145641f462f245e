// A backend may be anybody's code. Nothing that it says is acted on before it has been checked here.
import { toError } from 'rate-limiter-core';
import { show } from 'rate-limiter-core/options';
import { platform } from 'rate-limiter-core/platform';
import { isEpochMs } from '../time/epoch-ms';
import {
  type Change,
  ConflictError,
  type ExtendedBackend,
  type ListOptions,
  type ReadExtras,
  type TransactOptions,
} from './extended-backend';
import type { Row, RowValues } from './row';

export interface Reading extends ReadExtras {
  /** Those of the rows that exist. */
  readonly rows: readonly RowValues[];
  /** The database's time once the rows were read. */
  readonly nowMs: number;
}

export type ListedRow = Omit<Row, 'format' | 'state'>;

type Fields = { readonly numbers: readonly string[]; readonly texts: readonly string[] };

const DAY_MS = 86_400_000;
const NO_EXTRAS: ReadExtras = {};
const READ: Fields = { numbers: ['expiresAt', 'blockedUntil', 'format'], texts: ['id', 'state'] };
const LISTED: Fields = { numbers: ['expiresAt', 'blockedUntil'], texts: ['id', 'rule', 'algorithm', 'key'] };

/** `source` starts the sentence, as in "MyDB's list() gave". */
function checkRows(source: string, rows: unknown, { numbers, texts }: Fields): void {
  // Not the value itself, which may hold clients' keys.
  if (!Array.isArray(rows))
    throw new Error(`${source} no array of rows, but a value of type ${typeof rows}.`);
  for (const row of rows as (Record<string, unknown> | undefined)[]) {
    const field =
      texts.find((name) => typeof row?.[name] !== 'string') ??
      numbers.find((name) => !Number.isFinite(row?.[name]));
    if (field === undefined) continue;
    const kind = texts.includes(field) ? 'text' : 'a number';
    throw new Error(
      `${source} a row whose "${field}" is not ${kind}, but ${show(row?.[field])}. Give each row back as it was written.`,
    );
  }
}

/** A test's fake timers may show any date. */
function isNearOwnClock(time: unknown): boolean {
  return typeof time === 'number' && Math.abs(time - platform.epochMs()) < DAY_MS;
}

function checkReading(name: string, ids: readonly string[], rows: readonly RowValues[], nowMs: number): void {
  const source = `${name}'s transact() gave change()`;
  checkRows(source, rows, READ);
  // Any other unit would change the length of every window.
  if (!isEpochMs(nowMs) && !isNearOwnClock(nowMs))
    throw new Error(`${source} a time that is not a number of epoch milliseconds, but ${show(nowMs)}.`);
  const unread = new Set(ids);
  for (const { id } of rows)
    if (!unread.delete(id))
      throw new Error(
        `${source} the row ${show(id)}${ids.includes(id) ? ' twice' : ', which was not asked for'}.`,
      );
}

/** Resolves once the rows of the last `decide` are written. It rejects with a `ConflictError` if none were. */
export async function transact(
  backend: ExtendedBackend,
  ids: readonly string[],
  decide: (reading: Reading) => readonly Row[],
  options: TransactOptions,
): Promise<void> {
  const { name, maxRows = Infinity } = backend;
  if (ids.length > maxRows)
    throw new Error(`A call needs ${ids.length} rows together, and ${name} has a "maxRows" of ${maxRows}.`);
  let decided = false;
  let over = false;
  let fault: Error | undefined;
  // It never throws, because a backend may call it where nothing would catch that, or then keep its locks.
  const change: Change = (stored, nowMs, extras) => {
    if (over || fault !== undefined || options.signal.aborted) return [];
    try {
      const rows = stored as readonly RowValues[];
      if (!backend.extended) checkReading(name, ids, rows, nowMs);
      decided = true;
      const { held, transactionId, guessed } = (backend.extended && extras) || NO_EXTRAS;
      return decide({ rows, nowMs: Math.floor(nowMs), held, transactionId, guessed });
    } catch (error) {
      fault = toError(error);
      return [];
    }
  };
  let result: unknown;
  try {
    result = await backend.transact(ids, change, options);
  } finally {
    over = true;
  }
  if (fault !== undefined) throw fault;
  if (result === 'conflict') throw new ConflictError();
  if (result !== 'done')
    throw new Error(`${name}'s transact() must answer 'done' or 'conflict', but answered ${show(result)}.`);
  if (!decided) throw new Error(`${name}'s transact() answered 'done' without calling change().`);
}

export async function list(backend: ExtendedBackend, options: ListOptions): Promise<readonly ListedRow[]> {
  const source = `${backend.name}'s list() gave`;
  const rows = (await backend.list({ ...options })) as readonly ListedRow[];
  checkRows(source, rows, LISTED);
  // The next page starts after the last id, so any other order would skip rows, or never end.
  if (rows.some(({ id }, i) => id <= (rows[i - 1]?.id ?? options.afterId)))
    throw new Error(`${source} rows out of order. Their ids must be above afterId, and ascend.`);
  return rows;
}
