import { randomInt } from 'node:crypto';
import type { Calendar } from '../algorithms/algorithm';
import { RateLimiterError } from '../errors';
import { compileKey, isGlobal, type KeySettings } from '../keys/key';
import { textOf } from '../keys/text';
import type { Visit } from '../keys/visit';
import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import type { Charge, Counter } from '../store';
import type { Attrs } from '../types';
import { calendarOf, type Period, PERIOD_MS, readPeriod } from './calendar';
import type { ParsedRule } from './schema';
import { show } from './validate';
import { durationAdvice, MAX_LIMIT, readDuration, readWhole, wholeAdvice } from './values';

type Source<T> = (visit: Visit) => MaybePromise<T>;
type Inputs = [key: string, limit: number, burst: number | undefined, window: number | Period, cost: number];

/**
 * A charge, with the way back to its rule. What waits for a remote store is made by a class: once V8 sees a burst of
 * one literal's objects outlive a collection, it makes them all in old space, which doubles the cost of a call.
 */
export class RuleCharge implements Charge {
  constructor(
    readonly counter: CompiledRule,
    readonly key: string,
    readonly cost: number,
    readonly limit: number,
    readonly capacity: number,
    readonly windowMs: number,
    readonly aligned: boolean,
    readonly calendar: Calendar | undefined,
    readonly holder: number,
  ) {}
}

const COUNTS = {
  all: undefined,
  failed: (status: number): boolean => status >= 400,
  successful: (status: number): boolean => status < 400,
};

/** As a window, 'day' and 'week' are calendar periods. */
function readFixedWindow(value: unknown): number | undefined {
  return readPeriod(value) === undefined ? readDuration(value) : undefined;
}

/** A valid rule, ready to turn requests into charges. */
export class CompiledRule implements Counter {
  readonly name: string;
  readonly algorithm: Counter['algorithm'];
  readonly shadow: boolean;
  readonly maxWaitMs: number;
  readonly overdraft: Counter['overdraft'];
  readonly blockMs: number;
  readonly confirms: boolean;
  readonly global: boolean;
  /** Whether a response with this status stays charged; absent when all do. */
  readonly counts: ((status: number) => unknown) | undefined;
  /** Whether the end of the response changes the charge. */
  readonly followsResponse: boolean;
  /** Whether any field is a function, and so may answer with a promise. */
  readonly computed: boolean;
  readonly key: Source<string>;
  private readonly limit: Source<number>;
  private readonly burst: Source<number | undefined>;
  private readonly window: Source<number | Period>;
  private readonly cost: Source<number>;
  private readonly calendars: Partial<Record<Period, Calendar>> = {};

  constructor(
    readonly definition: ParsedRule & { name: string },
    settings: KeySettings,
  ) {
    const { soft, count = 'all', key, limit, burst, window, cost = 1 } = definition;
    this.name = definition.name;
    this.algorithm = definition.algorithm;
    this.shadow = definition.mode === 'shadow';
    this.maxWaitMs = definition.maxWait ?? Infinity;
    this.overdraft = soft && { limit: soft.limit, capacity: soft.limit, windowMs: soft.window };
    this.blockMs = definition.blockFor ?? 0;
    this.counts = typeof count === 'function' ? count : COUNTS[count];
    this.confirms = this.counts !== undefined && this.blockMs > 0;
    this.followsResponse = this.counts !== undefined || this.algorithm === 'concurrency';
    this.global = isGlobal(key);
    this.computed = [key, limit, burst, window, cost].flat().some((field) => typeof field === 'function');
    this.key = compileKey(key, settings, this.name);
    this.limit = this.amount('limit', limit);
    this.burst = burst === undefined ? (): undefined => undefined : this.amount('burst', burst);
    this.cost = this.amount('cost', cost);
    if (typeof window !== 'function') this.window = (): number | Period => window;
    else if (this.algorithm !== 'calendar-window')
      this.window = this.call('window', window, readFixedWindow, durationAdvice);
    else this.window = this.call('window', window, readPeriod, () => "must be 'day', 'week' or 'month'");
  }

  /** `cost` overrides the rule's own. */
  chargeFor(visit: Visit, cost: number | undefined): MaybePromise<RuleCharge> {
    if (this.computed) {
      const sources = [
        this.key,
        this.limit,
        this.burst,
        this.window,
        cost === undefined ? this.cost : (): number => cost,
      ];
      const inputs = mapAll<Source<unknown>, unknown>(sources, (source) => source(visit));
      return after(inputs, (values) => this.charge(...(values as Inputs)));
    }
    return this.charge(
      this.key(visit) as string,
      this.limit(visit) as number,
      this.burst(visit) as number | undefined,
      this.window(visit) as number | Period,
      cost ?? (this.cost(visit) as number),
    );
  }

  private charge(
    key: string,
    limit: number,
    burst: number | undefined,
    window: number | Period,
    cost: number,
  ): RuleCharge {
    const { algorithm, definition } = this;
    const capacity = algorithm === 'leaky-bucket' ? (definition.queue ?? limit) + 1 : (burst ?? limit);
    const fixed = typeof window === 'number';
    return new RuleCharge(
      this,
      key,
      cost,
      limit,
      limit === 0 ? 0 : capacity,
      fixed ? window : PERIOD_MS[window],
      definition.align !== undefined,
      fixed ? undefined : (this.calendars[window] ??= calendarOf(window, definition.timeZone)),
      algorithm === 'concurrency' ? randomInt(1, 2 ** 48) : 0,
    );
  }

  private amount(option: string, field: ParsedRule['limit']): Source<number> {
    if (typeof field === 'number') return () => field;
    if (typeof field === 'function') {
      const read = (value: unknown): number | undefined => readWhole(value, 0, MAX_LIMIT);
      return this.call(option, field, read, () => wholeAdvice(0, MAX_LIMIT));
    }
    const values = new Map(Object.entries(field.values));
    const otherwise = field.default ?? Math.min(...values.values());
    return ({ attrs }) => values.get(textOf(attrs[field.by]) ?? '') ?? otherwise;
  }

  private call<T>(
    option: string,
    compute: (request: unknown, attrs: Attrs) => unknown,
    read: (value: unknown) => T | undefined,
    advice: (value: unknown) => string,
  ): Source<T> {
    const check = (result: unknown): T => {
      const value = read(result);
      if (value !== undefined) return value;
      const message = `The result of "${option}" in rule "${this.name}" ${advice(result)}; got ${show(result)}.`;
      throw new RateLimiterError('INVALID_RESULT', message, { option });
    };
    return (visit) => after(adopt(compute(visit.request, visit.attrs)), check);
  }
}
