import { captureContext, outsideRequest, type RunInContext } from '../async-context';
import { RateLimiterError } from '../errors';
import { IndexedHeap } from '../indexed-heap';
import type { RequestContext } from '../keys/request-context';
import { withNewHolder } from '../rules/compiled-rule';
import type { Costs, RuleSet } from '../rules/rule-set';
import type { Cost } from '../types';
import { Outcome } from './decision';
import type { Engine, Plan } from './engine';
import { Headroom } from './headroom';
import { LinkedSet } from './linked-set';
import { KnownWait, withinDeadline } from './wait-deadline';
import { counterId } from './wakeups';

/** A reset, a refund or a new limit can end a wait early, and another process does not announce it. */
const RECHECK_MS = 1000;
const MOST_AT_ONCE = 1000;

interface WaitRequest {
  readonly context: RequestContext;
  readonly cost: Cost | undefined;
  readonly signal: AbortSignal;
  /** By `performance.now`. Infinity without a `maxWait`. */
  readonly deadlineMs: number;
  rules: RuleSet;
  costs: Costs | undefined;
  plan: Plan;
}

interface Waiter extends WaitRequest {
  readonly resolve: (outcome: Outcome) => void;
  readonly reject: (error: unknown) => void;
  /** The queue runs outside any request, but callbacks and listeners must see this waiter's context. */
  readonly inContext: RunInContext;
  /** The store is being asked, so an abort must wait for the answer in order to refund it. */
  asking: boolean;
  heapIndex: number;
}

interface Refusal {
  readonly waiter: Waiter;
  readonly outcome: Outcome;
}

/** Admits its waiters in order. The first asks the store, together with as many as are expected to fit behind it. */
export class WaitQueue {
  private readonly waiters = new LinkedSet<Waiter>();
  private readonly deadlines = new IndexedHeap<'heapIndex', Waiter>(
    'heapIndex',
    (a, b) => a.deadlineMs < b.deadlineMs,
  );
  private running = false;
  private sleeping: { readonly wait: KnownWait; readonly endMs: number } | undefined;
  private wake: (() => void) | undefined;

  /** `ids` names the counters that the waiters charge. */
  constructor(
    private readonly engine: Engine,
    private readonly ids: readonly string[],
    private readonly onEmpty: () => void,
  ) {}

  /** Resolves with an admission, which the caller must refund if the signal has aborted. */
  join(request: WaitRequest): Promise<Outcome> {
    return new Promise((resolve, reject) => {
      const { sleeping } = this;
      if (sleeping?.wait.outlasts(request.deadlineMs)) return reject(this.refuse(request, sleeping.wait));
      const waiter = {
        ...request,
        resolve,
        reject,
        inContext: captureContext(),
        asking: false,
        heapIndex: 0,
      };
      this.waiters.add(waiter);
      if (waiter.deadlineMs !== Infinity) this.deadlines.add(waiter);
      if (sleeping !== undefined && waiter.deadlineMs < sleeping.endMs) this.wake?.();
      request.signal.addEventListener('abort', () => {
        if (waiter.asking) return;
        if (waiter === this.waiters.first) this.wake?.();
        this.fail(waiter, waiter.signal.reason);
      });
      if (!this.running) void outsideRequest(() => this.run());
    });
  }

  private async run(): Promise<void> {
    this.running = true;
    const unwatch = this.engine.wakeups.watch(this.ids);
    let admitted: Outcome | undefined;
    let wokenBy: string | undefined;
    while (this.waiters.first !== undefined) {
      const { rules } = this.waiters.first;
      if (rules !== this.engine.activeRules.main) {
        await this.replan();
        continue;
      }
      const batch = this.nextBatch(rules, new Headroom(admitted));
      const outcomes = await Promise.all(batch.map((waiter) => waiter.inContext(() => this.attempt(waiter))));
      const { refusal, refunds } = this.conclude(batch, outcomes);
      if (wokenBy !== undefined) this.wakeOthers(wokenBy, outcomes[0]);
      wokenBy = undefined;
      admitted = outcomes.every((outcome) => outcome?.allowed) ? outcomes.at(-1) : undefined;
      if (refunds.length > 0) await Promise.all(refunds);
      else if (refusal !== undefined && rules === this.engine.activeRules.main)
        wokenBy = await this.sleep(refusal);
    }
    if (wokenBy !== undefined) this.wakeOthers(wokenBy, undefined);
    unwatch();
    this.onEmpty();
  }

  /** Brings the first waiters up to date with new rules. */
  private async replan(): Promise<void> {
    const { engine, waiters } = this;
    const rules = engine.activeRules.main;
    const stale: Waiter[] = [];
    for (
      let next = waiters.first;
      next && next.rules !== rules && stale.length < MOST_AT_ONCE;
      next = waiters.after(next)
    )
      stale.push(next);
    const update = async (waiter: Waiter): Promise<void> => {
      waiter.costs &&= rules.costsOf(waiter.cost!);
      waiter.plan = await engine.plan(waiter.context, rules, engine.settings, waiter.costs);
      waiter.rules = rules;
    };
    await Promise.all(
      stale.map((waiter) =>
        waiter.inContext(() => update(waiter)).catch((error: unknown) => this.fail(waiter, error)),
      ),
    );
  }

