import { type Amendment, counterOf } from '../store';
import type { Amender } from './amender';

const MOST_RESETS = 1000;

/**
 * A store ignores the refund of a charge that is older than a reset. It goes by the time, so it cannot tell the order
 * within one millisecond, or under a test's clock that stands still. This does, for the resets of one limiter.
 */
export class RecentResets {
  /** For the decisions that are made from now until the next reset. */
  amender: Amender;
  private readonly numbers = new Map<string, number>();
  private count = 0;
  /** The number of the last reset of all keys. */
  private countAtResetAll = 0;

  constructor(private readonly direct: Amender) {
    this.amender = this.guarded();
  }

  note(amendments: readonly Amendment[]): void {
    for (const { action, charge } of amendments) {
      if (action !== 'reset') continue;
      if (this.numbers.size >= MOST_RESETS) this.numbers.clear();
      this.numbers.set(counterOf(charge), ++this.count);
      this.amender = this.guarded();
    }
  }

  noteAll(): void {
    this.numbers.clear();
    this.countAtResetAll = ++this.count;
    this.amender = this.guarded();
  }

  /** For a decision that is made now: keeps from the store what a later reset makes pointless. */
  private guarded(): Amender {
    const { count, direct } = this;
    const applies = (amendment: Amendment): boolean =>
      amendment.action !== 'refund' ||
      // A slot is found by its holder, so its release harms no other.
      Boolean(amendment.charge.holder) ||
      (this.numbers.get(counterOf(amendment.charge.reservation?.estimate ?? amendment.charge)) ?? 0) <= count;
    const amend: Amender['amend'] = (amendments) => {
      if (this.count === count) return direct.amend(amendments);
      // One test's late settlement must not reach the next test's counts.
      if (count < this.countAtResetAll) return Promise.resolve([]);
      return direct.amend(amendments.map((each) => (applies(each) ? each : { ...each, amount: 0 })));
    };
    return { ...direct, amend };
  }
}
