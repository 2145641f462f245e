import { type Target, targetId } from 'rate-limiter-core';
import {
  algorithmFor,
  type BlockStorage,
  type CounterRecord,
  type CounterStorage,
  type Part,
  PARTS,
  type RecordCursor,
} from 'rate-limiter-core/evaluator';
import { platform } from 'rate-limiter-core/platform';
import type { Row, RowName, RowValues } from './row';

export const ROW_FORMAT = 1;
/** The numbers of a record that come before its algorithm's entries. */
const HEADER_LENGTH = 5;

export function rowIdOf(identity: string): string {
  return platform.hash('sha256', platform.utf16Of(identity), 'hex').slice(0, 32);
}

export function checkFormat(format: number): void {
  if (format !== ROW_FORMAT)
    throw new Error(
      `A row has format ${format}, and this release reads format ${ROW_FORMAT}. Upgrade the package.`,
    );
}

export function rowNameOf(target: Target): RowName {
  const { rule, key } = target;
  return {
    id: rowIdOf(targetId(target)),
    rule: rule.name,
    algorithm: rule.algorithm,
    key: JSON.stringify(key),
  };
}

interface OpenRow {
  readonly target: Target;
  readonly name: RowName;
  readonly expiresAt: number;
  records: Partial<Record<Part, CounterRecord>>;
  blockedUntil: number;
  /** The time of its last change in this transaction. */
  changedAt: number | undefined;
}

function copy(from: CounterRecord, to: Partial<CounterRecord>): CounterRecord {
  const { expiresAt, since, stamp, used, extra, oldest, entries } = from;
  return Object.assign(to, { expiresAt, since, stamp, used, extra, oldest, entries });
}

function isRecord(numbers: unknown): numbers is [number, number, number, number, number, ...number[]] {
  return Array.isArray(numbers) && numbers.length >= HEADER_LENGTH && numbers.every(Number.isSafeInteger);
}

/** Throws if the text is damaged. */
function parseState(text: string, { rule }: Target): OpenRow['records'] {
  const state = JSON.parse(text) as Record<Part, unknown>;
  if (!text.startsWith('{')) throw new Error('The state must be an object.');
  const records: OpenRow['records'] = {};
  for (const part of PARTS) {
    const numbers = state[part];
    if (numbers === undefined) continue;
    if (!isRecord(numbers)) throw new Error('A record must be a list of whole numbers.');
    const [expiresAt, since, stamp, used, extra] = numbers;
    const stored = numbers.slice(HEADER_LENGTH);
    const entries = stored.length > 0 ? algorithmFor(rule, part).entries!.fromNumbers(stored) : undefined;
    records[part] = { expiresAt, since, stamp, used, extra, oldest: 0, entries };
  }
  return records;
}

function toRow(row: OpenRow, now: number): Row {
  const { target, name, records } = row;
  const state: Partial<Record<Part, number[]>> = {};
  const blockedUntil = row.blockedUntil > now ? row.blockedUntil : 0;
  let endsAt = blockedUntil;
  for (const part of PARTS) {
    const record = records[part];
    if (record === undefined || record.expiresAt <= now) continue;
    const { expiresAt, since, stamp, used, extra, entries } = record;
    const stored = entries === undefined ? [] : algorithmFor(target.rule, part).entries!.toNumbers(entries);
    state[part] = [expiresAt, since, stamp, used, extra].concat(stored);
    endsAt = Math.max(endsAt, expiresAt);
  }
  // With a tenth to spare, most charges leave the expiry and its index as they are.
  const latest = endsAt + Math.ceil(Math.max(0, endsAt - now) / 10);
  const expiresAt = row.expiresAt >= endsAt && row.expiresAt <= latest ? row.expiresAt : latest;
  const { id, rule, algorithm, key } = name;
  return {
    id,
    rule,
    algorithm,
    key,
    format: ROW_FORMAT,
    state: JSON.stringify(state),
    blockedUntil,
    expiresAt,
  };
}

/** The rows of one transaction, as the evaluator reads and changes them. */
export class RowStorage implements CounterStorage {
  /** A damaged row that was read as a new one. */
  damagedId: string | undefined;
  private readonly rows = new Map<string, OpenRow>();

  /** Adds a target, with its stored row if it has one. */
  add(target: Target, name: RowName, stored: RowValues | undefined): void {
    const { format = ROW_FORMAT, state = '{}', blockedUntil = 0, expiresAt = 0 } = stored ?? {};
    checkFormat(format);
    const row: OpenRow = { target, name, expiresAt, records: {}, blockedUntil, changedAt: undefined };
    try {
      row.records = parseState(state, target);
    } catch {
      this.damagedId = name.id;
    }
    this.rows.set(targetId(target), row);
  }

  changedRows(): Row[] {
    return [...this.rows.values()].flatMap((row) =>
      row.changedAt === undefined ? [] : toRow(row, row.changedAt),
    );
  }

  createCursor(): RecordCursor {
    let row: OpenRow;
    let part: Part;
    let clock: number;
    return {
      load: (target, wanted, into, now): void => {
        [row, part, clock] = [this.rowOf(target), wanted, now];
        const record = row.records[part];
        if (record !== undefined && record.expiresAt > now) copy(record, into);
      },
      save(record): void {
        row.records[part] = copy(record, {});
        row.changedAt = clock;
      },
      delete(): void {
        row.records[part] = undefined;
        row.changedAt = clock;
      },
    };
  }

  private readonly block = (target: Target, durationMs: number, now: number): void => {
    Object.assign(this.rowOf(target), { blockedUntil: now + durationMs, changedAt: now });
  };

  readonly blocks: BlockStorage = {
    leftMs: (target, now) => Math.max(0, this.rowOf(target).blockedUntil - now),
    start: this.block,
    impose: this.block,
    lift: (target, now) => this.block(target, 0, now),
  };

  private rowOf(target: Target): OpenRow {
    return this.rows.get(targetId(target))!;
  }
}
