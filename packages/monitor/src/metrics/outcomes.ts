import type { Decision, RuleResult } from 'rate-limiter-core';
import { traitsOf } from 'rate-limiter-core/algorithms';
import type { NamedRule } from 'rate-limiter-limiter/admin';

const REQUEST_OUTCOMES = [
  'allowed',
  'delayed',
  'soft',
  'refused',
  'denied',
  'unlimited',
  'unchecked',
  'unavailable',
] as const;

type RequestOutcome = (typeof REQUEST_OUTCOMES)[number] | 'shed';
type RuleOutcome = 'allowed' | 'delayed' | 'soft' | 'refused' | 'shadow-refused' | 'refused-elsewhere';

/** What became of the request. Shadow rules have no say in it. */
export function requestOutcome(decision: Decision): RequestOutcome {
  if (decision.denied) return 'denied';
  if (decision.reason === 'store') return 'unavailable';
  if (decision.reason === 'overload') return 'shed';
  if (decision.rule === null) return decision.degraded ? 'unchecked' : 'unlimited';
  return decision.allowed ? admission(decision) : 'refused';
}

/** What one rule said. A rule that had room for a refused request was not charged, so it admitted nothing. */
export function ruleOutcome(result: RuleResult, decision: Decision): RuleOutcome {
  if (!result.allowed) return result.shadow ? 'shadow-refused' : 'refused';
  return decision.allowed ? admission(result) : 'refused-elsewhere';
}

function admission({ soft, delayMs }: Decision | RuleResult): 'allowed' | 'delayed' | 'soft' {
  if (soft) return 'soft';
  return delayMs > 0 ? 'delayed' : 'allowed';
}

/** The series that start at zero. */
export function possibleRequestOutcomes(degraded: boolean): RequestOutcome[] {
  const impossible = degraded ? ['denied', 'unlimited'] : ['unchecked', 'unavailable'];
  return REQUEST_OUTCOMES.filter((outcome) => !impossible.includes(outcome));
}

export function possibleRuleOutcomes({ mode, algorithm, soft }: NamedRule): RuleOutcome[] {
  const outcomes: RuleOutcome[] = ['allowed', 'refused-elsewhere'];
  outcomes.push(mode === 'shadow' ? 'shadow-refused' : 'refused');
  if (traitsOf(algorithm).delays) outcomes.push('delayed');
  if (soft !== undefined) outcomes.push('soft');
  return outcomes;
}

/** At most a fifth is left: of the limit, or of a leaky bucket's `places` where they are fewer. */
export function isNearLimit({ remaining, limit }: RuleResult, places: number): boolean {
  return limit !== Infinity && remaining * 5 <= Math.min(limit, places);
}
