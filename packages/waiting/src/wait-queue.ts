import { type Charge, type Cost, counterId, IndexedHeap, type MaybePromise } from 'rate-limiter-core';
import { DecisionRequest, type Kernel, type Outcome } from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import { withNewHolder } from 'rate-limiter-core/rules';
import { DecisionQueue, Waiter } from './decision-queue';
import type { Pause, Scheduler } from './scheduler';
import { KnownWait, withinDeadline } from './wait-deadline';

/** A reset, a refund or a new limit can end a wait early, and another process does not announce it. */
const RECHECK_MS = 1000;

/** One call of `wait`. */
export class Call extends Waiter {
  /** It is taken when the call is first refused, so that the queues in a line take turns. */
  ticket: number | undefined = undefined;
  heapIndex = 0;

  /** `deadlineMs` is by the app's clock, and Infinity without a `maxWait`. */
  constructor(
    request: DecisionRequest,
    signal: AbortSignal,
    readonly cost: Cost | undefined,
    readonly deadlineMs: number,
  ) {
    super(request, signal);
  }
}

/** Calls of `wait` with the same keys. They wait for any rule, and none passes another. */
export class WaitQueue extends DecisionQueue<Call> {
  private readonly deadlines = new IndexedHeap<'heapIndex', Call>(
    'heapIndex',
    (a, b) => a.deadlineMs < b.deadlineMs,
  );
  /** What the last refusal told. */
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
    if (this.wake !== undefined && this.wait!.outlasts(call.deadlineMs)) return this.giveUp(call);
    if (call.deadlineMs < this.deadlineMs) this.wake?.();
    if (call.deadlineMs !== Infinity) this.deadlines.add(call);
    super.add(call);
  }

  override remove(call: Call): void {
    super.remove(call);
    this.deadlines.remove(call);
  }

  step(): Promise<Pause | undefined> {
    return this.isStale(this.waiters.first!) ? this.replan() : this.askFirst();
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
    if (this.isStale(first)) return undefined;
    const { deadlines, waiters } = this;
    const wait = (this.wait = new KnownWait(refusal));
    if (wait.outlasts(first.deadlineMs)) {
      // One with another cost may fit, and asks for itself.
      for (let next; (next = waiters.first) && next.cost === first.cost && wait.outlasts(next.deadlineMs);)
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

  private isStale({ request }: Call): boolean {
    return request.rules !== this.kernel.activeRules.main;
  }

  /** Brings the first calls up to date with new rules. */
  private async replan(): Promise<undefined> {
    const update = async (call: Call): Promise<void> => {
      call.request = await planWait(this.kernel, call.request.context, call.cost);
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
  cost: Cost | undefined,
): Promise<DecisionRequest> {
  const rules = kernel.activeRules.main;
  const request = new DecisionRequest(
    context,
    rules,
    cost === undefined ? undefined : rules.costsOf(cost),
    'attempt',
  );
  request.charges = await kernel.plan(request);
  return request;
}
