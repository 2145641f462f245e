import type { Decision } from 'rate-limiter-core';
import type { Admin } from 'rate-limiter-limiter/admin';
import {
  isNearLimit,
  possibleRequestOutcomes,
  possibleRuleOutcomes,
  requestOutcome,
  ruleOutcome,
} from './outcomes';

export type Labels = Readonly<Record<string, string>>;
export type Sample = readonly [labels: Labels, value: number];

const MOST_FALLBACK_RULES = 1000;

/** Counts by outcome, with those of degraded decisions apart. */
class Counts {
  private readonly normal = new Map<string, { count: number }>();
  private readonly degraded = new Map<string, { count: number }>();

  add(outcome: string, degraded: boolean, amount: 0 | 1): void {
    const cells = degraded ? this.degraded : this.normal;
    const cell = cells.get(outcome);
    if (cell === undefined) cells.set(outcome, { count: amount });
    else cell.count += amount;
  }

  samples(labels: Labels): Sample[] {
    return [this.normal, this.degraded].flatMap((cells) => {
      const degraded = String(cells === this.degraded);
      return [...cells].map(([outcome, { count }]): Sample => [{ ...labels, outcome, degraded }, count]);
    });
  }
}

class RuleCounts extends Counts {
  nearLimit = 0;
  places = Infinity;
}

/** One limiter's decisions as plain numbers. The libraries hash labels on every call, so they get only totals. */
export class Tally {
  private readonly requests = new Counts();
  private readonly refusals = new Map(['limit', 'blocked', 'denied', 'store'].map((reason) => [reason, 0]));
  private readonly rules = new Map<string, RuleCounts>();
  /** The list of rules leaves these out, so they are known only once they have decided. */
  private readonly fallbackRules = new Set<string>();
  private readonly degradedValues: readonly boolean[];

  constructor(private readonly admin: Admin) {
    this.degradedValues = admin.store.remote ? [false, true] : [false];
    for (const degraded of this.degradedValues)
      for (const outcome of possibleRequestOutcomes(degraded)) this.requests.add(outcome, degraded, 0);
  }

  readonly count = (decision: Decision): void => {
    const { allowed, degraded, reason } = decision;
    this.requests.add(requestOutcome(decision), degraded, 1);
    if (reason !== null) this.refusals.set(reason, (this.refusals.get(reason) ?? 0) + 1);
    for (const result of decision.results) {
      const counts = this.rules.get(result.rule) ?? this.meet(result.rule, degraded);
      if (counts === undefined) continue;
      counts.add(ruleOutcome(result, decision), degraded, 1);
      if (allowed && result.allowed && isNearLimit(result, counts.places)) counts.nearLimit++;
    }
  };

  requestSamples(): Sample[] {
    this.followOverload();
    return this.requests.samples({});
  }

  refusalSamples(): Sample[] {
    this.followOverload();
    return [...this.refusals].map(([reason, count]) => [{ reason }, count]);
  }

  ruleSamples(): Sample[] {
    this.followRules();
    return [...this.rules].flatMap(([rule, counts]) => counts.samples({ rule }));
  }

  nearLimitSamples(): Sample[] {
    this.followRules();
    return [...this.rules].map(([rule, counts]) => [{ rule }, counts.nearLimit]);
  }

  /** Gives nothing for a rule that was removed while its decision was on the way. */
  private meet(name: string, degraded: boolean): RuleCounts | undefined {
    this.followRules();
    if (!this.rules.has(name) && degraded && this.fallbackRules.size < MOST_FALLBACK_RULES) {
      this.fallbackRules.add(name);
      this.rules.set(name, new RuleCounts());
    }
    return this.rules.get(name);
  }

  /** Starts the series of shed requests at zero. A middleware with the option may be made after the export starts. */
  private followOverload(): void {
    if (this.refusals.has('overload') || this.admin.overload().length === 0) return;
    this.refusals.set('overload', 0);
    this.requests.add('shed', false, 0);
  }

  /** No event tells of new rules, so this runs at each reading and at each unknown name. */
  private followRules(): void {
    const inForce = new Set<string>();
    for (const { definition: rule } of this.admin.rules()) {
      const counts = this.rules.get(rule.name) ?? new RuleCounts();
      this.rules.set(rule.name, counts);
      inForce.add(rule.name);
      counts.places = rule.queue === undefined ? Infinity : Number(rule.queue) + 1;
      for (const degraded of this.degradedValues)
        for (const outcome of possibleRuleOutcomes(rule)) counts.add(outcome, degraded, 0);
    }
    for (const name of this.rules.keys())
      if (!inForce.has(name) && !this.fallbackRules.has(name)) this.rules.delete(name);
  }
}
