import { lotOf } from '../clients';

const BUCKETS = 1 << 18;

/**
 * For each rule, no less than the most that a key had in use. Keys share buckets, so this covers every client in fixed
 * memory, where `Peaks` may have only a sample.
 */
export class Ceilings {
  private readonly highest: Float64Array;

  constructor(private readonly ruleCount: number) {
    this.highest = new Float64Array(BUCKETS * ruleCount);
  }

  /** `used` has a number for each rule. */
  note(key: string, used: readonly number[]): void {
    const at = this.placeOf(key);
    for (let rule = 0; rule < used.length; rule++)
      this.highest[at + rule] = Math.max(this.highest[at + rule]!, used[rule]!);
  }

  /** True for every key that went past one of the limits, and for a few others. */
  mayExceed(key: string, limits: readonly number[]): boolean {
    const at = this.placeOf(key);
    return limits.some((limit, rule) => this.highest[at + rule]! > limit);
  }

  private placeOf(key: string): number {
    return Math.floor(lotOf(key) * BUCKETS) * this.ruleCount;
  }
}
