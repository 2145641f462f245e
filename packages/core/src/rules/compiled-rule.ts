import { type Calendar, UNLIMITED } from '../algorithms/algorithm';
import { PERIOD_MS, readPeriod } from '../algorithms/calendar';
import { traitsOf } from '../algorithms/registry';
import { compileKey, isGlobal, type KeySettings } from '../keys/key';
import type { RequestContext } from '../keys/request-context';
import { after, mapAll, type MaybePromise } from '../maybe-promise';
import { durationAdvice, MAX_LIMIT, readDuration } from '../options/values';
import { platform } from '../platform/platform';
import { shared } from '../shared';
import type { Charge, OnStoreError, StoreRule } from '../store';
import type { Override } from '../types';
import { type Amount, compileAmount } from './amount';
import { CalendarSource } from './calendar-source';
import { compileCost } from './cost';
import { definitionOf } from './definition';
import { FieldReader, type Source, type WarnOnce } from './field-reader';
import type { ParsedRule } from './schema';
import { unitOf } from './unit';

export interface OverridesInForce {
  find(rule: string, key: string): Override | undefined;
  apply(charge: Charge): Charge;
}

export interface RuleSettings extends KeySettings {
  readonly warnOnce?: WarnOnce;
  readonly onStoreError?: OnStoreError | undefined;
  readonly overridesInForce?: OverridesInForce | undefined;
}

type Inputs = [
  key: string,
  limit: number,
  burst: number | undefined,
  window: number | Calendar,
  cost: number | undefined,
];

const NO_BURST: Source<undefined> = () => undefined;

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

const countsByRule = shared('counts', () => new WeakMap<StoreRule, Counts | undefined>());

/** The rule's `count`: whether a response with this status stays charged. There is none when all do. */
export function countsOf(rule: StoreRule): Counts | undefined {
  return countsByRule.get(rule);
}

const awaitingEnd = shared('awaiting-end', () => new WeakSet<StoreRule>());

/** Whether the rule says `release: 'handler'`, and so waits a whole `window` for the end of an abandoned handler. */
export function awaitsHandlerEnd(rule: StoreRule): boolean {
  return awaitingEnd.has(rule);
}

/** Tells one request's concurrency slots from another's. */
function newHolder(): number {
  return 1 + platform.randomInt(2 ** 48 - 1);
}

/** The release of an earlier attempt's slot may reach the store late, and must not free this attempt's slot. */
export function withNewHolder(charge: Charge): Charge {
  return charge.holder === 0 ? charge : { ...charge, holder: newHolder() };
}

/** Writing back the usage of a shorter window would refuse everybody just after the outage. */
const LONG_WINDOW_MS = 3_600_000;

function reconcilesFromMs(onStoreError: OnStoreError | undefined, hasCount: boolean): number {
  if (onStoreError !== undefined) return onStoreError === 'reconcile' ? 0 : Infinity;
  return hasCount ? 0 : LONG_WINDOW_MS;
}

