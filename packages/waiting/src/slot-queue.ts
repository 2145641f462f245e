import { type Charge, counterOf, type MaybePromise, type Mode, type StoreRule } from 'rate-limiter-core';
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

/** The counters that have no free slot, if that is the only reason for a refusal. Otherwise none. */
export function fullCounters({ results, charges }: Outcome): string[] {
  const counters: string[] = [];
  for (const [i, { allowed, shadow, blocked, retryAfterMs }] of results.entries()) {
    if (allowed || shadow) continue;
    if (!waitsForSlot(charges[i]!.rule) || blocked || retryAfterMs === Infinity) return [];
    counters.push(counterOf(charges[i]!));
  }
  return counters;
}

function queueIdOf(counter: string): string {
  return `slots\t${counter}`;
}

/** Who is first to wait for the counter's slots. */
export function firstFor(counter: string, scheduler: Scheduler): SlotWaiter | undefined {
  return (scheduler.queues.get(queueIdOf(counter)) as SlotQueue | undefined)?.waiters.first;
}

/** A request that waits under `maxWait` on a `concurrency` rule. */
export class SlotWaiter extends Waiter {
  isOverdue = false;
  /** Its position in the order of arrival. */
  readonly ticket: number;

  /** `counters` are those whose slots it may wait for. */
  constructor(
    request: DecisionRequest,
    readonly counters: readonly string[],
    private readonly stage: Stage,
    private readonly scheduler: Scheduler,
  ) {
    super(request, request.onWait?.());
    this.ticket = scheduler.takeTicket();
  }

  waitFor(counter: string): void {
    const { scheduler } = this;
    this.queue?.remove(this);
    scheduler.join(
      queueIdOf(counter),
      () => new SlotQueue(counter, scheduler),
      (queue) => queue.add(this),
    );
  }

  /** Rejects if a callback of `fallbackRules` throws. */
  async ask(mode?: Mode): Promise<Outcome> {
    const { request, stage } = this;
    return this.inContext(() => stage.next.decide(request.with(request.charges.map(withNewHolder), mode)));
  }

  /** Ends the wait with one last try. */
  readonly expire = (): void => {
    this.isOverdue = true;
    if (this.queue !== undefined && !this.isAsking) this.end(this.ask());
  };

  /** A request that would be refused even with a free slot does not wait for one. */
  async checkOtherRules(): Promise<void> {
    const seen = await this.ask('peek').catch(() => undefined);
    if (seen === undefined || (!seen.allowed && fullCounters(seen).length === 0)) this.expire();
  }
}

/**
 * Those who wait for the slots of one counter. A request moves to the queue of the counter that has no slot for it, so a
 * client that is at its own limit holds up nobody who waits for a shared slot.
 */
class SlotQueue extends DecisionQueue<SlotWaiter> {
  constructor(
    private readonly counter: string,
    private readonly scheduler: Scheduler,
  ) {
    super([counter]);
  }

  step(): MaybePromise<Pause | undefined> {
    const first = this.waiters.first!;
    const other = this.counterWithEarlier(first);
    return other === undefined ? this.askFirst() : void first.waitFor(other);
  }

  protected ask(waiter: SlotWaiter): Promise<Outcome> {
    return waiter.ask();
  }

  protected chargesToFit(waiter: SlotWaiter): Charge[] | undefined {
    if (this.counterWithEarlier(waiter) !== undefined) return undefined;
    return waiter.request.charges.filter((charge) => counterOf(charge) === this.counter);
  }

  protected isFinal({ isOverdue }: SlotWaiter, outcome: Outcome): boolean {
    return isOverdue || fullCounters(outcome).length === 0;
  }

  protected override keeps(waiter: SlotWaiter, refusal: Outcome): boolean {
    const full = fullCounters(refusal);
    if (!full.includes(this.counter)) waiter.waitFor(full[0]!);
    return waiter.queue === this;
  }

  /** It is called whenever its line is, since calls of `wait` in that line look again less often. */
  protected pauseAfter(first: SlotWaiter): Pause {
    return { first, counter: this.counter, ticket: first.ticket, need: -Infinity, sleepMs: RECHECK_MS };
  }

  private counterWithEarlier({ counters, ticket }: SlotWaiter): string | undefined {
    return counters.find(
      (counter) =>
        counter !== this.counter && (firstFor(counter, this.scheduler)?.ticket ?? Infinity) < ticket,
    );
  }
}
