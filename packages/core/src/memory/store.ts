import * as z from 'zod/mini';
import { RuleEvaluator } from '../evaluator/rule-evaluator';
import { validate } from '../options/validate';
import { callback, fields, wholeNumber } from '../options/values';
import { platform } from '../platform/platform';
import type { Cancel } from '../platform/types';
import type {
  Amendment,
  AmendResult,
  Charge,
  ChargeResult,
  Mode,
  Notify,
  StoreContract,
  StoreRule,
} from '../store';
import type { BlockedKey, Stats, Store } from '../types';
import { Blocks } from './blocks';
import { CounterSeeds, TableCursor } from './cursor';
import { MemoryDocuments } from './documents';
import { Records } from './records';
import { admitInPlace, recordWithRoom } from './shortcut';
import { NONE } from './table';

export interface MemoryStoreOptions {
  /** The most counters held at once. Default 1,000,000. */
  maxKeys?: number | string;
  /** Epoch milliseconds, for tests and replays. Default `Date.now`. */
  clock?: () => number;
}

/** Few enough that the first sweep, in code not yet optimised, takes only a few milliseconds. */
const SWEEP_STEPS = 1024;
const IDLE_SWEEP_MS = 250;
const BUSY_SWEEP_MS = 1;
const LONGEST_SWEEP_MS = 3_600_000;
const WARN_EVERY_MS = 60_000;

export class MemoryStore implements StoreContract {
  readonly kind = 'memory';
  readonly remote = false;
  readonly names = new Set<string>();
  readonly documents = new MemoryDocuments(() => this.now());
  private readonly users = new Set<Notify>();
  private readonly records: Records;
  private readonly blocks: Blocks;
  private readonly evaluator: RuleEvaluator;
  /** One for each position in a request. */
  private readonly shortcutCursors: TableCursor[] = [];
  private readonly seeds = new CounterSeeds();
  private readonly cursors: TableCursor[] = [];
  /** Whether a second limiter has ever used it. */
  private shared = false;
  private opened = false;
  private evictions = 0;
  private warnedAt = -Infinity;
  private sweepDelayMs = Infinity;
  private cancelSweep: Cancel | undefined;

  constructor(
    private readonly maxKeys: number = 1_000_000,
    readonly clock: (() => number) | undefined = undefined,
  ) {
    this.records = new Records(maxKeys, () => this.reportEviction());
    this.blocks = new Blocks(maxKeys, () => this.reportEviction());
    this.evaluator = new RuleEvaluator({
      createCursor: (): TableCursor => this.createCursor(),
      blocks: this.blocks,
    });
  }

  open(notify: Notify): () => void {
    [this.shared, this.opened] = [this.opened, true];
    this.users.add(notify);
    return () => {
      this.users.delete(notify);
      if (this.users.size === 0) this.sweepIn(Infinity);
    };
  }

  decide(charges: readonly Charge[], mode: Mode): ChargeResult[] {
    if (this.sweepDelayMs > IDLE_SWEEP_MS) this.sweepIn(IDLE_SWEEP_MS);
    const now = this.now();
    return (
      (mode === 'peek' ? undefined : this.shortcut(charges, now)) ?? this.evaluator.decide(charges, mode, now)
    );
  }

  amend(amendments: readonly Amendment[]): AmendResult[] {
    if (this.sweepDelayMs > IDLE_SWEEP_MS) this.sweepIn(IDLE_SWEEP_MS);
    const now = this.now();
    return amendments.map((amendment) => this.evaluator.amend(amendment, now));
  }

  /** Applies an amendment as if at an earlier time. The key must have no later charge. */
  amendAt(amendment: Amendment, atMs: number): AmendResult {
    return this.evaluator.amend(amendment, atMs);
  }

  /** Decides as if at an earlier time. The key must have no later charge. */
  decideAt(charge: Charge, mode: Mode, atMs: number): ChargeResult {
    return this.evaluator.decide([charge], mode, atMs)[0]!;
  }

