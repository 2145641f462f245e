import {
  after,
  type Amendment,
  type AmendResult,
  type Charge,
  counterOf,
  type MaybePromise,
  RateLimiterError,
  type StoreRule,
} from 'rate-limiter-core';
import {
  closedError,
  type DecisionRequest,
  DENIED,
  type Kernel,
  type Outcome,
  Stage,
  takesTurn,
} from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import { held, platform } from 'rate-limiter-core/platform';
import { renewLeases } from './leases';
import { Scheduler } from './scheduler';
import { SharedSignals } from './shared-signals';
import { firstFor, fullCounters, SlotWaiter, waitsForSlot } from './slot-queue';
import { TurnQueue } from './turn-queue';
import { Call, planWait, type WaitOptions, WaitQueue } from './wait-queue';

const MOST_CALLS = 100_000;
/** Beyond this, a request that finds no free slot is refused at once. */
const MOST_SLOT_WAITERS = 10_000;

function queueId(kind: 'wait' | 'turns', charges: readonly Charge[]): string {
  return [kind, ...charges.map(counterOf)].join('\t');
}

/** The three ways to wait: `wait`, a queue for slots, and a turn in a leaky bucket. One scheduler runs them all. */
export class Waiting extends Stage {
  private readonly scheduler = new Scheduler();
  private readonly calls = new Set<AbortController>();
  /** The calls that are past the user's callbacks, and so end soon after an abort. */
  private readonly queued = new Set<Promise<Outcome>>();
  private readonly signals = new SharedSignals();
  private readonly slotWaiters = new Set<SlotWaiter>();
  private hasWaited = false;
  private closed = false;

  constructor(private readonly kernel: Kernel) {
    super();
  }

  /** Those who wait must hear of refunds, whatever the rules have become. */
  override isUsedBy(rules: readonly StoreRule[]): boolean {
    return (this.hasWaited ||= rules.some(waitsForSlot));
  }

  override decide(request: DecisionRequest): MaybePromise<Outcome> {
    const slots = request.mode === 'consume' ? request.charges.filter(({ rule }) => waitsForSlot(rule)) : [];
    const hasRoom = (): boolean => this.slotWaiters.size < MOST_SLOT_WAITERS && !this.closed;
    if (slots.length === 0 || !hasRoom()) return this.next.decide(request);
    // It must not take a slot ahead of those who wait for it.
    const awaited = slots.map(counterOf).find((counter) => firstFor(counter, this.scheduler) !== undefined);
    if (awaited !== undefined) return this.waitForSlot(request, slots, awaited, false);
    return after(this.next.decide(request), (outcome) => {
      const [full] = fullCounters(outcome);
      return full !== undefined && hasRoom() ? this.waitForSlot(request, slots, full, true) : outcome;
    });
  }

