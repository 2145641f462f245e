import { type Algorithm, CEILING, type Quota } from '../algorithms/algorithm';
import { type Fingerprint, fingerprint } from './fingerprint';
import type { Loaded, Records } from './records';

/** One key's state under one algorithm, opened for the length of one store call and then used again. */
export class Account implements Loaded {
  record = 0;
  version = 0;
  oldest = NaN;
  high = 0;
  low = 0;
  stamp = NaN;
  used = 0;
  extra = 0;
  entries: number[] | undefined = undefined;
  /** The clock, or the last charge's time if the clock has stepped back behind it. */
  now = NaN;
  inUse = 0;
  private clock = NaN;

  private algorithm!: Algorithm;
  private quota!: Quota;

  constructor(private readonly records: Records) {}

  open(algorithm: Algorithm, quota: Quota, key: string, seed: Fingerprint, clock: number): this {
    this.algorithm = algorithm;
    this.quota = quota;
    this.stamp = this.oldest = this.used = this.extra = 0;
    this.entries = undefined;
    fingerprint(key, seed, this);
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

  /** Answers the time until nothing is in use. */
  save(): number {
    const drainMs = this.drainMs(0);
    if (this.inUse === 0) this.records.delete(this);
    else this.records.save(this, this.clock + drainMs, this.inUse / this.quota.capacity, this.clock);
    return drainMs;
  }
}