  blocked(rules: readonly StoreRule[]): BlockedKey[] {
    return this.blocks.list(rules, this.now());
  }

  forget(rules: readonly StoreRule[]): void {
    if (!this.shared) return this.clear();
    for (const rule of rules) {
      this.seeds.renew(rule);
      for (const { key } of this.blocks.list([rule], -Infinity)) this.blocks.lift({ rule, key });
    }
    for (const cursor of this.cursors) cursor.forgetSeeds();
  }

  /** Forgets the counts and blocks of every rule. */
  clear(): void {
    this.records.sweep(Infinity, Infinity);
    this.blocks.clear();
  }

  stats(): Stats {
    return {
      store: this.kind,
      healthy: true,
      keys: this.records.size + this.blocks.size,
      evictions: this.evictions,
    };
  }

  now(): number {
    return this.clock === undefined ? platform.epochMs() : Math.floor(this.clock());
  }

  private createCursor(): TableCursor {
    const cursor = new TableCursor(this.records, this.seeds);
    this.cursors.push(cursor);
    return cursor;
  }

  /** Admits all of the charges, or changes nothing. */
  private shortcut(charges: readonly Charge[], now: number): ChargeResult[] | undefined {
    const { shortcutCursors: cursors } = this;
    const { table } = this.records;
    for (let i = 0; i < charges.length; i++)
      if (charges[i]!.rule.traits.history !== 'slices') return undefined;
    for (let i = 0; i < charges.length; i++) {
      const charge = charges[i]!;
      const cursor = (cursors[i] ??= this.createCursor());
      cursor.record = recordWithRoom(table, cursor.moveTo(charge, 'main'), charge, now);
      if (cursor.record === NONE || this.blocks.leftMs(charge, now) > 0) return undefined;
    }
    const results = new Array<ChargeResult>(charges.length);
    for (let i = 0; i < charges.length; i++)
      results[i] = admitInPlace(table, cursors[i]!.record, charges[i]!, now);
    return results;
  }

  // The timer only frees memory: every answer checks expiry for itself.
  private sweepIn(delayMs: number): void {
    this.cancelSweep?.();
    this.sweepDelayMs = this.users.size === 0 ? Infinity : delayMs;
    if (this.sweepDelayMs === Infinity) return;
    this.cancelSweep = platform.appClock.inBackground(delayMs, () => this.sweep());
  }

  private sweep(): void {
    const now = this.now();
    const freed = this.records.sweep(SWEEP_STEPS, now) + this.blocks.sweep(SWEEP_STEPS, now);
    const size = this.records.size + this.blocks.size;
    if (size === 0) this.sweepIn(Infinity);
    else if (freed > SWEEP_STEPS / 16) this.sweepIn(BUSY_SWEEP_MS);
    else if (size > SWEEP_STEPS) this.sweepIn(IDLE_SWEEP_MS);
    // A small store that nobody uses has little to free, so it wakes less and less.
    else this.sweepIn(Math.min(this.sweepDelayMs * 2, LONGEST_SWEEP_MS));
  }

  private reportEviction(): void {
    this.evictions++;
    const now = this.now();
    if (now - this.warnedAt < WARN_EVERY_MS) return;
    this.warnedAt = now;
    const message = `The memory store is full at ${this.maxKeys} keys and forgets live counts (${this.evictions} so far). Raise maxKeys.`;
    // Later, because a listener may call the limiter, and the table is in the middle of a change.
    queueMicrotask(() => this.users.forEach((notify) => notify('warning', { code: 'STORE_FULL', message })));
  }
}

const optionsSchema = fields({
  maxKeys: z.optional(wholeNumber(1, 1e9)),
  clock: z.optional(callback<() => number>()),
});

/** Counts in this process. The default store. */
export function memoryStore(options: MemoryStoreOptions = {}): Store {
  const { maxKeys, clock } = validate(optionsSchema, options);
  return new MemoryStore(maxKeys, clock);
}
