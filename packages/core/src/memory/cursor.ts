import { type CounterRecord, type Part, PARTS, type RecordCursor } from '../evaluator/storage';
import { platform } from '../platform/platform';
import type { StoreRule, Target } from '../store';
import { type Fingerprint, fingerprint } from './fingerprint';
import type { Position, Records } from './records';

type PartSeeds = Record<Part, Fingerprint>;

function idOf({ algorithm, name }: StoreRule): string {
  return `${algorithm}\n${name}`;
}

/** Every record is in one table, so each part of each rule hashes its keys with a seed of its own. */
export class CounterSeeds {
  private byRule = new WeakMap<StoreRule, PartSeeds>();
  /** How often each rule has been given new seeds. */
  private readonly renewals = new Map<string, number>();
  /** Made at first use, because Workers has no random values at the top level. */
  private secret: Fingerprint | undefined;

  /** The table does not know whose a record is, so a rule forgets its records by no longer finding them. */
  renew(rule: StoreRule): void {
    this.renewals.set(idOf(rule), (this.renewals.get(idOf(rule)) ?? 0) + 1);
    this.byRule = new WeakMap();
  }

  of(rule: StoreRule): PartSeeds {
    let seeds = this.byRule.get(rule);
    if (seeds === undefined) {
      const secret = (this.secret ??= {
        high: platform.randomInt(2 ** 32) | 0,
        low: platform.randomInt(2 ** 32) | 0,
      });
      const seed = (part: Part): Fingerprint =>
        fingerprint(`${part}\n${idOf(rule)}\n${this.renewals.get(idOf(rule)) ?? 0}`, secret, {
          high: 0,
          low: 0,
        });
      this.byRule.set(
        rule,
        (seeds = Object.fromEntries(PARTS.map((part) => [part, seed(part)])) as PartSeeds),
      );
    }
    return seeds;
  }
}

export class TableCursor implements RecordCursor, Position {
  high = 0;
  low = 0;
  record = 0;
  version = 0;
  /** A cursor nearly always serves the same rule as the last time, which spares it the look-up of the seeds. */
  private rule: StoreRule | undefined = undefined;
  private partSeeds!: PartSeeds;

  constructor(
    private readonly records: Records,
    private readonly seeds: CounterSeeds,
  ) {}

  forgetSeeds(): void {
    this.rule = undefined;
  }

  moveTo({ rule, key }: Target, part: Part): Fingerprint {
    if (rule !== this.rule) this.partSeeds = this.seeds.of((this.rule = rule));
    return fingerprint(key, part === 'main' ? this.partSeeds.main : this.partSeeds[part], this);
  }

  load(target: Target, part: Part, into: CounterRecord, now: number): void {
    this.moveTo(target, part);
    this.records.load(this, into, now);
  }

  save(record: CounterRecord, usedShare: number, now: number): void {
    this.records.save(this, record, usedShare, now);
  }

  delete(): void {
    this.records.delete(this);
  }

  pin(): void {
    this.records.pin(this);
  }
}