function storeRuleOf(
  definition: ParsedRule & { name: string },
  settings: RuleSettings,
  resetsOnSuccess: boolean,
): StoreRule {
  const { name, algorithm, soft, count = 'all', blockFor = 0, lockout, notifyAt } = definition;
  const traits = traitsOf(algorithm);
  const counts = typeof count === 'function' ? count : COUNTS[count];
  const onStoreError = definition.onStoreError ?? settings.onStoreError;
  const rule: StoreRule = {
    name,
    algorithm,
    traits,
    definition: definitionOf(definition),
    unit: unitOf(definition),
    shadow: definition.mode === 'shadow',
    maxWaitMs: definition.maxWait ?? Infinity,
    queue: definition.queue,
    overdraft: soft && { limit: soft.limit, capacity: soft.limit, windowMs: soft.window },
    blockMs: blockFor,
    // Most charges in flight under 'successful' will count, so it needs confirmations only for its blocks.
    confirms:
      counts !== undefined &&
      (count !== 'successful' || blockFor > 0 || lockout !== undefined || definition.resetOnSuccess === true),
    lockoutsMs: lockout === undefined ? undefined : [lockout].flat(),
    resetsOnSuccess,
    notifyAt: notifyAt === undefined ? undefined : [...new Set([notifyAt].flat())].sort((a, b) => a - b),
    onStoreError,
    // A slot is over when its request is, so there is nothing to write back.
    reconcilesFromMs: traits.holdsSlots ? Infinity : reconcilesFromMs(onStoreError, counts !== undefined),
    ignoresBlocks: false,
    followsResponse: counts !== undefined || traits.holdsSlots,
    outlastsClient: traits.holdsSlots && definition.release !== 'response',
  };
  if (definition.release === 'handler') awaitingEnd.add(rule);
  countsByRule.set(rule, counts);
  return rule;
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
  private readonly limit: Amount;
  private readonly burst: Amount | undefined;
  private readonly calendar: CalendarSource | undefined;
  private readonly window: Source<number | Calendar>;
  private readonly cost: Source<number | undefined>;
  /** For a request that lacks a valid attribute for its cost. */
  private readonly unpriced: StoreRule | undefined;
  /** A key that fell back to the address names no account, so a success under it must clear nothing. */
  private readonly byAddress:
    { readonly requests: WeakSet<RequestContext>; readonly stored: StoreRule } | undefined;
  /** A request that lacks the attribute of its limit has no quota to send a notice about. */
  private readonly withoutNotices: StoreRule | undefined;
  /** The charge of every request, but for its key. Only a rule whose other fields are constants has one. */
  private readonly template: Charge | undefined;
  private readonly overrides: OverridesInForce | undefined;

  constructor(
    readonly definition: ParsedRule & { name: string },
    settings: RuleSettings,
  ) {
    const { name, key, limit, burst, window, anchor, cost = 1, resetOnSuccess = false } = definition;
    this.name = name;
    this.overrides = settings.overridesInForce;
    this.stored = storeRuleOf(definition, settings, resetOnSuccess);
    this.byAddress = resetOnSuccess
      ? { requests: new WeakSet(), stored: storeRuleOf(definition, settings, false) }
      : undefined;
    this.withoutNotices =
      this.stored.notifyAt && storeRuleOf({ ...definition, notifyAt: undefined }, settings, false);
    this.global = isGlobal(key);
    this.computed = [key, limit, burst, window, anchor, cost]
      .flat()
      .some((field) => typeof field === 'function');
    this.key = compileKey(key, settings, name, this.byAddress?.requests);
    this.limit = compileAmount(name, 'limit', limit, settings.warnOnce);
    this.burst = burst === undefined ? undefined : compileAmount(name, 'burst', burst, settings.warnOnce);
    this.cost = compileCost(name, cost, settings.warnOnce);
    this.unpriced =
      typeof cost === 'string'
        ? Object.assign(storeRuleOf({ ...definition, notifyAt: undefined }, settings, false), {
            unpriced: true,
          })
        : undefined;
    this.calendar = this.stored.traits.followsCalendar
      ? new CalendarSource(definition, settings.warnOnce)
      : undefined;
    const windows = new FieldReader(name, 'window', readFixedWindow, durationAdvice);
    this.window =
      this.calendar?.of ??
      (typeof window === 'function' ? windows.call(window) : (): number => window as number);
    const isConstant =
      !this.computed && !resetOnSuccess && !this.stored.traits.holdsSlots && this.calendar === undefined;
    this.template =
      isConstant &&
      typeof cost === 'number' &&
      typeof limit === 'number' &&
      (burst === undefined || typeof burst === 'number')
        ? this.charge(undefined, '', limit, burst, window as number, cost)
        : undefined;
  }

  /** `cost` overrides the rule's own. */
  chargeFor(context: RequestContext, cost: number | undefined): MaybePromise<Charge> {
    const { template } = this;
    if (template === undefined) return this.workOutCharge(context, cost);
    return new ChargeData(
      template.rule,
      this.key(context) as string,
      cost ?? template.cost,
      template.limit,
      template.capacity,
      template.windowMs,
      template.aligned === true,
      undefined,
      0,
    );
  }

  private workOutCharge(context: RequestContext, cost: number | undefined): MaybePromise<Charge> {
    if (this.computed) {
      const sources = [
        this.key,
        this.limit.of,
        this.burst?.of ?? NO_BURST,
        this.window,
        cost === undefined ? this.cost : (): number => cost,
      ];
      const inputs = mapAll<Source<unknown>, unknown>(sources, (source) => source(context));
      return after(inputs, (values) => this.charge(context, ...(values as Inputs)));
    }
    return this.charge(
      context,
      this.key(context) as string,
      this.limit.of(context) as number,
      this.burst?.of(context) as number | undefined,
      this.window(context) as number | Calendar,
      cost ?? (this.cost(context) as number | undefined),
    );
  }

  /**
   * The charge of a typical request, for reading the usage. A `cost` function is not called, because it expects the
   * request that it prices. An unknown limit refuses nothing and refills nothing.
   */
  async typicalCharge(context: RequestContext): Promise<{ charge: Charge; limitKnown: boolean }> {
    const sources = [
      this.key,
      this.limit.ifKnown,
      this.burst?.ifKnown ?? NO_BURST,
      this.calendar?.ifKnown ?? this.window,
    ];
    const inputs = await mapAll<Source<unknown>, unknown>(sources, (source) => source(context));
    const [key, limit, burst, window] = inputs as [
      string,
      number | undefined,
      number | undefined,
      number | Calendar,
    ];
    const { cost } = this.definition;
    const charge = this.charge(context, key, limit ?? 0, burst, window, typeof cost === 'number' ? cost : 1);
    const override = this.overrides?.find(this.name, key);
    const burstKnown = this.burst === undefined || (burst !== undefined && limit !== undefined);
    const limitKnown = override ? burstKnown || override.burst !== null : burstKnown && limit !== undefined;
    return {
      charge: limitKnown ? this.withOverride(charge) : { ...charge, capacity: UNLIMITED },
      limitKnown,
    };
  }

  /** A charge of this rule under the override in force now. The engine does this for every decision. */
  withOverride(charge: Charge): Charge {
    return this.overrides?.apply(charge) ?? charge;
  }

  private storedFor(context: RequestContext, refusesAll: boolean): StoreRule {
    const { byAddress, withoutNotices } = this;
    if (refusesAll && withoutNotices !== undefined && this.limit.isMissing?.(context)) return withoutNotices;
    return byAddress?.requests.has(context) ? byAddress.stored : this.stored;
  }

  /** The template belongs to no request, so it has no `context`. */
  private charge(
    context: RequestContext | undefined,
    key: string,
    limit: number,
    burst: number | undefined,
    window: number | Calendar,
    cost: number | undefined,
  ): Charge {
    if (cost === undefined)
      return { ...this.charge(context, key, 0, burst, window, 1), rule: this.unpriced! };
    const { definition } = this;
    const { traits } = this.stored;
    const capacity = traits.delays ? (definition.queue ?? limit) + 1 : (burst ?? limit);
    const unlimited = limit === Infinity || capacity === Infinity;
    const fixed = typeof window === 'number';
    return new ChargeData(
      context === undefined ? this.stored : this.storedFor(context, limit === 0),
      key,
      cost,
      limit === Infinity ? MAX_LIMIT : limit,
      limit === 0 ? 0 : unlimited ? UNLIMITED : capacity,
      fixed ? window : PERIOD_MS[window.period],
      definition.align !== undefined,
      fixed ? undefined : window,
      traits.holdsSlots ? newHolder() : 0,
    );
  }
}
