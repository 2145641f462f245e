import { RateLimiterError } from '../errors';
import type { RequestContext } from '../keys/request-context';
import { after, mapAll, type MaybePromise } from '../maybe-promise';
import { show } from '../options/validate';
import { nearest, readWhole, wholeAdvice } from '../options/values';
import type { Charge } from '../store';
import type { Cost } from '../types';
import { CompiledRule, type RuleSettings } from './compiled-rule';
import { Deferral } from './deferral';
import { Matcher } from './matcher';
import type { ParsedRule } from './schema';

/** A cost for each rule that a caller named or meant. */
export type Costs = ReadonlyMap<string, number>;

export function readCost(value: unknown): number {
  const cost = readWhole(value, 0, Number.MAX_SAFE_INTEGER);
  if (cost !== undefined) return cost;
  const message = `A cost ${wholeAdvice(0, Number.MAX_SAFE_INTEGER)}; got ${show(value)}.`;
  throw new RateLimiterError('INVALID_ARGUMENT', message, { option: 'cost' });
}

function isThenable(value: object): boolean {
  return typeof (value as Partial<PromiseLike<unknown>>).then === 'function';
}

/** Whether `value` holds its values in fields, which a promise, a Map or an array does not. */
export function isRecord(value: unknown): boolean {
  return Object.prototype.toString.call(value) === '[object Object]' && !isThenable(value as object);
}

export function checkCostTable(cost: object): void {
  if (isRecord(cost)) return;
  const got = isThenable(cost) ? 'a promise. Await it first' : show(cost);
  const message = `A cost must be a number, or a plain object such as { tokens: 5 }; got ${got}.`;
  throw new RateLimiterError('INVALID_ARGUMENT', message, { option: 'cost' });
}

export function fitsNoRule(anyRule: string, amount: number): RateLimiterError {
  const example = `{ ${JSON.stringify(anyRule)}: ${amount} }`;
  const message = `None of the rules declares "cost", so one number fits none. Name the rule, as in ${example}.`;
  return new RateLimiterError('INVALID_ARGUMENT', message, { option: 'cost' });
}

export function ruleNamed<Named extends { name: string }>(rules: readonly Named[], name: string): Named {
  const rule = rules.find((candidate) => candidate.name === name);
  if (rule !== undefined) return rule;
  const names = rules.map((candidate) => candidate.name);
  const guess = nearest(String(name), names);
  const advice = guess === undefined ? `The rules are ${show(names)}.` : `Did you mean "${guess}"?`;
  throw new RateLimiterError('UNKNOWN_RULE', `There is no rule ${show(name)}. ${advice}`);
}

/** Rules that are decided together. */
export class RuleSet {
  readonly rules: readonly CompiledRule[];
  readonly deferral: Deferral | undefined;
  private readonly matcher: Matcher<CompiledRule> | undefined;
  private readonly computed: boolean;

  /** `scope` sets the counters apart from others of the same name, as a route's are. */
  constructor(
    definitions: readonly ParsedRule[],
    settings: RuleSettings,
    private readonly scope?: string,
  ) {
    this.rules = definitions.map((definition) => {
      const name = [scope, definition.name].filter(Boolean).join(' ') || 'default';
      return new CompiledRule(Object.freeze({ ...definition, name }), settings);
    });
    this.matcher = definitions.some(({ match }) => match !== undefined) ? new Matcher(this.rules) : undefined;
    this.computed = this.rules.some((rule) => rule.computed);
    this.deferral = Deferral.of(this.rules);
  }

  matching(context: RequestContext): MaybePromise<readonly CompiledRule[]> {
    return this.matcher === undefined || context.bare ? this.rules : this.matcher.select(context);
  }

  chargesFor(context: RequestContext, costs: Costs | undefined): MaybePromise<Charge[]> {
    const { rules } = this;
    if (
      this.matcher !== undefined ||
      this.computed ||
      context.applied !== undefined ||
      this.defersFor(context)
    )
      return this.chargesWhenKnown(context, costs);
    // Most requests come this way, so it makes no closure.
    const charges = new Array<Charge>(rules.length);
    for (let i = 0; i < rules.length; i++)
      charges[i] = rules[i]!.chargeFor(context, costs?.get(rules[i]!.name)) as Charge;
    return charges;
  }

  /** The rules that a cost is for when it is one number. */
  get takingCost(): readonly CompiledRule[] {
    return this.rules.length > 1
      ? this.rules.filter((rule) => rule.definition.cost !== undefined)
      : this.rules;
  }

  /** Works out which rules a caller's cost is for, so that 1,500 tokens never become 1,500 requests. */
  costsOf(cost: Cost): Costs {
    if (typeof cost === 'object' && cost !== null) {
      checkCostTable(cost);
      const fullName = (name: string): string =>
        this.scope === undefined || name.startsWith(this.scope) ? name : `${this.scope} ${name}`;
      return new Map(
        Object.entries(cost).map(([name, value]) => [
          ruleNamed(this.rules, fullName(name)).name,
          readCost(value),
        ]),
      );
    }
    const amount = readCost(cost);
    const meant = this.takingCost;
    if (meant.length === 0 && this.rules.length > 0) throw fitsNoRule(this.rules[0]!.name, amount);
    return new Map(meant.map((rule) => [rule.name, amount]));
  }

  private defersFor({ point }: RequestContext): boolean {
    return this.deferral !== undefined && point !== undefined && point !== 'late';
  }

  private chargesWhenKnown(context: RequestContext, costs: Costs | undefined): MaybePromise<Charge[]> {
    return after(this.matching(context), (rules) => {
      const { applied } = context;
      const due = applied === undefined ? rules : rules.filter((rule) => !applied.includes(rule.stored));
      if (this.defersFor(context)) return this.deferral!.chargesFor(context, due);
      const chargeFor = (rule: CompiledRule): MaybePromise<Charge> =>
        rule.chargeFor(context, costs?.get(rule.name));
      return this.computed ? mapAll(due, chargeFor) : (due.map(chargeFor) as Charge[]);
    });
  }
}
