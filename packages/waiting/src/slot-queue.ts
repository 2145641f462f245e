import {
  type Charge,
  counterId,
  type MaybePromise,
  type Mode,
  type RuleResult,
  type StoreRule,
} from 'rate-limiter-core';
import type { DecisionRequest, Outcome, Stage } from 'rate-limiter-core/kernel';
import { withNewHolder } from 'rate-limiter-core/rules';
import { DecisionQueue, Waiter } from './decision-queue';
import type { Pause, Scheduler } from './scheduler';

/** Another process does not announce that it has freed a slot. */
const RECHECK_MS = 50;

/** Whether a request waits for a free slot before the rule refuses it. */
export function waitsForSlot({ traits, maxWaitMs, shadow }: StoreRule): boolean {
  return traits.holdsSlots && !shadow && maxWaitMs > 0 && maxWaitMs !== Infinity;
}

export function slotCharges({ charges }: DecisionRequest): Charge[] {
  return charges.filter(({ rule }) => waitsForSlot(rule));
}

/** A counter that has no free slot, if such counters are the only reason for a refusal. */
export function fullCounterOf({ results, charges }: Outcome): string | undefined {
  const refusing = results.filter(({ allowed, shadow }) => !allowed && !shadow);
  const isFull = (result: RuleResult): boolean =>
    waitsForSlot(charges[results.indexOf(result)]!.rule) &&
    !result.blocked &&
    result.retryAfterMs !== Infinity;
  return refusing.length > 0 && refusing.every(isFull)
    ? counterId(refusing[0]!.rule, refusing[0]!.key)
    : undefined;
}

export class SlotWaiter extends Waiter {
  isOverdue = false;

  constructor(
    request: DecisionRequest,
    readonly ticket: number,
  ) {
    super(request, request.onWait?.());
  }
}

/**
 * Requests that wait for the same slots, under `maxWait` on a `concurrency` rule. None passes an earlier one that waits
 * for one of its counters. A client that is at its own limit waits for that, so it holds up nobody on a shared counter.
 */
export class SlotQueue extends DecisionQueue<SlotWaiter> {
  constructor(
    counters: readonly string[],
    private readonly stage: Stage,
    private readonly scheduler: Scheduler,
  ) {
    super(counters);
  }

  step(): MaybePromise<Pause | undefined> {
    const first = this.waiters.first!;
    const counter = this.counterWithEarlier(first);
    return counter === undefined ? this.askFirst() : pauseOf(first, counter);
  }

  /** Ends a wait with one last try. */
  expire(waiter: SlotWaiter): void {
    waiter.isOverdue = true;
    if (this.waiters.has(waiter) && !waiter.isAsking) this.end(waiter, this.askFor(waiter, 'consume'));
  }

  /** A request that would be refused even with a free slot does not wait for one. */
  async checkOtherRules(waiter: SlotWaiter): Promise<void> {
    const seen = await this.askFor(waiter, 'peek').catch(() => undefined);
    if (seen === undefined || (!seen.allowed && fullCounterOf(seen) === undefined)) this.expire(waiter);
  }

  protected ask({ request }: SlotWaiter, mode?: Mode): MaybePromise<Outcome> {
    return this.stage.next.decide(request.with(request.charges.map(withNewHolder), mode));
  }

  protected chargesToFit(waiter: SlotWaiter): Charge[] | undefined {
    return this.counterWithEarlier(waiter) === undefined ? slotCharges(waiter.request) : undefined;
  }

  protected isFinal({ isOverdue }: SlotWaiter, outcome: Outcome): boolean {
    return isOverdue || fullCounterOf(outcome) === undefined;
  }

  protected pauseAfter(first: SlotWaiter, refusal: Outcome): Pause {
    return pauseOf(first, fullCounterOf(refusal)!);
  }

  private async askFor(waiter: SlotWaiter, mode: Mode): Promise<Outcome> {
    return waiter.inContext(() => this.ask(waiter, mode));
  }

  private counterWithEarlier({ ticket }: SlotWaiter): string | undefined {
    return this.counters.find((counter) => this.scheduler.lineOf(counter)!.firstTicket < ticket);
  }
}

/** All have the same cost in the line, so that none is called out of turn. */
function pauseOf(first: SlotWaiter, counter: string): Pause {
  return { first, counter, ticket: first.ticket, cost: Infinity, sleepMs: RECHECK_MS };
}
