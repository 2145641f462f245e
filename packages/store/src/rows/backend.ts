/** A plain JSON object. A backend may index these three fields, and keeps the rest as it is. Times are epoch milliseconds. */
export type StoreRow = {
  readonly id: string;
  /** From then on the row may be deleted. */
  readonly expiresAt: number;
  /** 0 if its key is not blocked. */
  readonly blockedUntil: number;
  readonly [field: string]: unknown;
};

/** What a database supplies to become a store. */
export interface StoreBackend {
  /** As messages name it. */
  readonly name: string;
  /** No call names more ids than this. */
  readonly maxRows?: number | undefined;
  /**
   * Loads those of the rows that exist, calls `change` with them and the database's time, and writes all the rows that it
   * returns, or none. `ids` is sorted. It answers `'conflict'` if nothing was written, and rejects if the outcome is unknown.
   */
  transact(
    ids: readonly string[],
    change: (rows: readonly StoreRow[], nowMs: number) => readonly StoreRow[],
    options: { readonly signal: AbortSignal; readonly readOnly: boolean },
  ): Promise<'done' | 'conflict'>;
  /** Rows with an id above `afterId`, in order of id. `blockedOnly` is a hint, and expired rows may be included. */
  list(options: {
    readonly afterId: string;
    readonly limit: number;
    readonly blockedOnly: boolean;
    readonly signal: AbortSignal;
    /** The time to judge expiry by, where that is not the database's. */
    readonly nowMs?: number | undefined;
  }): Promise<readonly StoreRow[]>;
  /** Deletes up to `limit` rows that have expired, and answers how many. */
  deleteExpired?(options: {
    readonly limit: number;
    readonly signal: AbortSignal;
    /** The time of the store's `clock`, if it has one. It then counts in place of the database's. */
    readonly nowMs?: number | undefined;
  }): Promise<number | void>;
  /** What to do about a failure, if its cause is known. It is added to the error's message. */
  adviceOn?(cause: Error): string | undefined;
}
