import type { Charge } from 'rate-limiter-core';
import { UNLIMITED } from 'rate-limiter-core/algorithms';
import { contextOf, type RequestContext } from 'rate-limiter-core/keys';
import type { CompiledRule } from 'rate-limiter-core/rules';

/** Any window finds a block, and a long one still sees a count. */
const ANY_WINDOW_MS = 30 * 86_400_000;

/** What a request asks of a rule, before any override. A store holds counts, but none of this. */
export interface Terms {
  readonly cost: number;
  readonly limit: number;
  readonly capacity: number;
  readonly windowMs: number;
  readonly aligned: boolean;
  readonly calendar?: Charge['calendar'];
}

/** What is known of a client's terms under one rule. */
export interface KnownTerms {
  /** Those that its attributes give it now. */
  readonly terms?: Terms | undefined;
  /** Those of its last request. */
  readonly last?: Terms | undefined;
}

/** Where a counter's limit was learnt. */
export type LimitSource = 'rule' | 'subject' | 'override' | 'last request';

export function termsOf(charge: Charge): Terms {
  const { cost, limit, capacity, windowMs, aligned, calendar } = charge.configured ?? charge;
  return { cost, limit, capacity, windowMs, aligned: aligned === true, calendar };
}

/** Gives nothing if one of the rule's functions needs a real request. */
function typical(
  rule: CompiledRule,
  context: RequestContext,
): Promise<{ charge: Charge; limitKnown: boolean } | undefined> {
  return rule.typicalCharge(context).catch(() => undefined);
}

/** Gives nothing unless the subject has all that the limit depends on. */
export async function termsFor(rule: CompiledRule, subject: RequestContext): Promise<Terms | undefined> {
  const found = await typical(rule, subject);
  return found?.limitKnown ? termsOf(found.charge) : undefined;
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

function isConstant({ definition: { limit, burst = 0, window } }: CompiledRule): boolean {
  const isFixed = (amount: unknown): boolean => typeof amount === 'number' || amount === 'unlimited';
  return isFixed(limit) && isFixed(burst) && typeof window !== 'function';
}

/** The charge with which to read a counter. It has no source if the limit is not known. */
export async function chargeToRead(
  rule: CompiledRule,
  key: string,
  { terms, last }: KnownTerms,
): Promise<[Charge, LimitSource | undefined]> {
  const bare = await typical(rule, contextOf({ key }));
  const base = bare?.charge ?? chargeWithoutTerms(rule, key);
  const under = ({ limit, capacity, windowMs, calendar }: Terms): Charge =>
    rule.withOverride({ ...(base.configured ?? base), limit, capacity, windowMs, calendar });

  if (terms !== undefined) return [under(terms), isConstant(rule) ? 'rule' : 'subject'];
  if (isConstant(rule)) return [{ ...base, calendar: last?.calendar ?? base.calendar }, 'rule'];
  if (last !== undefined) {
    const charge = under(last);
    return [charge, charge.overridden ? 'override' : 'last request'];
  }
  const hasWindow = typeof rule.definition.window !== 'function';
  if (base.overridden && hasWindow && bare?.limitKnown) return [base, 'override'];
  // A function may have given a bare key its default, which need not be the client's limit.
  return [{ ...base, limit: 0, capacity: UNLIMITED }, undefined];
}
