import type { MaybePromise } from '../maybe-promise';
import type { Amendment, AmendResult, StoreRule } from '../store';
import type { Stats } from '../types';
import type { Outcome } from './outcome';
import type { DecisionRequest } from './request';

/** One step on the way to the store. It overrides what it takes part in, and the rest passes through. */
export abstract class Stage {
  /** The kernel sets it when it puts the list together. */
  next!: Stage;

  /** Whether a limiter with these rules has this stage in its list. */
  isUsedBy(_rules: readonly StoreRule[]): boolean {
    return true;
  }

  /** The request has at least one charge. */
  decide(request: DecisionRequest): MaybePromise<Outcome> {
    return this.next.decide(request);
  }

  /** Rejects if a block or a reset does not reach the store. */
  amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    return this.next.amend(amendments);
  }

  /** Deletes every count and block of these rules. */
  forget(rules: readonly StoreRule[]): Promise<void> {
    return this.next.forget(rules);
  }

  /** The store stays open until this is over. It must not reject. */
  close(): MaybePromise<void> {}
}

/** The end of the list, which has no `next`. */
export interface StoreStage extends Stage {
  stats(): Stats;
}
