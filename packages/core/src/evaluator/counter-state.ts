import { type Algorithm, CEILING, type Quota } from '../algorithms/algorithm';
import type { Target } from '../store';
import { algorithmFor, type CounterRecord, type Part, type RecordCursor } from './storage';

/** A working copy of one record, with its rule's arithmetic. It is opened for one store call, and then used again. */
export class CounterState implements CounterRecord {
  oldest = NaN;
  stamp = NaN;
  since = NaN;
  expiresAt = NaN;
  used = 0;
  extra = 0;
  entries: unknown = undefined;
  /** The clock, or the last charge's time if the clock has stepped back behind it. */
  now = NaN;
  inUse = 0;
  private clock = NaN;

  private algorithm!: Algorithm;
  private quota!: Quota;

  constructor(private readonly cursor: RecordCursor) {}

  open(target: Target, part: Part, quota: Quota, clock: number): this {
    this.algorithm = algorithmFor(target.rule, part);
    this.quota = quota;
    this.clear();
    this.cursor.load(target, part, this, clock);
    this.clock = clock;
    this.now = Math.max(clock, this.stamp);
    this.inUse = this.algorithm.used(this, this.quota, this.now);
    if (this.stamp - clock > quota.windowMs) this.rewind();
    return this;
  }

  /** The least wait until `cost` fits: 0 if it does now, and Infinity if it never can. */
  waitMs(cost: number): number {
    const { capacity } = this.quota;
    return capacity === 0 || cost > capacity ? Infinity : this.drainMs(capacity - cost);
  }

  drainMs(target: number): number {
    if (this.inUse <= target) return 0;
    const drainedAt = this.now + this.algorithm.drainMs(this, this.quota, target, this.now);
    // If the rule has become stricter since the last charge, the record expires before it has drained.
    return Math.min(CEILING, Math.min(drainedAt, this.expiresAt) - this.clock);
  }

  charge(cost: number): void {
    if (cost === 0) return;
    if (this.inUse === 0) {
      this.clear();
      this.since = this.now;
    }
    this.algorithm.charge(this, this.quota, Math.min(cost, CEILING - this.inUse), this.now);
    this.recount();
  }

  /** Charges without touching what is stored, and answers the time until nothing would be in use. */
  preview(cost: number): number {
    if (this.entries === undefined) {
      this.charge(cost);
      return this.drainMs(0);
    }
    // The entries are the stored ones, and may be too many to copy. Each expires by itself, so the cost can stand alone.
    this.expiresAt = Infinity;
    const [inUse, drainMs] = [this.inUse, this.drainMs(0)];
    this.inUse = 0;
    this.charge(cost);
    this.inUse += inUse;
    return Math.max(drainMs, this.drainMs(0));
  }

  refund(amount: number, chargedAt: number): void {
    // A slot is found by its holder instead.
    if (!this.mayHold(chargedAt) && !this.algorithm.traits.holdsSlots) return;
    this.algorithm.refund(this, this.quota, amount, chargedAt, this.now);
    this.recount();
  }

  /** As `refund`, for a charge that `keepOnly` may have moved to a later time. */
  refundMoved(amount: number, chargedAt: number): void {
    const { inUse } = this;
    const counts = this.mayHold(chargedAt) && chargedAt + this.quota.windowMs > this.now;
    this.refund(amount, chargedAt);
    if (counts && this.inUse === inUse) this.keepOnly(inUse - amount);
  }

  /** Lowers the usage to `units`. They are charged anew, and can still be refunded through `refundMoved`. */
  keepOnly(units: number): void {
    if (this.inUse <= units) return;
    const { since } = this;
    this.restart(Math.max(0, units));
    this.since = since;
  }

  /** Answers the time until nothing is in use. */
  save(): number {
    const drainMs = this.drainMs(0);
    this.expiresAt = this.clock + drainMs;
    if (this.inUse === 0) this.cursor.delete();
    else this.cursor.save(this, this.inUse / this.quota.capacity, this.clock);
    return drainMs;
  }

  pin(): void {
    this.cursor.pin?.();
  }

  delete(target: Target, part: Part, clock: number): void {
    this.cursor.load(target, part, this, clock);
    this.cursor.delete();
  }

  /** An earlier charge is gone, by a reset or with time. So is a later one, from before the clock stepped back. */
  private mayHold(chargedAt: number): boolean {
    return chargedAt >= this.since && chargedAt <= this.stamp;
  }

  /** The clock has stepped back by more than a window. The usage counts from now, so that nobody waits out the gap. */
  private rewind(): void {
    const { algorithm, inUse } = this;
    this.now = this.clock;
    if (algorithm.rewind === undefined) this.restart(inUse);
    else algorithm.rewind(this, this.now);
    this.save();
  }

  /** Replaces the usage with one charge of `units`. */
  private restart(units: number): void {
    this.clear();
    this.inUse = 0;
    this.charge(units);
  }

  private clear(): void {
    this.stamp = this.since = this.oldest = this.used = this.extra = 0;
    this.expiresAt = Infinity;
    this.entries = undefined;
  }

  private recount(): void {
    this.inUse = this.algorithm.used(this, this.quota, this.now);
    this.expiresAt = Infinity;
  }
}
