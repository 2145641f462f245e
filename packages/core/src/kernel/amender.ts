import type { Amendment, AmendResult } from '../store';

/** A decision's way back to the store that took its charges. */
export interface Amender {
  /** Never rejects: the store reports its own outage. It answers nothing for changes that are no longer wanted. */
  amend(amendments: readonly Amendment[]): Promise<readonly (AmendResult | undefined)[]>;
  /** Keeps the store open until the work is over. */
  track(work: Promise<unknown>): void;
  epochMs(): number;
}
