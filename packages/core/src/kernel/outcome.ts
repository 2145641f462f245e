import { UNLIMITED } from '../algorithms/algorithm';
import type { RequestContext } from '../keys/request-context';
import { platform } from '../platform/platform';
import type { RuleSet } from '../rules/rule-set';
import type { Charge, ChargeResult } from '../store';
import type { Attrs, Cost, Decision, RuleResult } from '../types';
import type { Duration } from '../types/rule';
import type { Amender } from './amender';
import { checked, flagOf } from './arguments';
import { issueReceipt, receiptTtlMs } from './receipt';
import { Settlement, type UnansweredSlots } from './settlement';

const NO_RULE = {
  allowed: true,
  rule: null,
  limit: Infinity,
  remaining: Infinity,
  retryAfterMs: 0,
  resetAfterMs: 0,
};

/** How many more such requests fit. */
function headroom({ remaining, cost }: RuleResult): number {
  return cost > 1 ? remaining / cost : remaining;
}

/** Whether `a` says more than `b`: a refusal with a longer wait, else less left, else for longer. */
export function isTighter(a: RuleResult, b: RuleResult): boolean {
  if (a.allowed !== b.allowed) return b.allowed;
  if (!a.allowed) return a.retryAfterMs > b.retryAfterMs;
  return headroom(a) === headroom(b) ? a.resetAfterMs > b.resetAfterMs : headroom(a) < headroom(b);
}

export function resultOf(
  { rule, key, cost, limit, capacity }: Charge,
  chargeResult: ChargeResult,
): RuleResult {
  const unlimited = capacity === UNLIMITED;
  const blocked = chargeResult.blockedMs > 0;
  const shown = unlimited ? Infinity : rule.traits.delays ? limit : capacity;
  return {
    rule: rule.name,
    key,
    unit: rule.unit!,
    allowed: chargeResult.allowed,
    shadow: rule.shadow,
    soft: chargeResult.soft,
    blocked,
    cost,
    limit: shown,
    // A store counts in doubles. Math.max hands V8 a small integer, which needs no allocation of its own.
    used: Math.max(0, chargeResult.used),
    remaining: unlimited && !blocked ? Infinity : Math.min(shown, chargeResult.remaining),
    retryAfterMs: chargeResult.retryAfterMs,
    resetAfterMs: chargeResult.resetAfterMs,
    delayMs: chargeResult.delayMs,
  };
}

interface Inner {
  readonly context: RequestContext;
  readonly rules: RuleSet;
  charges: readonly Charge[];
  chargeResults: readonly ChargeResult[];
  readonly amender: Amender | undefined;
  readonly tightest: RuleResult | undefined;
  settlement: Settlement | undefined;
  earlier: Outcome | undefined;
  unjudged?: readonly Charge[];
  receipt?: string;
}

/** A decision. What is not in the public type is in a `#` field, which loggers and JSON leave out. */
export class Outcome implements Decision {
  readonly allowed: boolean;
  readonly reason: Decision['reason'];
  readonly rule: string | null;
  readonly limit: number;
  readonly remaining: number;
  readonly retryAfterMs: number;
  readonly resetAfterMs: number;
  readonly delayMs: number;
  readonly soft: boolean;
  readonly degraded: boolean;
  readonly denied: boolean;
  readonly results: RuleResult[];
  readonly #inner: Inner;

