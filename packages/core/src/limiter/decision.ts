import type { RuleCharge } from '../rules/compiled-rule';
import type { RuleSet } from '../rules/rule-set';
import type { Verdict } from '../store';
import type { Cost, Decision, RuleResult } from '../types';
import { type Books, Settlement } from './settlement';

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

/** A decision. What is not in the public type is in `#` fields, which loggers and JSON leave out. */
export class Outcome implements Decision {
  allowed = true;
  rule: string | null = null;
  limit = Infinity;
  remaining = Infinity;
  retryAfterMs = 0;
  resetAfterMs = 0;
  delayMs = 0;
  soft = false;
  degraded = false;
  denied = false;
  readonly results: RuleResult[];
  readonly #rules: RuleSet;
  readonly #charges: readonly RuleCharge[];
  readonly #verdicts: readonly Verdict[];
  readonly #books: Books | undefined;
  #tightest = -1;
  #settlement: Settlement | undefined;
  #passage: unknown;

  /** `books` is absent when nothing was stored. */
  constructor(rules: RuleSet, charges: readonly RuleCharge[], verdicts: readonly Verdict[], books?: Books) {
    this.#rules = rules;
    this.#charges = charges;
    this.#verdicts = verdicts;
    this.#books = books;
    const results = (this.results = new Array<RuleResult>(charges.length));
    let tightest: RuleResult | undefined;
    for (let i = 0; i < charges.length; i++) {
      const result = (results[i] = resultOf(charges[i]!, verdicts[i]!));
      if (result.shadow) continue;
      if (result.soft) this.soft = true;
      if (result.delayMs > this.delayMs) this.delayMs = result.delayMs;
      if (tightest === undefined || isTighter(result, tightest)) {
        tightest = result;
        this.#tightest = i;
      }
    }
    if (tightest === undefined) return;
    this.allowed = tightest.allowed;
    this.rule = tightest.rule;
    this.limit = tightest.limit;
    this.remaining = tightest.remaining;
    this.retryAfterMs = tightest.retryAfterMs;
    this.resetAfterMs = tightest.resetAfterMs;
  }

  /** A refusal that comes from no rule. */
  static refusal(rules: RuleSet, cause: 'denied' | 'degraded', retryAfterMs: number): Outcome {
    const outcome = new Outcome(rules, [], []);
    return Object.assign(outcome, { allowed: false, limit: 0, remaining: 0, retryAfterMs, [cause]: true });
  }

  /** In the order of `results`. */
  get charges(): readonly RuleCharge[] {
    return this.#charges;
  }

  /** The result that the decision's own fields come from. */
  get tightest(): RuleResult | undefined {
    return this.#tightest < 0 ? undefined : this.results[this.#tightest];
  }

  get settlement(): Settlement {
    const books = this.allowed ? this.#books : undefined;
    return (this.#settlement ??= new Settlement(this.#charges, this.#verdicts, books));
  }

  /** Where the HTTP gates note which of them a request has passed. */
  get passage(): unknown {
    return this.#passage;
  }

  set passage(passage: unknown) {
    this.#passage = passage;
  }

  async settle(cost: Cost): Promise<void> {
    await this.settlement.settle(this.#rules.costsOf(cost));
  }

  refund(): Promise<void> {
    return this.settlement.refund();
  }

  release(): Promise<void> {
    return this.settlement.release();
  }
}
