/** Names one key's row under one rule. */
export type RowName = {
  /** 32 hexadecimal digits. */
  readonly id: string;
  readonly rule: string;
  readonly algorithm: string;
  /** As JSON, which has a form for any text. A database may not, for NUL or half of a surrogate pair. */
  readonly key: string;
};

/** Times are epoch milliseconds. docs/formats.md gives the format. */
export type RowValues = {
  readonly id: string;
  readonly format: number;
  readonly state: string;
  readonly blockedUntil: number;
  /** From then on the row may be deleted. */
  readonly expiresAt: number;
};

export type Row = RowName & RowValues;

/** No rule can name this row. A probe writes it, to learn whether the database takes writes. */
export const PROBE_ID = '0'.repeat(32);
