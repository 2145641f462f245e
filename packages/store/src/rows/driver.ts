import type { Timeout } from 'rate-limiter-core';
import type { WaitClock } from '../time/wait-clock';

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
  /** Hears of every reply, and of every wait in which none is to be expected. */
  readonly progress: Pick<WaitClock, 'noteReply' | 'excuseSilence'>;
}

export interface Reading {
  /** Those of the rows that exist. */
  readonly rows: readonly RowValues[];
  /** The ids of the rows that others have locked. They were not read, and must not be changed. */
  readonly held: ReadonlySet<string>;
  /** The database's time once the rows were locked. */
  readonly nowMs: number;
  /** For `committed`. */
  readonly transactionId?: string;
}

export interface LockWait {
  /** Sorted. Every process waits in this order, so no two can deadlock. */
  readonly ids: readonly string[];
  readonly mostMs: number;
}

export interface Transaction extends Attempt {
  readonly names: readonly RowName[];
  /** False if it only reads, and so needs no locks. */
  readonly writes: boolean;
  /** Whether the store may ask later if it was committed. */
  readonly recallable: boolean;
  /** The rows to queue for. Any other row that is locked is passed over. */
  readonly wait?: LockWait;
  decide(reading: Reading): Changes;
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
/** As `TRY_AGAIN`, because of a lock that is on no known row, such as one on the table or the file. */
export const LOCKED = Symbol('locked');
export type Tried<T> = Promise<T | typeof TRY_AGAIN | typeof LOCKED>;

/** What differs between databases. The store makes one call at a time, besides those that queue for a row. */
export interface Driver {
  /** As messages name it. */
  readonly name: string;
  /** How many charges may share one transaction. */
  readonly mostCharges: number;
  transact(transaction: Transaction): Tried<void>;
  /** Gets a reply from the server. Only a database that locks single rows has it. */
  ping?(attempt: Attempt): Tried<void>;
  /** Whether a transaction wrote its rows. Rejects while it is open. Only a database whose replies can be lost has it. */
  committed?(id: string, attempt: Attempt): Tried<boolean>;
  /** Rows that have not expired, in the order of their ids. */
  list(listing: Listing): Tried<ListedRow[]>;
  /** Deletes some expired rows. Answers how many. */
  deleteExpired(deletion: Deletion): Tried<number>;
  /** What to do about a failure, if its cause is known. */
  adviceOn(cause: Error): string | undefined;
}
