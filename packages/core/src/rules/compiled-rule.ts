import { randomInt } from 'node:crypto';
import { traitsOf } from '../algorithms';
import type { Calendar } from '../algorithms/algorithm';
import { RateLimiterError } from '../errors';
import { compileKey, isGlobal, type KeySettings } from '../keys/key';
import { textOf } from '../keys/text';
import type { RequestContext } from '../keys/request-context';
import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import type { Charge, StoreRule } from '../store';
import type { Attrs } from '../types';
import { type Period, PERIOD_MS, readPeriod } from '../algorithms/calendar';
import type { ParsedRule } from './schema';
import { show } from './validate';
import { durationAdvice, MAX_LIMIT, readDuration, readWhole, wholeAdvice } from './values';

type Source<T> = (context: RequestContext) => MaybePromise<T>;
type Inputs = [key: string, limit: number, burst: number | undefined, window: number | Period, cost: number];

/**
 * What waits for a remote store is made by a class: once V8 sees a burst of one literal's objects outlive a collection,
 * it makes them all in old space, which doubles the cost of a call.
 */
class ChargeData implements Charge {
  constructor(
    readonly rule: StoreRule,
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

type Counts = (status: number) => unknown;

const countsByRule = new WeakMap<StoreRule, Counts | undefined>();

/** The rule's `count`: whether a response with this status stays charged. There is none when all do. */
export function countsOf(rule: StoreRule): Counts | undefined {
  return countsByRule.get(rule);
}

/** Tells one request's concurrency slots from another's. */
export function newHolder(): number {
  return randomInt(1, 2 ** 48);
}

/** A valid rule, ready to turn requests into charges. */
export class CompiledRule {
  readonly name: string;
  /** What a store gets to see of it. */
  readonly stored: StoreRule;
  readonly global: boolean;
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
    const {
      name,
      algorithm,
      soft,
      count = 'all',
      key,
      limit,
      burst,
      window,
      cost = 1,
      blockFor = 0,
    } = definition;
    const traits = traitsOf(algorithm);
    const counts = typeof count === 'function' ? count : COUNTS[count];
    this.name = name;
    this.stored = {
      name,
      algorithm,
      traits,
      shadow: definition.mode === 'shadow',
      maxWaitMs: definition.maxWait ?? Infinity,
      overdraft: soft && { limit: soft.limit, capacity: soft.limit, windowMs: soft.window },
      blockMs: blockFor,
      confirms: counts !== undefined && blockFor > 0,
      followsResponse: counts !== undefined || traits.holdsSlots,
    };
    countsByRule.set(this.stored, counts);
    this.global = isGlobal(key);
    this.computed = [key, limit, burst, window, cost].flat().some((field) => typeof field === 'function');
    this.key = compileKey(key, settings, this.name);
    this.limit = this.amount('limit', limit);
    this.burst = burst === undefined ? (): undefined => undefined : this.amount('burst', burst);
    this.cost = this.amount('cost', cost);
    if (typeof window !== 'function') this.window = (): number | Period => window;
    else if (!traits.followsCalendar)
      this.window = this.call('window', window, readFixedWindow, durationAdvice);
    else this.window = this.call('window', window, readPeriod, () => "must be 'day', 'week' or 'month'");
  }

  /** `cost` overrides the rule's own. */
  chargeFor(context: RequestContext, cost: number | undefined): MaybePromise<Charge> {
    if (this.computed) {
      const sources = [
        this.key,
        this.limit,
        this.burst,
        this.window,
        cost === undefined ? this.cost : (): number => cost,
      ];
      const inputs = mapAll<Source<unknown>, unknown>(sources, (source) => source(context));
      return after(inputs, (values) => this.charge(...(values as Inputs)));
    }
    return this.charge(
      this.key(context) as string,
      this.limit(context) as number,
      this.burst(context) as number | undefined,
      this.window(context) as number | Period,
      cost ?? (this.cost(context) as number),
    );
  }

  private charge(
    key: string,
    limit: number,
    burst: number | undefined,
    window: number | Period,
    cost: number,
  ): Charge {
    const { definition } = this;
    const { traits } = this.stored;
    const capacity = traits.delays ? (definition.queue ?? limit) + 1 : (burst ?? limit);
    const fixed = typeof window === 'number';
    return new ChargeData(
      this.stored,
      key,
      cost,
      limit,
      limit === 0 ? 0 : capacity,
      fixed ? window : PERIOD_MS[window],
      definition.align !== undefined,
      fixed
        ? undefined
        : (this.calendars[window] ??= { period: window, timeZone: definition.timeZone ?? 'UTC' }),
      traits.holdsSlots ? newHolder() : 0,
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
    return (context) => after(adopt(compute(context.request, context.attrs)), check);
  }
}