  /** `amender` is absent when nothing was stored. */
  constructor(
    context: RequestContext,
    rules: RuleSet,
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
    amender?: Amender,
  ) {
    const results = new Array<RuleResult>(charges.length);
    let tightest: RuleResult | undefined;
    let delayMs = 0;
    let soft = false;
    for (let i = 0; i < charges.length; i++) {
      const result = (results[i] = resultOf(charges[i]!, chargeResults[i]!));
      if (result.shadow) continue;
      if (result.soft) soft = true;
      if (result.delayMs > delayMs) delayMs = result.delayMs;
      if (tightest === undefined || isTighter(result, tightest)) {
        tightest = result;
      }
    }
    const own = tightest ?? NO_RULE;
    this.allowed = own.allowed;
    this.reason = own.allowed ? null : tightest!.blocked ? 'blocked' : 'limit';
    this.rule = own.rule;
    this.limit = own.limit;
    this.remaining = own.remaining;
    this.retryAfterMs = own.retryAfterMs;
    this.resetAfterMs = own.resetAfterMs;
    this.delayMs = delayMs;
    this.soft = soft;
    this.degraded = false;
    this.denied = false;
    this.results = results;
    this.#inner = {
      context,
      rules,
      charges,
      chargeResults,
      amender,
      tightest,
      settlement: undefined,
      earlier: undefined,
    };
  }

  /** A refusal that comes from no rule. */
  static refusal(
    context: RequestContext,
    rules: RuleSet,
    reason: 'denied' | 'store' | 'overload',
    retryAfterMs: number,
    unjudged: readonly Charge[] = [],
  ): Outcome {
    const cause = { reason, denied: reason === 'denied', degraded: reason === 'store' };
    const outcome = new Outcome(context, rules, [], []);
    outcome.#inner.unjudged = unjudged;
    return Object.assign(outcome, { allowed: false, limit: 0, remaining: 0, retryAfterMs }, cause);
  }

  get context(): RequestContext {
    return this.#inner.context;
  }

  /** As `charges`, but a refusal that comes from no rule still tells what the request would have been charged. */
  get askedCharges(): readonly Charge[] {
    return this.#inner.unjudged ?? this.#inner.charges;
  }

  get attrs(): Attrs {
    return this.#inner.context.attrs;
  }

  get request(): unknown {
    return this.#inner.context.request;
  }

  /** Makes `release` and `refund` of this admitted decision free these slots too. */
  alsoRelease(unanswered: UnansweredSlots): void {
    const inner = this.#inner;
    inner.settlement = new Settlement(inner.charges, inner.chargeResults, inner.amender, unanswered);
    inner.charges = [...inner.charges, ...unanswered.charges];
  }

  /** Makes the settlement of this admitted decision reach charges that took no part in it. Call it before `alsoRelease`. */
  alsoCharge(charges: readonly Charge[], chargeResults: readonly ChargeResult[]): void {
    const inner = this.#inner;
    inner.charges = [...inner.charges, ...charges];
    inner.chargeResults = [...inner.chargeResults, ...chargeResults];
  }

  /** Takes the reservations out of `results`. The settlement still reaches them. */
  hideReservations(): void {
    const inner = this.#inner;
    const { charges, chargeResults, unjudged } = inner;
    const isShown = (_: unknown, i: number): boolean => charges[i]!.reservation === undefined;
    const isHidden = (_: unknown, i: number): boolean => !isShown(_, i);
    // Unanswered slots have no result, so the settlement is made while the two lists are still in step.
    inner.settlement = this.settlement;
    inner.charges = [...charges.filter(isShown), ...charges.filter(isHidden)];
    inner.chargeResults = chargeResults.filter(isShown);
    if (unjudged !== undefined)
      inner.unjudged = unjudged.filter(({ reservation }) => reservation === undefined);
    this.results.splice(0, Infinity, ...this.results.filter(isShown));
  }

  /** In the order of `results`, followed by any that `alsoCharge`, `alsoRelease` and `hideReservations` put there. */
  get charges(): readonly Charge[] {
    return this.#inner.charges;
  }

  /** In the order of `charges`. */
  get chargeResults(): readonly ChargeResult[] {
    return this.#inner.chargeResults;
  }

  /** The result that the decision's own fields come from. */
  get tightest(): RuleResult | undefined {
    return this.#inner.tightest;
  }

  get settlement(): Settlement {
    const amender = this.allowed ? this.#inner.amender : undefined;
    return (this.#inner.settlement ??= new Settlement(
      this.#inner.charges,
      this.#inner.chargeResults,
      amender,
    ));
  }

  /** Makes `settle`, `refund` and `release` reach the rules that an earlier decision on the same work charged. */
  alsoSettle(earlier: Outcome): void {
    this.#inner.earlier = earlier;
  }

  async settle(total: Cost, options?: { partial?: boolean }): Promise<{ exceeded: boolean }> {
    const partial = flagOf('partial', checked(options, 'partial').partial);
    const costs = this.#inner.rules.costsOf(total);
    const exceeded = await Promise.all(this.settlements.map((each) => each.settle(costs, partial)));
    return { exceeded: exceeded.includes(true) };
  }

  receipt(options?: { ttl?: Duration }): string {
    const ttlMs = receiptTtlMs(checked(options, 'ttl').ttl);
    const { rules } = this.#inner;
    const amender = this.parts.map((part) => part.#inner.amender).find(Boolean);
    const expiresAt = (amender?.epochMs() ?? platform.epochMs()) + ttlMs;
    return (this.#inner.receipt ??= issueReceipt(rules, this.settlements, expiresAt, this.degraded));
  }

  async refund(): Promise<void> {
    await Promise.all(this.settlements.map((settlement) => settlement.refund()));
  }

  async release(): Promise<void> {
    await Promise.all(this.settlements.map((settlement) => settlement.release()));
  }

  /** This decision and the earlier ones on the same work. */
  private get parts(): Outcome[] {
    return [this, ...(this.#inner.earlier?.parts ?? [])];
  }

  private get settlements(): Settlement[] {
    return this.parts.map(({ settlement }) => settlement);
  }
}