  override amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    return this.next.amend(amendments).finally(() => this.scheduler.wakeFor(amendments));
  }

  override async forget(rules: readonly StoreRule[]): Promise<void> {
    await this.next.forget(rules);
    this.wakeAll();
  }

  /** For a change of the limits. */
  readonly wakeAll = (): void => this.scheduler.wakeAll();

  /** A call that is asking the store may yet be admitted, and its refund must get there before the store is closed. */
  override close(): MaybePromise<void> {
    this.closed = true;
    for (const call of this.calls) call.abort(closedError());
    for (const waiter of this.slotWaiters) waiter.expire();
    if (this.queued.size > 0) return Promise.allSettled(this.queued).then(() => undefined);
  }

  async wait(context: RequestContext, options: WaitOptions): Promise<Outcome> {
    const { signal, maxWaitMs } = options;
    const deadlineMs = platform.appClock.nowMs() + maxWaitMs;
    signal?.throwIfAborted();
    this.kernel.activeRules.checkOpen();
    if (this.calls.size >= MOST_CALLS) {
      const message = `${MOST_CALLS.toLocaleString('en-US')} calls are already waiting.`;
      throw new RateLimiterError('TOO_MANY_WAITING', message);
    }
    const own = new platform.AbortController();
    const unfollow = signal && this.signals.follow(signal, own);
    this.calls.add(own);
    let queued: Promise<Outcome> | undefined;
    const leave = (): void => {
      if (queued !== undefined) this.queued.delete(queued);
      this.calls.delete(own);
      unfollow?.();
    };
    try {
      const request = await planWait(this.kernel, context, options);
      own.signal.throwIfAborted();
      queued = this.untilAdmitted(new Call(request, own.signal, options, deadlineMs), own.signal);
      this.queued.add(queued);
      return await held(queued, () => {
        own.abort();
        leave();
      });
    } finally {
      leave();
    }
  }

  /** Whether admitted work must wait for its turn. With no delay of its own, it stays behind work whose timer is late. */
  holds({ delayMs, charges }: Outcome): boolean {
    const { queues } = this.scheduler;
    return delayMs > 0 || (queues.size > 0 && queues.has(queueId('turns', charges.filter(takesTurn))));
  }

  /** Resolves at the work's turn, or as soon as `signal` aborts. */
  async hold(outcome: Outcome, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return;
    const id = queueId('turns', outcome.charges.filter(takesTurn));
    await this.scheduler.join(
      id,
      () => new TurnQueue(id),
      (queue) => queue.add(outcome, signal),
    );
  }

  private async untilAdmitted(call: Call, signal: AbortSignal): Promise<Outcome> {
    const outcome = this.kernel.announce(await this.admit(call));
    if (!outcome.allowed) throw neverAdmitted(outcome);
    if (this.holds(outcome)) await this.hold(outcome, signal).finally(renewLeases(outcome));
    if (signal.aborted) await outcome.refund();
    signal.throwIfAborted();
    return outcome;
  }

  private admit(call: Call): Promise<Outcome> {
    const { kernel, scheduler } = this;
    const { charges } = call.request;
    if (!this.hasWaited) {
      this.hasWaited = true;
      kernel.linkStages();
    }
    // Hopeless work is refused now, not after those ahead of it.
    const isAlone = isHopeless(charges);
    const create = (): WaitQueue => new WaitQueue(isAlone ? [] : charges.map(counterOf), kernel, scheduler);
    const id = isAlone ? `${scheduler.takeTicket()}` : queueId('wait', charges);
    scheduler.join(id, create, (queue) => queue.add(call));
    return call.result;
  }

  private async waitForSlot(
    request: DecisionRequest,
    slots: Charge[],
    counter: string,
    wasRefused: boolean,
  ): Promise<Outcome> {
    const waiter = new SlotWaiter(request, slots.map(counterOf), this, this.scheduler);
    const cancel = platform.appClock.after(
      Math.min(...slots.map(({ rule }) => rule.maxWaitMs)),
      waiter.expire,
    );
    this.slotWaiters.add(waiter);
    waiter.waitFor(counter);
    if (!wasRefused) void waiter.checkOtherRules();
    const leave = (): void => {
      cancel();
      this.slotWaiters.delete(waiter);
    };
    try {
      const outcome = await held(waiter.result, () => {
        waiter.queue?.remove(waiter);
        leave();
      });
      if (waiter.signal?.aborted) await outcome.refund();
      waiter.signal?.throwIfAborted();
      return outcome;
    } finally {
      leave();
    }
  }
}

function isHopeless(charges: readonly Charge[]): boolean {
  const neverFits = ({ rule, cost, capacity }: Charge): boolean =>
    !rule.shadow && (capacity === 0 || cost > Math.max(capacity, rule.overdraft?.capacity ?? 0));
  return charges === DENIED || charges.some(neverFits);
}

function neverAdmitted({ tightest }: Outcome): RateLimiterError {
  const message =
    tightest === undefined
      ? 'The address is on the deny list.'
      : `A cost of ${tightest.cost} can never fit rule "${tightest.rule}", whose limit is ${tightest.limit}.`;
  return new RateLimiterError('NEVER_ADMITTED', message);
}
