import type { Decision } from 'rate-limiter-core';
import { shedOf } from 'rate-limiter-limiter/admin';
import type { Outcome, Totals } from './types';

export type Counts = Record<Outcome, number>;

const SHED_TOTALS = { high: 'shedHigh', normal: 'shedNormal', low: 'shedLow' } as const;

function add<K extends string>(into: Record<K, number>, from: Record<K, number>): void {
  for (const name in from) into[name] += from[name];
}

/** The counts of one bar of the charts. */
export class Step {
  readonly rules = new Map<string, Counts>();
  readonly totals: Totals = {
    ...{ admitted: 0, delayed: 0, refused: 0, shadow: 0 },
    ...{ denied: 0, blocked: 0, unavailable: 0, degraded: 0, storeCalls: 0, storeMs: 0 },
    ...{ shedHigh: 0, shedNormal: 0, shedLow: 0, overloadMarks: 0, outageMarks: 0, ruleChanges: 0 },
  };

  of(rule: string): Counts {
    let counts = this.rules.get(rule);
    if (counts === undefined) {
      this.rules.set(rule, (counts = { admitted: 0, delayed: 0, refused: 0, shadow: 0 }));
    }
    return counts;
  }

  count(decision: Decision): void {
    const { totals } = this;
    let shadowed = false;
    for (const result of decision.results) {
      const counts = this.of(result.rule);
      if (!decision.allowed) {
        // What another rule refused was not admitted, and is not this rule's doing.
        if (!result.allowed && !result.shadow) counts.refused++;
      } else if (!result.allowed) {
        counts.shadow++;
        shadowed = true;
      } else if (result.delayMs > 0 && !result.shadow) counts.delayed++;
      else counts.admitted++;
    }
    if (!decision.allowed) totals.refused++;
    else if (decision.delayMs > 0) totals.delayed++;
    else totals.admitted++;
    if (shadowed) totals.shadow++;
    if (decision.denied) totals.denied++;
    if (decision.reason === 'blocked') totals.blocked++;
    if (decision.reason === 'store') totals.unavailable++;
    if (decision.reason === 'overload') totals[SHED_TOTALS[shedOf(decision)!.priority]]++;
    if (decision.degraded) totals.degraded++;
  }

  add(other: Step): void {
    add(this.totals, other.totals);
    for (const [rule, counts] of other.rules) add(this.of(rule), counts);
  }
}
