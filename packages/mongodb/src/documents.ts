// The stored form of a row. docs/formats.md describes it.
import type { StoreRow } from 'rate-limiter-store';

const FORMAT = 1;

export interface RowDocument {
  readonly format: number;
  readonly id: string;
  readonly expiresAt: unknown;
  readonly blockedUntil: unknown;
  /** The row's other fields, as JSON. A document without it only served as a lock. */
  readonly data?: string;
}

/** Binary, so that no default collation of the collection can merge two ids. */
export function keyOf(id: string): Uint8Array {
  return Buffer.from(id);
}

/** MongoDB skips a write that changes nothing, and then sees no conflict. So each write has a new `stamp`. */
export function writeOf({ id, expiresAt, blockedUntil, ...rest }: StoreRow, stamp: string): Update {
  const data = JSON.stringify(rest);
  return {
    q: { _id: keyOf(id) },
    u: { format: FORMAT, id, expiresAt, blockedUntil, data, stamp },
    upsert: true,
  };
}

/** Leaves a row as it is, or absent, but conflicts with every other write to it. */
export function lockOf(id: string, stamp: string): Update {
  const u = { $set: { stamp }, $setOnInsert: { format: FORMAT, expiresAt: 0 } };
  return { q: { _id: keyOf(id) }, u, upsert: true };
}

export interface Update {
  readonly q: object;
  readonly u: { readonly data?: string; readonly [field: string]: unknown };
  readonly upsert: true;
}

export function rowsOf(documents: readonly RowDocument[]): StoreRow[] {
  return documents.flatMap(({ format, id, expiresAt, blockedUntil, data }) => {
    if (Number(format) !== FORMAT)
      throw new Error(
        `A document has format ${format}, and this release reads format ${FORMAT}. ` +
          'Upgrade the package, or give the store a collection of its own.',
      );
    if (data === undefined) return [];
    const rest = JSON.parse(data) as object;
    return { ...rest, id, expiresAt: Number(expiresAt), blockedUntil: Number(blockedUntil) };
  });
}

/** Every read includes this document, and gets the server's time with it. It is written last, once the indexes exist. */
export const HEADER = { _id: 'header', format: FORMAT };

export const BYTE_ORDER = { locale: 'simple' };

export const INDEXES = [
  { name: 'expiresAt', key: { expiresAt: 1 } },
  // Binary values sort by length first, so the order of ids needs an index of its own.
  { name: 'id', key: { id: 1 }, collation: BYTE_ORDER },
  {
    name: 'blocked',
    key: { id: 1, blockedUntil: 1 },
    collation: BYTE_ORDER,
    partialFilterExpression: { blockedUntil: { $gt: 0 } },
  },
];
