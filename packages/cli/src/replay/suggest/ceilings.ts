import { lotOf } from '../clients';

const BUCKETS = 1 << 18;

/**
 * For each rule, no less than the most that a key had in use. Keys share buckets, so this covers every client in fixed
 * memory, where `Peaks` may have only a sample.
 */
export class Ceilings {
  private readonly byRule: Map<string, Float64Array>;
  private lastKey = '';
  private lastBucket = this.hash('');

  constructor(rules: readonly string[]) {
    this.byRule = new Map(rules.map((rule) => [rule, new Float64Array(BUCKETS)]));
  }

  note(rule: string, key: string, used: number): void {
    const ceilings = this.byRule.get(rule)!;
    const bucket = this.bucketOf(key);
    if (used > ceilings[bucket]!) ceilings[bucket] = used;
  }

  /** Gives a test that holds for every key that went past one of the limits, and for a few others. */
  above(limits: ReadonlyMap<string, number>): (key: string) => boolean {
    const marks = new Uint8Array(BUCKETS);
    for (const [rule, limit] of limits)
      this.byRule.get(rule)!.forEach((used, bucket) => (marks[bucket]! |= Number(used > limit)));
    return (key) => marks[this.bucketOf(key)] === 1;
  }

  /** Several rules in a row have the same key. */
  private bucketOf(key: string): number {
    if (key !== this.lastKey) this.lastBucket = this.hash((this.lastKey = key));
    return this.lastBucket;
  }

  private hash(key: string): number {
    return Math.floor(lotOf(key) * BUCKETS);
  }
}
