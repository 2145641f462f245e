import type { RuleResult, StoreContract } from 'rate-limiter-core';
import { isTighter, type Outcome } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';
import { REQUESTS } from 'rate-limiter-core/rules';
import type { Framework } from './framework';

export function seconds(durationMs: number): number {
  return Math.ceil(durationMs / 1000);
}

/** The limit and the time of the reset are nearly always those of the last request. */
class LastDigits {
  private value = NaN;
  private text = '';

  of(value: number): string {
    if (value !== this.value) this.text = `${(this.value = value)}`;
    return this.text;
  }
}

const limitText = new LastDigits();
const resetText = new LastDigits();

/** A structured field's String holds printable ASCII only. */
function quoted(name: string): string {
  return `"${name.replace(/["\\]/g, '\\$&').replace(/[^ -~]+/g, encodeURIComponent)}"`;
}

/** The time of day at a decision just made. Reading the clock again would add a tenth to its cost. */
function epochMsOf({ chargeResults }: Outcome, { remote, clock }: StoreContract): number {
  // Another machine's clock, or an injected one, need not agree with the response's Date header.
  return remote || clock !== undefined ? platform.epochMs() : chargeResults[0]!.decidedAt;
}

/** Whether `X-RateLimit-*` should show `a` in place of `b`. Clients read them as a number of requests. */
function outranks(a: RuleResult, b: RuleResult): boolean {
  if (a.unit === b.unit || !a.allowed || !b.allowed) return isTighter(a, b);
  return a.unit === REQUESTS || (b.unit !== REQUESTS && isTighter(a, b));
}

/** Whether headers may tell of this result. */
export function isShowable({ shadow, limit }: RuleResult): boolean {
  return !shadow && limit !== Infinity;
}

function legacyResultOf({ results }: Outcome, tightest: RuleResult): RuleResult {
  let best = tightest;
  for (const result of results) if (isShowable(result) && outranks(result, best)) best = result;
  return best;
}

/** Of stacked limiters, the headers show the tightest result. `shown` is the one so far, and so is the answer. */
export function showTightest<Res>(
  framework: Pick<Framework<never, Res>, 'setHeader'>,
  response: Res,
  store: StoreContract,
  outcome: Outcome,
  style: 'legacy' | 'ietf' | 'both' | false | undefined,
  shown: RuleResult | undefined,
): RuleResult | undefined {
  const { tightest } = outcome;
  if (tightest === undefined || tightest.limit === Infinity || style === false) return shown;
  if (style === 'ietf') {
    if (shown !== undefined && !isTighter(tightest, shown)) return shown;
    setIetfHeaders(framework, response, outcome);
    return tightest;
  }
  const result = tightest.unit === REQUESTS ? tightest : legacyResultOf(outcome, tightest);
  if (shown !== undefined && !outranks(result, shown)) return shown;
  const resetAtMs = epochMsOf(outcome, store) + result.resetAfterMs;
  framework.setHeader(response, 'x-ratelimit-limit', limitText.of(result.limit));
  framework.setHeader(response, 'x-ratelimit-remaining', `${result.remaining}`);
  framework.setHeader(response, 'x-ratelimit-reset', resetText.of(seconds(resetAtMs)));
  if (style === 'both') setIetfHeaders(framework, response, outcome);
  return result;
}

function setIetfHeaders<Res>(
  framework: Pick<Framework<never, Res>, 'setHeader'>,
  response: Res,
  outcome: Outcome,
): void {
  const states: string[] = [];
  const policies: string[] = [];
  outcome.results.forEach((result, i) => {
    if (!isShowable(result)) return;
    const { rule, limit, windowMs } = outcome.charges[i]!;
    const name = quoted(result.rule);
    // `t` is the time until more quota, and must not come later than Retry-After.
    const waitMs = outcome.allowed
      ? outcome.chargeResults[i]!.refillAfterMs
      : Math.min(result.resetAfterMs, outcome.retryAfterMs);
    const span = rule.traits.holdsSlots ? 'qu="concurrent-requests"' : `w=${seconds(windowMs)}`;
    policies.push(`${name};q=${limit};${span}`);
    if (result === outcome.tightest) states.push(`${name};r=${result.remaining};t=${seconds(waitMs)}`);
  });
  framework.setHeader(response, 'ratelimit', states.join(', '));
  framework.setHeader(response, 'ratelimit-policy', policies.join(', '));
}
