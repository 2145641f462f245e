import { mayComeLater } from '../keys/key';
import type { RequestContext } from '../keys/request-context';
import { mapAll, type MaybePromise } from '../maybe-promise';
import type { Charge } from '../store';
import type { CompiledRule } from './compiled-rule';
import { attrNamedBy, attrsOfLimit, isAbsent } from './field-reader';
import { attrsOfTable, tablesOf } from './table';

/** The attributes that a rule names. */
interface Needs {
  /** Without these it has no limit. */
  readonly required: readonly string[];
  readonly all: readonly string[];
}

function matchedAttrs({ definition: { match } }: CompiledRule): string[] {
  return typeof match === 'object' ? Object.keys(match.attrs ?? {}) : [];
}

function needsOf(rule: CompiledRule): Needs {
  const { key } = rule.definition;
  const required = attrsOfLimit(rule.definition);
  const ofKey = [key].flat().flatMap((part) => attrNamedBy(part) ?? []);
  const ofTables = tablesOf(rule.definition).flatMap(attrsOfTable);
  return { required, all: [...required, ...ofKey, ...ofTables, ...matchedAttrs(rule)] };
}

function lacksAny({ attrs }: RequestContext, names: readonly string[]): boolean {
  for (const name of names) if (isAbsent(attrs[name])) return true;
  return false;
}

function chargeIfAny(rule: CompiledRule, context: RequestContext): MaybePromise<Charge | undefined> {
  try {
    const charge = rule.chargeFor(context, undefined);
    return charge instanceof Promise ? charge.catch(() => undefined) : charge;
  } catch {
    return undefined;
  }
}

/** Works out which rules of a set have what they need, for a request whose authentication may be yet to run. */
export class Deferral {
  private readonly needs: ReadonlyMap<CompiledRule, Needs>;
  /** A rule that does not match without one of these may match later. */
  private readonly matched: readonly string[];

  private constructor(rules: readonly CompiledRule[]) {
    this.needs = new Map(rules.map((rule) => [rule, needsOf(rule)]));
    this.matched = [...new Set(rules.flatMap(matchedAttrs))];
  }

  /** There is none if no rule reads anything that authentication could set. */
  static of(rules: readonly CompiledRule[]): Deferral | undefined {
    const mayWait = (rule: CompiledRule): boolean =>
      rule.computed ||
      typeof rule.definition.match === 'function' ||
      [rule.definition.key ?? 'ip'].flat().some(mayComeLater) ||
      needsOf(rule).all.length > 0;
    return rules.some(mayWait) ? new Deferral(rules) : undefined;
  }

  /** The charges of those of `rules` that can be decided at the request's point. */
  chargesFor(context: RequestContext, rules: readonly CompiledRule[]): MaybePromise<Charge[]> {
    context.onMissingKey = context.point === 'early' ? 'throw' : 'forgive';
    const charges = new Array<MaybePromise<Charge | undefined>>(rules.length);
    let isKnown = true;
    for (let i = 0; i < rules.length; i++) {
      charges[i] = this.isReady(rules[i]!, context) ? chargeIfAny(rules[i]!, context) : undefined;
      if (charges[i] instanceof Promise) isKnown = false;
    }
    return isKnown
      ? this.keepReady(context, charges as (Charge | undefined)[])
      : this.keepReadyLater(context, charges);
  }

  private async keepReadyLater(
    context: RequestContext,
    charges: MaybePromise<Charge | undefined>[],
  ): Promise<Charge[]> {
    return this.keepReady(context, await mapAll(charges, (charge) => charge));
  }

  private keepReady(context: RequestContext, charges: (Charge | undefined)[]): Charge[] {
    context.onMissingKey = undefined;
    const isComplete = !charges.includes(undefined);
    if (!isComplete || lacksAny(context, this.matched)) context.isSplit = true;
    return (isComplete ? charges : charges.filter((charge) => charge !== undefined)) as Charge[];
  }

  private isReady(rule: CompiledRule, context: RequestContext): boolean {
    const { required, all } = this.needs.get(rule)!;
    // A request that is split before any rule is looked at is one for which `attrs` has failed.
    if (context.point === 'early') return !lacksAny(context, all) && !(context.isSplit && rule.computed);
    // No handler runs for an answered request, so it needs no slot.
    return !lacksAny(context, required) && !(context.point === 'answered' && rule.stored.traits.holdsSlots);
  }
}
