import { type Timeout } from 'rate-limiter-core/internal';

/** Names one key's row under one rule. */
export interface RowName {
  /** 32 hexadecimal digits. */
  readonly id: string;
  readonly rule: string;
  readonly algorithm: string;
  /** As JSON, which has a form for any text. A database may not, for NUL or half of a surrogate pair. */
  readonly key: string;
}

/** Times are epoch milliseconds. docs/sql.md gives the format. */
export interface RowValues {
  readonly id: string;
  readonly format: number;
  readonly state: string;
  readonly blockedUntil: number;
  /** From then on the row may be deleted. */
  readonly expiresAt: number;
}

export type Row = RowName & RowValues;

export interface Changes {
  readonly rows: readonly Row[];
  /** After this time of the database's clock, a caller may have given up, so nothing may be committed. */
  readonly commitByMs: number;
}

export interface Attempt {
  /** Aborts when nobody waits for the answer any more. */
  readonly signal: AbortSignal;
  readonly timeout: Timeout;
}

/** By the id of a locked row, a name for the transaction that holds it. */
export type LockHolders = ReadonlyMap<string, string>;

export interface LockQuery extends Attempt {
  readonly ids: readonly string[];
}

export interface Transaction extends Attempt {
  /** Sorted by `id`. Every process locks in this order, so no two can deadlock. */
  readonly names: readonly RowName[];
  /** False if it only reads, and so needs no locks. */
  readonly writes: boolean;
  /** Whether the store may ask later if it was committed. */
  readonly recallable: boolean;
  /** Takes those of the rows that exist, the database's time once they are locked, and an id for `committed`. */
  decide(rows: readonly RowValues[], nowMs: number, id?: string): Changes;
  /** Hears which rows others hold, if the transaction has to be tried again because it waited too long for one. */
  onLocked(holders: LockHolders): void;
}

export interface Listing extends Attempt {
  readonly afterId: string;
  readonly onlyBlocked: boolean;
  readonly most: number;
  /** The injected clock, if there is one. */
  readonly atMs: number | undefined;
}

export type ListedRow = RowName & { readonly blockedMs: number };

export interface Deletion extends Attempt {
  readonly most: number;
  readonly atMs: number | undefined;
}

/** Nothing was changed, and another attempt may succeed. */
export const TRY_AGAIN = Symbol('try again');
export type Tried<T> = Promise<T | typeof TRY_AGAIN>;

/** What differs between databases. The store makes one call at a time. */
export interface Driver {
  /** As messages name it. */
  readonly name: string;
  /** How many charges may share one transaction. */
  readonly mostCharges: number;
  transact(transaction: Transaction): Tried<void>;
  /** Which of these rows are locked now. Only a database that locks single rows has it. */
  lockHolders?(query: LockQuery): Tried<LockHolders>;
  /** Whether a transaction wrote its rows. Rejects while it is open. Only a database whose replies can be lost has it. */
  committed?(id: string, attempt: Attempt): Tried<boolean>;
  /** Rows that have not expired, in the order of their ids. */
  list(listing: Listing): Tried<ListedRow[]>;
  /** Deletes some expired rows. Answers the time until the next row expires: Infinity if there is none. */
  deleteExpired(deletion: Deletion): Tried<number>;
  /** What to do about a failure, if its cause is known. */
  adviceOn(cause: Error): string | undefined;
}
