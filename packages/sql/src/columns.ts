// Columns are read by position, because a connection may rename them. A row that cannot be read is an error: if it
// were passed over, its key would start again from zero.
import type { Row, RowValues } from 'rate-limiter-store';

const ID = /^[0-9a-f]{32}$/;

function unreadable(): never {
  throw new Error(
    'A row of the table cannot be read. Give the store a connection that leaves results as they are.',
  );
}

function textOf(value: unknown): string {
  return typeof value === 'string' ? value : unreadable();
}

function idOf(value: unknown): string {
  return ID.test(textOf(value)) ? (value as string) : unreadable();
}

/** A connection may give an integer as text, a number or a BigInt. */
export function numberOf(value: unknown): number {
  const number = Number(value ?? NaN);
  return Number.isNaN(number) ? unreadable() : number;
}

export function rowValuesOf(
  [id, format, state, blockedUntil, expiresAt]: readonly unknown[],
  decode: (state: string) => string = String,
): RowValues {
  return {
    id: idOf(id),
    format: numberOf(format),
    // A state that is not text is damaged, and is dealt with as such.
    state: decode(String(state)),
    blockedUntil: numberOf(blockedUntil),
    expiresAt: numberOf(expiresAt),
  };
}

/** The columns of `rowValuesOf`, and then the names. */
export function rowOf(columns: readonly unknown[], decode: (text: string) => string = String): Row {
  const [rule, algorithm, key] = columns.slice(5).map(textOf) as [string, string, string];
  return { ...rowValuesOf(columns, decode), rule: decode(rule), algorithm, key: decode(key) };
}
