import type { RuleCharge } from '../rules/compiled-rule';
import type { RuleSet } from '../rules/rule-set';
import type { Verdict } from '../store';
import type { Cost, Decision, RuleResult } from '../types';
import { type Books, Settlement, type UnansweredSlots } from './settlement';

const UNLIMITED = {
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

function resultOf({ counter, key, cost, limit, capacity }: RuleCharge, verdict: Verdict): RuleResult {
  const shown = counter.algorithm === 'leaky-bucket' ? limit : capacity;
  return {
    rule: counter.name,
    key,
    allowed: verdict.allowed,
    shadow: counter.shadow,
    soft: verdict.soft,
    blocked: verdict.blockedMs > 0,
    cost,
    limit: shown,
    remaining: Math.min(shown, verdict.remaining),
    retryAfterMs: verdict.retryAfterMs,
    resetAfterMs: verdict.resetAfterMs,
    delayMs: verdict.delayMs,
  };
}

interface Inner {
  readonly rules: RuleSet;
  charges: readonly RuleCharge[];
  readonly verdicts: readonly Verdict[];
  readonly books: Books | undefined;
  readonly tightest: RuleResult | undefined;
  settlement: Settlement | undefined;
  earlier: Outcome | undefined;
}

/** A decision. What is not in the public type is in a `#` field, which loggers and JSON leave out. */
export class Outcome implements Decision {
  readonly allowed: boolean;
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

  /** `books` is absent when nothing was stored. */
  constructor(rules: RuleSet, charges: readonly RuleCharge[], verdicts: readonly Verdict[], books?: Books) {
    const results = new Array<RuleResult>(charges.length);
    let tightest: RuleResult | undefined;
    let delayMs = 0;
    let soft = false;
    for (let i = 0; i < charges.length; i++) {
      const result = (results[i] = resultOf(charges[i]!, verdicts[i]!));
      if (result.shadow) continue;
      if (result.soft) soft = true;
      if (result.delayMs > delayMs) delayMs = result.delayMs;
      if (tightest === undefined || isTighter(result, tightest)) {
        tightest = result;
      }
    }
    const own = tightest ?? UNLIMITED;
    this.allowed = own.allowed;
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
    this.#inner = { rules, charges, verdicts, books, tightest, settlement: undefined, earlier: undefined };
  }

  /** A refusal that comes from no rule. */
  static refusal(rules: RuleSet, cause: 'denied' | 'degraded', retryAfterMs: number): Outcome {
    const outcome = new Outcome(rules, [], []);
    return Object.assign(outcome, { allowed: false, limit: 0, remaining: 0, retryAfterMs, [cause]: true });
  }

  /** Makes `release` and `refund` of this admitted decision free these slots too. */
  alsoRelease(unanswered: UnansweredSlots): void {
    const inner = this.#inner;
    inner.settlement = new Settlement(inner.charges, inner.verdicts, inner.books, unanswered);
    inner.charges = [...inner.charges, ...unanswered.charges];
  }

  /** In the order of `results`, followed by any that `alsoRelease` added. */
  get charges(): readonly RuleCharge[] {
    return this.#inner.charges;
  }

  /** In the order of `results`. */
  get verdicts(): readonly Verdict[] {
    return this.#inner.verdicts;
  }

  /** The result that the decision's own fields come from. */
  get tightest(): RuleResult | undefined {
    return this.#inner.tightest;
  }

  get settlement(): Settlement {
    const books = this.allowed ? this.#inner.books : undefined;
    return (this.#inner.settlement ??= new Settlement(this.#inner.charges, this.#inner.verdicts, books));
  }

  /** Makes `settle`, `refund` and `release` reach the rules that an earlier decision on the same work charged. */
  alsoSettle(earlier: Outcome): void {
    this.#inner.earlier = earlier;
  }

  async settle(cost: Cost): Promise<void> {
    const costs = this.#inner.rules.costsOf(cost);
    await this.withEarlier((settlement) => settlement.settle(costs));
  }

  refund(): Promise<void> {
    return this.withEarlier((settlement) => settlement.refund());
  }

  release(): Promise<void> {
    return this.withEarlier((settlement) => settlement.release());
  }

  private withEarlier(step: (settlement: Settlement) => Promise<void>): Promise<void> {
    const { earlier } = this.#inner;
    const own = step(this.settlement);
    return earlier === undefined ? own : Promise.all([own, earlier.withEarlier(step)]).then(() => undefined);
  }
}
