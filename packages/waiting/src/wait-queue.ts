import {
  type Charge,
  type Cost,
  counterId,
  counterOf,
  IndexedHeap,
  type MaybePromise,
} from 'rate-limiter-core';
import { DecisionRequest, type Kernel, type Outcome, takesTurn } from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import { platform } from 'rate-limiter-core/platform';
import { withNewHolder } from 'rate-limiter-core/rules';
import { DecisionQueue, Waiter } from './decision-queue';
import type { Pause, Scheduler } from './scheduler';
import { KnownWait, waitTooLong, withinDeadline } from './wait-deadline';

/** A reset, a refund or a new limit can end a wait early, and another process does not announce it. */
const RECHECK_MS = 1000;

export interface WaitOptions {
  readonly isEstimate?: boolean;
  readonly cost?: Cost | undefined;
  readonly signal: AbortSignal | undefined;
  /** Infinity without a `maxWait`. */
  readonly maxWaitMs: number;
  /** The priority's position in `PRIORITIES`. */
  readonly rank?: number;
}

/** One call of `wait`. */
export class Call extends Waiter {
  /** A call behind others of its priority takes it only when it is first refused, so that the queues in a line take turns. */
  ticket: number | undefined = undefined;
  heapIndex = 0;

  /** `deadlineMs` is by the app's clock, and Infinity without a `maxWait`. */
  constructor(
    request: DecisionRequest,
    signal: AbortSignal,
    readonly options: WaitOptions,
    readonly deadlineMs: number,
  ) {
    super(request, signal, options.rank);
  }
}

/** Calls of `wait` with the same keys. They wait for any rule, and none passes another of its priority. */
export class WaitQueue extends DecisionQueue<Call> {
  private readonly deadlines = new IndexedHeap<'heapIndex', Call>(
    'heapIndex',
    (a, b) => a.deadlineMs < b.deadlineMs,
  );
  /** What the last refusal told. There is none while the queue gives way to a higher priority. */
  private wait: KnownWait | undefined;

  constructor(
    counters: readonly string[],
    private readonly kernel: Kernel,
    private readonly scheduler: Scheduler,
  ) {
    super(counters);
  }

  override get deadlineMs(): number {
    return this.deadlines.top?.deadlineMs ?? Infinity;
  }

  override add(call: Call): void {
    const sleepsAhead = this.wake !== undefined && this.waiters.first!.rank <= call.rank;
    if (sleepsAhead && this.wait?.outlasts(call.deadlineMs)) return this.giveUp(call);
    if (call.deadlineMs < this.deadlineMs) this.wake?.();
    if (call.deadlineMs !== Infinity) this.deadlines.add(call);
    super.add(call);
    if (this.waiters.leads(call)) call.ticket = this.scheduler.takeTicket();
  }

  override remove(call: Call): void {
    super.remove(call);
    this.deadlines.remove(call);
  }

  step(lostPlaceAt?: string): MaybePromise<Pause | undefined> {
    const first = this.waiters.first!;
    if (this.isStale(first)) return this.replan();
    const counter = lostPlaceAt ?? this.scheduler.keptFrom(first, this.counters);
    return counter === undefined ? this.askFirst() : this.giveWay(first, counter);
  }

  protected ask({ request, deadlineMs, inContext }: Call): MaybePromise<Outcome> {
    const charges = request.charges.map((charge) => withinDeadline(withNewHolder(charge), deadlineMs));
    return inContext(() => this.kernel.decide(charges.length === 0 ? request : request.with(charges)));
  }

  protected chargesToFit(call: Call): readonly Charge[] | undefined {
    return this.isStale(call) ? undefined : call.request.charges;
  }

  protected isFinal(_call: Call, { allowed, retryAfterMs }: Outcome, isBehindRefusal: boolean): boolean {
    return allowed ? !isBehindRefusal : retryAfterMs === Infinity;
  }

  protected pauseAfter(first: Call, refusal: Outcome): Pause | undefined {
    if (this.isStale(first) || first !== this.waiters.first) return undefined;
    const { deadlines, waiters } = this;
    const wait = (this.wait = new KnownWait(refusal));
    if (wait.outlasts(first.deadlineMs)) {
      // One with another cost may fit, and asks for itself.
      for (
        let next;
        (next = waiters.first) && next.options.cost === first.options.cost && wait.outlasts(next.deadlineMs);
      )
        this.giveUp(next);
      return undefined;
    }
    while (deadlines.top && wait.outlasts(deadlines.top.deadlineMs)) this.giveUp(deadlines.top);
    const { tightest } = refusal;
    return {
      first,
      // A store may be out for some keys only, so each queue asks for itself.
      counter:
        tightest === undefined
          ? ['store', ...this.counters].join('\t')
          : counterId(tightest.rule, tightest.key),
      need: tightest === undefined ? 0 : tightest.cost - tightest.limit,
      sleepMs: Math.min(refusal.retryAfterMs, RECHECK_MS),
      ticket: (first.ticket ??= this.scheduler.takeTicket()),
    };
  }

  /** Sleeps without asking, since the store would give it the room that a higher priority waits for. */
  private giveWay(first: Call, counter: string): Pause {
    const { deadlines } = this;
    this.wait = undefined;
    while (deadlines.top && deadlines.top.deadlineMs <= platform.appClock.nowMs())
      deadlines.top.fail(waitTooLong('Calls of a higher priority leave no room', RECHECK_MS));
    const ticket = (first.ticket ??= this.scheduler.takeTicket());
    const charge = first.request.charges.find((each) => counterOf(each) === counter);
    const need =
      charge === undefined ? 0 : charge.cost - (takesTurn(charge) ? charge.limit : charge.capacity);
    return { first, counter, ticket, need, sleepMs: RECHECK_MS };
  }

  private isStale({ request }: Call): boolean {
    return request.rules !== this.kernel.activeRules.main;
  }

  /** Brings the first calls up to date with new rules. */
  private async replan(): Promise<undefined> {
    const update = async (call: Call): Promise<void> => {
      call.request = await planWait(this.kernel, call.request.context, call.options);
    };
    await Promise.all(
      this.front((call) => this.isStale(call)).map((call) =>
        call.inContext(() => update(call)).catch((error: unknown) => call.fail(error)),
      ),
    );
  }

  private giveUp(call: Call): void {
    const wait = this.wait!;
    call.fail(wait.error());
    call.inContext(() => this.kernel.announce(wait.refusalOf(call.request)));
  }
}

/** The request of a call under the rules in force. */
export async function planWait(
  kernel: Kernel,
  context: RequestContext,
  { cost, isEstimate = false }: WaitOptions,
): Promise<DecisionRequest> {
  const rules = kernel.activeRules.main;
  const request = new DecisionRequest(
    context,
    rules,
    cost === undefined ? undefined : rules.costsOf(cost),
    'attempt',
  );
  request.isEstimate = isEstimate;
  request.charges = await kernel.plan(request);
  return request;
}
