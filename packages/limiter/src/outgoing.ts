import type { Amendment, Subject } from 'rate-limiter-core';
import { DecisionRequest, type Outcome } from 'rate-limiter-core/kernel';
import { held, platform } from 'rate-limiter-core/platform';
import { renewLeases } from 'rate-limiter-waiting';
import type { Parts } from './assemble';

/** `withRetry` imports nothing, so it finds a limiter's `Outgoing` under this registered symbol. */
export const OUTGOING: symbol = Symbol.for('rate-limiter-kit.outgoing');

/** Keeps an admitted call's slots until it is called. Never rejects. */
export function keepSlots(outcome: Outcome): () => Promise<void> {
  const stopRenewing = renewLeases(outcome);
  return () => {
    stopRenewing?.();
    return outcome.release();
  };
}

/** What `withRetry` needs of a limiter. Its `SharedLimiter` describes the same. */
export class Outgoing {
  constructor(private readonly parts: Parts) {}

  /** Waits as `wait` does. `leaseMs` is Infinity if the call holds no slot. */
  async admit(
    subject: Subject,
    signal: AbortSignal | undefined,
    maxWaitMs: number,
  ): Promise<{ leaseMs: number; release: () => Promise<void> }> {
    const { kernel, waiting } = this.parts;
    const deadlineMs = platform.appClock.nowMs() + maxWaitMs;
    const outcome = await waiting.wait(kernel.subjects.forAllRules(subject), { signal, maxWaitMs });
    const release = keepSlots(outcome);
    // A turn in a leaky bucket is booked ahead, so a pause may have begun since.
    if (outcome.delayMs === 0 || !(await this.isPaused(outcome)))
      return { leaseMs: outcome.settlement.leaseMs, release };
    await Promise.all([outcome.refund(), release()]);
    return this.admit(subject, signal, Math.max(0, deadlineMs - platform.appClock.nowMs()));
  }

  /** Blocks the subject for at least this long. Rejects if the store cannot be reached. */
  async pause(subject: Subject, durationMs: number): Promise<void> {
    const { kernel } = this.parts;
    const { main } = kernel.activeRules;
    const request = new DecisionRequest(kernel.subjects.forAllRules(subject), main, undefined, 'peek');
    const enforced = (await kernel.plan(request)).filter(({ rule }) => !rule.shadow);
    // One blocked rule stops the subject. A global one would stop all others too, so it is the last resort.
    const own = enforced.filter(
      ({ rule }) => !main.rules.some(({ name, global }) => global && name === rule.name),
    );
    const blocks = (own.length > 0 ? own : enforced).map(({ rule, key }): Amendment => ({
      action: 'block',
      charge: { rule, key },
      amount: durationMs,
      keepsLonger: true,
    }));
    if (blocks.length > 0) await kernel.amend(blocks);
  }

  private async isPaused({ context, charges }: Outcome): Promise<boolean> {
    const { kernel } = this.parts;
    const request = new DecisionRequest(context, kernel.activeRules.main, undefined, 'peek').with(charges);
    try {
      const { results } = await held(kernel.decide(request));
      return results.some(({ blocked, shadow }) => blocked && !shadow);
    } catch {
      // A callback of `fallbackRules` has failed. The call was admitted, and its slots must not be left behind.
      return false;
    }
  }
}
