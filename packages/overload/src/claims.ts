import { type Decision, shared } from 'rate-limiter-core';
import { type DecisionRequest, Outcome } from 'rate-limiter-core/kernel';
import type { Claim } from './priority';

const claims = shared('claims', () => new WeakMap<Decision, Claim>());

/** Nobody knows when an overload will end, and this is the least that Retry-After can say. */
const RETRY_MS = 1000;

export function shedOutcome({ context, rules, charges }: DecisionRequest, claim: Claim): Outcome {
  const outcome = Outcome.refusal(context, rules, 'overload', RETRY_MS, charges);
  claims.set(outcome, claim);
  return outcome;
}

/** Whose request was shed, and its priority. Other decisions have none. */
export function claimOf(decision: Decision): Claim | undefined {
  return claims.get(decision);
}
