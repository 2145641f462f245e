import { type Charge, RateLimiterError } from 'rate-limiter-core';
import { type DecisionRequest, Outcome, takesTurn } from 'rate-limiter-core/kernel';
import { platform } from 'rate-limiter-core/platform';

/** What a refusal tells those who wait with a `maxWait`. Times are those of the app's clock. */
export class KnownWait {
  /** Nothing of the same cost starts before this. */
  private readonly untilMs: number;
  private readonly retryAtMs: number;

  constructor(private readonly refusal: Outcome) {
    const waits = refusal.results.map(({ allowed, shadow, blocked, retryAfterMs, resetAfterMs }, i) => {
      const { traits } = refusal.charges[i]!.rule;
      // A slot can come free at any moment, and work in a leaky bucket starts once its queue has drained.
      if (allowed || shadow || (traits.holdsSlots && !blocked)) return 0;
      return traits.delays ? Math.max(retryAfterMs, resetAfterMs) : retryAfterMs;
    });
    const nowMs = platform.appClock.nowMs();
    this.untilMs = nowMs + Math.max(0, ...waits);
    this.retryAtMs = Math.max(this.untilMs, nowMs + refusal.retryAfterMs);
  }

  outlasts(deadlineMs: number): boolean {
    return deadlineMs < this.untilMs || deadlineMs <= platform.appClock.nowMs();
  }

  /** The same refusal as the decision of any waiter in the queue, with that waiter's own request and attributes. */
  refusalOf({ context, rules }: DecisionRequest): Outcome {
    const { charges, chargeResults } = this.refusal;
    // Charges without a result, such as reservations, come last.
    const judged = charges.slice(0, chargeResults.length);
    return Object.assign(new Outcome(context, rules, judged, chargeResults), this.refusal);
  }

  error(): RateLimiterError {
    const { rule } = this.refusal;
    const retryAfterMs = Math.max(1, Math.ceil(this.retryAtMs - platform.appClock.nowMs() - 1e-6));
    const cause = rule === null ? 'The store gave no answer' : `Rule ${JSON.stringify(rule)} has no room`;
    return waitTooLong(cause, retryAfterMs);
  }
}

export function waitTooLong(cause: string, retryAfterMs: number): RateLimiterError {
  const message = `${cause} within "maxWait". Try again in ${retryAfterMs} ms.`;
  return Object.assign(new RateLimiterError('WAIT_TOO_LONG', message), { retryAfterMs });
}

/** A turn in a leaky bucket cannot be refunded, so one that comes after the deadline must not be booked. */
export function withinDeadline(charge: Charge, deadlineMs: number): Charge {
  if (deadlineMs === Infinity || !takesTurn(charge)) return charge;
  const maxWaitMs = Math.min(
    charge.rule.maxWaitMs,
    Math.max(0, Math.floor(deadlineMs - platform.appClock.nowMs())),
  );
  return { ...charge, rule: { ...charge.rule, maxWaitMs } };
}
