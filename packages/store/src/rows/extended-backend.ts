import type { Timeout } from 'rate-limiter-core';
import type { WaitClock } from '../time/wait-clock';
import type { StoreBackend, StoreRow } from './backend';
import type { RowName } from './row';

export interface Progress extends Pick<WaitClock, 'noteReply' | 'excuseSilence'> {
  /** The conflict that follows is due to a lock on no known row, such as one on the table or the file. */
  noteLock(): void;
}

export interface CallExtras {
  readonly timeout: Timeout;
  /** Hears of every reply, and of every wait in which none is to be expected. */
  readonly progress: Progress;
}

export interface LockWait {
  /** Sorted. Every process waits in this order, so no two can deadlock. */
  readonly ids: readonly string[];
  readonly mostMs: number;
}

export interface TransactExtras extends CallExtras {
  /** The store knows these, so the rows that are read may leave them out. */
  readonly names: readonly RowName[];
  /** Whether the store may ask later if it was committed. */
  readonly recallable: boolean;
  /** The rows to queue for. Any other row that is locked may be passed over. */
  readonly wait?: LockWait | undefined;
  /** Known once `change` has run. After this time of the database a caller may have given up, so commit nothing. */
  commitByMs(): number;
  /** Given if `change` may be called with a guess. It hears the time that the database told when it checked one. */
  readonly noteTime?: ((nowMs: number) => void) | undefined;
}

export interface ReadExtras {
  /** The ids of the rows that others have locked. They were not read, and will not be changed. */
  readonly held?: ReadonlySet<string> | undefined;
  /** For `committed`. */
  readonly transactionId?: string | undefined;
  /** The rows and the time are a guess. Unless the database confirms both, the answer will be `'conflict'`. */
  readonly guessed?: boolean | undefined;
}

export type Change = (rows: readonly StoreRow[], nowMs: number, extras?: ReadExtras) => readonly StoreRow[];

/** The options of a call. A caller that knows only `StoreBackend` gives no `extras`. */
export type Call<Extras = CallExtras> = {
  readonly signal: AbortSignal;
  readonly extras?: Extras | undefined;
};
export type TransactOptions = Call<TransactExtras> & { readonly readOnly: boolean };
export type ListOptions = Parameters<StoreBackend['list']>[0] & Call;
export type DeleteOptions = Parameters<NonNullable<StoreBackend['deleteExpired']>>[0] & Call;

/** What `'conflict'` is to `transact`, for the other methods: nothing was changed, and another attempt may succeed. */
export class ConflictError extends Error {}

export function asConflict(error: unknown): 'conflict' {
  if (error instanceof ConflictError) return 'conflict';
  throw error;
}

/** What a `StoreBackend` may add to be faster. The store makes one call at a time, besides those that queue for a row. */
export interface ExtendedBackend extends StoreBackend {
  /**
   * Turns the rest on. It promises that the backend checks the rows that it reads, reports its progress, paces its own
   * conflicts, ends a call when its signal aborts, and has `committed` if a reply can be lost. For any other backend, the
   * store sees to those.
   */
  readonly extended?: true;
  /** How many charges may share one transaction. */
  readonly mostCharges?: number;
  /** With `extras`, the ids are in the order of its `names`. */
  transact(ids: readonly string[], change: Change, options: TransactOptions): Promise<'done' | 'conflict'>;
  list(options: ListOptions): Promise<readonly StoreRow[]>;
  deleteExpired?(options: DeleteOptions): Promise<number | void>;
  /** Gets a reply from the server. A backend that passes over rows needs it. */
  ping?(options: Call): Promise<void>;
  /** Whether a transaction wrote its rows. Rejects while it is open. */
  committed?(transactionId: string, options: Call): Promise<boolean>;
}