  private nextBatch(rules: RuleSet, headroom: Headroom): Waiter[] {
    const batch: Waiter[] = [];
    for (
      let next = this.waiters.first;
      next && batch.length < MOST_AT_ONCE;
      next = this.waiters.after(next)
    ) {
      const fits = next.rules === rules && !(next.plan instanceof Outcome) && headroom.take(next.plan);
      if (fits || batch.length === 0) batch.push(next);
      if (!fits) break;
    }
    for (const waiter of batch) waiter.asking = true;
    return batch;
  }

  /** Has no outcome if a callback failed, which ends that wait. */
  private async attempt(waiter: Waiter): Promise<Outcome | undefined> {
    const { plan, context, rules, costs } = waiter;
    try {
      const charges =
        plan instanceof Outcome
          ? plan
          : plan.map((charge) => withinDeadline(withNewHolder(charge), waiter.deadlineMs));
      return await this.engine.ask(charges, context, rules, costs, 'attempt');
    } catch (error) {
      return void this.fail(waiter, error);
    }
  }

  /** Ends the waits up to the first refusal. Whoever was admitted behind that is refunded, and waits on. */
  private conclude(
    batch: readonly Waiter[],
    outcomes: readonly (Outcome | undefined)[],
  ): { refusal: Refusal | undefined; refunds: Promise<void>[] } {
    const { events } = this.engine;
    const refunds: Promise<void>[] = [];
    let refused: Refusal | undefined;
    batch.forEach((waiter, i) => {
      const outcome = outcomes[i];
      if (outcome === undefined) return;
      if (outcome.allowed && refused === undefined) {
        waiter.inContext(() => events.emit('decision', outcome));
        this.remove(waiter);
        return waiter.resolve(outcome);
      }
      if (outcome.retryAfterMs === Infinity) {
        waiter.inContext(() => events.emit('decision', outcome));
        return this.fail(waiter, neverError(outcome));
      }
      if (outcome.allowed) refunds.push(outcome.refund());
      waiter.asking = false;
      if (waiter.signal.aborted) this.fail(waiter, waiter.signal.reason);
      else refused ??= { waiter, outcome };
    });
    // A listener may have aborted it since.
    return { refusal: refused?.waiter.signal.aborted ? undefined : refused, refunds };
  }

  /** Answers which counter has room again, if that is what ended the sleep. */
  private async sleep({ waiter, outcome }: Refusal): Promise<string | undefined> {
    const wait = new KnownWait(outcome);
    if (!this.rejectOverdue(waiter, wait)) return undefined;
    const ids = outcome.results
      .filter(({ allowed, shadow }) => !allowed && !shadow)
      .map(({ rule, key }) => counterId(rule, key));
    const nowMs = performance.now();
    const sleepMs = Math.min(
      outcome.retryAfterMs,
      RECHECK_MS,
      Math.ceil((this.deadlines.top?.deadlineMs ?? Infinity) - nowMs),
    );
    this.sleeping = { wait, endMs: nowMs + sleepMs };
    return new Promise((resolve) => {
      this.wake = this.engine.wakeups.sleep(ids, sleepMs, (cause) => {
        this.sleeping = undefined;
        resolve(cause);
      });
    });
  }

  /** Ends the waits that cannot be met in time. Answers whether `first`, which was refused, waits on. */
  private rejectOverdue(first: Waiter, wait: KnownWait): boolean {
    const { deadlines, waiters } = this;
    if (!wait.outlasts(first.deadlineMs)) {
      while (deadlines.top && wait.outlasts(deadlines.top.deadlineMs)) this.giveUp(deadlines.top, wait);
      return true;
    }
    // One with another cost may fit, and asks for itself.
    for (let next; (next = waiters.first) && next.cost === first.cost && wait.outlasts(next.deadlineMs);)
      this.giveUp(next, wait);
    return false;
  }

  private giveUp(waiter: Waiter, wait: KnownWait): void {
    this.remove(waiter);
    waiter.reject(waiter.inContext(() => this.refuse(waiter, wait)));
  }

  /** Announces the refusal that ends a wait, and answers the error to reject it with. */
  private refuse({ context, rules }: WaitRequest, wait: KnownWait): RateLimiterError {
    this.engine.announce(wait.refusalOf(context, rules), 'consume');
    return wait.error();
  }

  /** Passes on room that this queue was woken for and left unused. Waking two each time reaches many in few steps. */
  private wakeOthers(id: string, outcome: Outcome | undefined): void {
    const result = outcome?.results.find(({ rule, key }) => counterId(rule, key) === id);
    const spare = result === undefined ? 1 : result.allowed ? Math.min(2, result.remaining) : 0;
    for (let i = 0; i < spare; i++) this.engine.wakeups.wakeOne(id);
  }

  private fail(waiter: Waiter, error: unknown): void {
    this.remove(waiter);
    waiter.reject(error);
  }

  private remove(waiter: Waiter): void {
    this.waiters.delete(waiter);
    this.deadlines.remove(waiter);
  }
}

function neverError({ tightest }: Outcome): RateLimiterError {
  const message =
    tightest === undefined
      ? 'The address is on the deny list.'
      : `A cost of ${tightest.cost} can never fit rule "${tightest.rule}", whose limit is ${tightest.limit}.`;
  return new RateLimiterError('NEVER_ADMITTED', message);
}
