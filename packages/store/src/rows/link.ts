import { silenceMsOf, type Timeout, totalMsOf } from 'rate-limiter-core';
import { platform, sleep } from 'rate-limiter-core/platform';
import { Backoff } from './backoff';
import { type Reading, transact } from './checked-calls';
import { type Commit, CommitLog } from './commit-log';
import {
  type Call,
  type CallExtras,
  ConflictError,
  type ExtendedBackend,
  type Progress,
  type TransactExtras,
} from './extended-backend';
import type { Row } from './row';
import { Watchdog } from './watchdog';

export interface Attempt extends CallExtras {
  /** Aborts when nobody waits for the answer any more. */
  readonly signal: AbortSignal;
  /** When its oldest call was made, by the platform's clock. */
  readonly sinceMs: number;
}

/** Asks whether a transaction wrote its rows. */
export type AskCommitted = (attempt: Attempt) => Promise<boolean>;

export interface Transaction
  extends Attempt, Pick<TransactExtras, 'names' | 'recallable' | 'wait' | 'noteTime'> {
  /** False if it only reads, and so needs no locks. */
  readonly writes: boolean;
  /** May be called again, and then only its last answer counts. */
  decide(reading: Reading): Changes;
}

export interface Changes {
  readonly rows: readonly Row[];
  /** After this time of the database, a caller may have given up. */
  readonly commitByMs?: number;
  /** For a `recallable` transaction: until when the store may ask, and what hears how to ask. */
  readonly recall?: { untilMs(): number; onAskable(ask: AskCommitted): void } | undefined;
}

/** Every call to the backend goes through here. It supplies what a backend that is not `extended` leaves out. */
export class Link {
  readonly name: string;
  /** How many rows the calls of one transaction may name. */
  readonly mostRows: number;
  private readonly plain: { watchdog: Watchdog; backoff: Backoff; commits: CommitLog } | undefined;
  private failedProbes = 0;

  constructor(
    readonly backend: ExtendedBackend,
    private readonly progress: Progress,
  ) {
    this.name = backend.name;
    this.plain = backend.extended
      ? undefined
      : { watchdog: new Watchdog(this.name, progress), backoff: new Backoff(), commits: new CommitLog() };
    // One is for the commit log.
    this.mostRows = (backend.maxRows ?? Infinity) - 1;
  }

  /** The wait that is due before the next attempt, if any. */
  pause(): Promise<void> | undefined {
    const leftMs = this.plain?.backoff.leftMs ?? 0;
    return leftMs > 0 ? sleep(Math.ceil(leftMs)).then(this.progress.excuseSilence()) : undefined;
  }

  /** Silence is not excused in an outage, so each probe waits longer, or a backend that is slow to connect never would. */
  nextProbeTimeout(timeout: Timeout): Timeout {
    if (this.plain === undefined || typeof timeout === 'number') return timeout;
    const totalMs = totalMsOf(timeout);
    return { totalMs, silenceMs: Math.min(totalMs, silenceMsOf(timeout) * 2 ** this.failedProbes++) };
  }

  /** Makes any call but `transact`. */
  call<T>({ signal, timeout, progress }: Attempt, method: (call: Call) => Promise<T>): Promise<T> {
    if (this.plain === undefined) return method({ signal, extras: { timeout, progress } });
    return this.plain.watchdog.watch(signal, async () => method({ signal }));
  }

  /** Rejects with a `ConflictError` if it is to be tried again. */
  transact(transaction: Transaction): Promise<void> {
    return this.plain ? this.transactPlain(transaction, this.plain) : this.transactExtended(transaction);
  }

  private transactExtended(transaction: Transaction): Promise<void> {
    const { backend } = this;
    const { names, recallable, wait, noteTime, signal, timeout, progress } = transaction;
    let changes: Changes | undefined;
    const decide = (reading: Reading): readonly Row[] => {
      const id = reading.transactionId;
      changes = transaction.decide(reading);
      if (id !== undefined)
        changes.recall?.onAskable((attempt) => this.call(attempt, (call) => backend.committed!(id, call)));
      return changes.rows;
    };
    const commitByMs = (): number => changes?.commitByMs ?? Number.MAX_SAFE_INTEGER;
    const extras = { names, recallable, wait, timeout, progress, commitByMs, noteTime };
    const ids = names.map(({ id }) => id);
    return transact(backend, ids, decide, { signal, readOnly: !transaction.writes, extras });
  }

  private async transactPlain(transaction: Transaction, plain: NonNullable<Link['plain']>): Promise<void> {
    const { watchdog, backoff, commits } = plain;
    const { names, recallable, signal, timeout, sinceMs } = transaction;
    const sentMs = platform.clock.nowMs();
    let commit: Commit | undefined;
    let wrote = false;
    const decide = (reading: Reading): readonly Row[] => {
      if (commit !== undefined) commits.noteConflict(commit);
      commit = undefined;
      const { rows, recall } = transaction.decide(reading);
      // Only a question about a commit names no row, and it has to write the log.
      wrote = rows.length > 0 || names.length === 0;
      if (!recallable || !wrote) return rows;
      const begun = commits.begin(reading.rows, recall?.untilMs());
      commit = begun.commit;
      recall?.onAskable((attempt) => this.committed(begun.commit, attempt));
      return [...rows, begun.row];
    };
    const ids = (recallable ? [...names, commits.name] : names).map(({ id }) => id).sort();
    const options = { signal, readOnly: !transaction.writes };
    try {
      await watchdog.watch(signal, () => transact(this.backend, ids, decide, options));
    } catch (error) {
      if (!(error instanceof ConflictError)) throw error;
      if (commit !== undefined) commits.noteConflict(commit);
      this.progress.noteLock();
      backoff.noteConflict(sentMs, sinceMs, timeout);
      throw error;
    }
    if (commit !== undefined) commits.noteCommitted(commit);
    if (!wrote) return;
    this.failedProbes = 0;
    backoff.noteCommit(sentMs, timeout);
  }

  private async committed(commit: Commit, attempt: Attempt): Promise<boolean> {
    if (commit.ran === undefined)
      await this.transact({
        ...attempt,
        names: [],
        writes: true,
        recallable: true,
        decide: () => ({ rows: [] }),
      });
    return commit.ran!;
  }
}
