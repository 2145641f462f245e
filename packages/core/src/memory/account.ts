import { type Algorithm, CEILING, type Quota, type State } from '../algorithms/algorithm';
import type { Fingerprint } from './fingerprint';
import type { Records } from './records';

/** One key's state under one algorithm, opened for the length of one store call. */
export class Account implements State, Fingerprint {
  high = 0;
  low = 0;
  stamp = 0;
  used = 0;
  extra = 0;
  entries: number[] | undefined = undefined;
  /** The clock, or the last charge's time if the clock has stepped back behind it. */
  now = 0;
  inUse = 0;
  private clock = 0;

  constructor(
    private readonly records: Records,
    private readonly algorithm: Algorithm,
    private readonly quota: Quota,
  ) {}

  open(clock: number): this {
    this.records.load(this, clock);
    this.clock = clock;
    this.now = Math.max(clock, this.stamp);
    this.inUse = this.algorithm.used(this, this.quota, this.now);
    return this;
  }

  /** The least wait until `cost` fits: 0 if it does now, and Infinity if it never can. */
  waitMs(cost: number): number {
    const { capacity } = this.quota;
    return capacity === 0 || cost > capacity ? Infinity : this.drainMs(capacity - cost);
  }

  drainMs(target: number): number {
    if (this.inUse <= target) return 0;
    return Math.min(
      CEILING,
      this.algorithm.drainMs(this, this.quota, target, this.now) + this.now - this.clock,
    );
  }

  charge(cost: number): void {
    if (cost === 0) return;
    this.algorithm.charge(this, this.quota, Math.min(cost, CEILING - this.inUse), this.now);
    this.inUse = this.algorithm.used(this, this.quota, this.now);
  }

  giveBack(amount: number, chargedAt: number): void {
    this.algorithm.giveBack(this, this.quota, amount, chargedAt, this.now);
    this.inUse = this.algorithm.used(this, this.quota, this.now);
  }

  save(): void {
    if (this.inUse === 0) this.records.delete(this);
    else this.records.save(this, this.clock + this.drainMs(0), this.inUse / this.quota.capacity, this.clock);
  }
}
