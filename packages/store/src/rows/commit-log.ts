import { platform } from 'rate-limiter-core/platform';
import { nameOf } from './documents';
import type { Row, RowValues } from './row';
import { ROW_FORMAT } from './row-storage';

const MOST_IN_DOUBT = 1000;

export interface Commit {
  readonly number: string;
  /** Nothing while that is unknown. */
  ran: boolean | undefined;
}

/**
 * Tells whether a transaction ran, on a backend that cannot. Each such transaction writes its number to a row that only
 * this store uses. If it ran, the next one reads that number. Once a later one has written the row, it no longer can.
 */
export class CommitLog {
  readonly name = nameOf('commits', platform.randomText(12, 'base64url'));
  private readonly inDoubt = new Map<string, Commit>();
  private count = 0;
  private expiresAt = 0;

  /** Gives the row for a transaction that has read `stored`. It is kept until `untilMs` at least. */
  begin(stored: readonly RowValues[], untilMs = 0): { commit: Commit; row: Row } {
    const last = this.inDoubt.get(stored.find(({ id }) => id === this.name.id)?.state ?? '');
    if (last !== undefined) this.end(last, true);
    if (this.inDoubt.size >= MOST_IN_DOUBT) this.end(this.inDoubt.values().next().value!, false);
    const commit: Commit = { number: String(++this.count), ran: undefined };
    this.inDoubt.set(commit.number, commit);
    const expiresAt = (this.expiresAt = Math.max(this.expiresAt, untilMs));
    return {
      commit,
      row: { ...this.name, format: ROW_FORMAT, state: commit.number, blockedUntil: 0, expiresAt },
    };
  }

  noteCommitted(commit: Commit): void {
    this.end(commit, true);
    for (const earlier of this.inDoubt.values()) this.end(earlier, false);
  }

  noteConflict(commit: Commit): void {
    this.end(commit, false);
  }

  private end(commit: Commit, ran: boolean): void {
    commit.ran = ran;
    this.inDoubt.delete(commit.number);
  }
}
