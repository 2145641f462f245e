import type { Charge } from 'rate-limiter-core';
import { UNLIMITED } from 'rate-limiter-core/algorithms';
import type { RequestContext } from 'rate-limiter-core/keys';
import type { CompiledRule } from 'rate-limiter-core/rules';
import type { Parts } from 'rate-limiter-limiter';
import type { Definition } from '../rule-summary';
import type { Counter } from './counter';

const MOST_PLANS = 8;
/** Any window finds a block, and a long one still sees a count. */
const ANY_WINDOW_MS = 30 * 86_400_000;

/** The charge with which to read a counter, and how much of it is known to be the client's. */
export interface Terms {
  readonly charge: Charge;
  /** Absent if the limit is not known. */
  readonly source: 'rule' | 'lookup' | 'override' | 'last request' | undefined;
  /** A bucket refills at the pace of its limit, and a count lasts as long as its window. */
  readonly usedKnown: boolean;
  readonly costKnown: boolean;
}

function isConstant({ limit, burst = 0, window }: Definition): boolean {
  const isFixed = (amount: unknown): boolean => typeof amount === 'number' || amount === 'unlimited';
  return isFixed(limit) && isFixed(burst) && typeof window !== 'function';
}

/** Gives nothing if one of the rule's functions needs a real request. */
function typical(
  { rule }: Counter,
  context: RequestContext,
): Promise<{ charge: Charge; limitKnown: boolean } | undefined> {
  return rule.typicalCharge(context).catch(() => undefined);
}

export function chargeWithoutTerms({ stored }: CompiledRule, key: string): Charge {
  const calendar = { period: 'month', timeZone: 'UTC', unknown: true } as const;
  return {
    rule: stored,
    key,
    cost: 1,
    limit: 0,
    capacity: UNLIMITED,
    windowMs: ANY_WINDOW_MS,
    // The Redis script needs a holder for a concurrency rule. A peek takes no slot, so any will do.
    holder: stored.traits.holdsSlots ? 1 : 0,
    calendar: stored.traits.followsCalendar ? calendar : undefined,
  };
}

export async function termsOf(engine: Parts, counter: Counter): Promise<Terms> {
  const { rule, key, subject, last } = counter;
  const { definition } = rule;
  const bare = await typical(counter, engine.kernel.subjects.contextOf({ key }));
  const base = bare?.charge ?? chargeWithoutTerms(rule, key);
  const hasWindow = typeof definition.window !== 'function';
  const terms = (charge: Charge, source: Terms['source']): Terms => ({
    charge: { ...charge, cost: last?.cost ?? charge.cost },
    source,
    usedKnown: source !== undefined || (hasWindow && !rule.stored.traits.refills),
    costKnown: last !== undefined || typeof definition.cost !== 'function',
  });

  const looked = subject && (await typical(counter, subject));
  if (looked?.limitKnown) return terms(looked.charge, isConstant(definition) ? 'rule' : 'lookup');
  if (isConstant(definition)) return terms({ ...base, calendar: last?.calendar ?? base.calendar }, 'rule');

  if (last !== undefined) {
    const { limit, capacity, windowMs, calendar } = last;
    const charge = rule.withOverride({ ...(base.configured ?? base), limit, capacity, windowMs, calendar });
    return terms(charge, charge.overridden ? 'override' : 'last request');
  }
  if (base.overridden && hasWindow && bare?.limitKnown) return terms(base, 'override');
  // A function may have given a bare key its default, which need not be the client's limit.
  return terms({ ...base, limit: 0, capacity: UNLIMITED }, undefined);
}

/** Where the limit comes from a table and the client's entry is not known: the charge under each entry. */
export async function chargesByPlan(engine: Parts, counter: Counter): Promise<[plan: string, Charge][]> {
  const { limit, window } = counter.rule.definition;
  if (typeof limit !== 'object' || typeof window === 'function') return [];
  const names = Object.keys(limit.values);
  if (names.length > MOST_PLANS) return [];
  const plans: [string, Charge][] = [];
  // No table lists this value, so it gets the default.
  for (const name of limit.default === undefined ? names : [...names, '\0']) {
    const context = engine.kernel.subjects.contextOf({ key: counter.key });
    context.attrs = { [limit.by]: name };
    const found = await typical(counter, context);
    if (!found?.limitKnown) return [];
    plans.push([name === '\0' ? `any other ${limit.by}` : `${limit.by} ${name}`, found.charge]);
  }
  return plans;
}
