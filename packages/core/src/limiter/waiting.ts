import { RateLimiterError } from '../errors';
import type { RequestContext } from '../keys/request-context';
import type { Cost } from '../types';
import { Outcome } from './decision';
import type { Engine, Plan } from './engine';
import { closedError } from './active-rules';
import { WaitQueue } from './wait-queue';
import { counterId } from './wakeups';

const MOST_WAITERS = 100_000;

/** `wait`: callers with the same rules and keys share one queue. */
export class Waiting {
  private readonly queues = new Map<string, WaitQueue>();
  private readonly waiters = new Set<AbortController>();
  /** One listener for each signal, however many waits share it. */
  private readonly bySignal = new Map<AbortSignal, Set<AbortController>>();

  constructor(private readonly engine: Engine) {}

  async wait(
    context: RequestContext,
    cost: Cost | undefined,
    signal: AbortSignal | undefined,
    maxWaitMs: number,
  ): Promise<Outcome> {
    const deadlineMs = performance.now() + maxWaitMs;
    signal?.throwIfAborted();
    this.engine.activeRules.checkOpen();
    if (this.waiters.size >= MOST_WAITERS) {
      throw new RateLimiterError(
        'TOO_MANY_WAITING',
        `${MOST_WAITERS.toLocaleString('en-US')} calls are already waiting.`,
      );
    }
    const waiter = new AbortController();
    const peers = signal && this.peersOn(signal).add(waiter);
    this.waiters.add(waiter);
    try {
      const outcome = await this.admit(context, cost, waiter.signal, deadlineMs);
      if (this.engine.holds.applyTo(outcome)) await this.engine.holds.hold(outcome, waiter.signal);
      if (waiter.signal.aborted) await outcome.refund();
      waiter.signal.throwIfAborted();
      return outcome;
    } finally {
      this.waiters.delete(waiter);
      if (peers?.delete(waiter) && peers.size === 0) {
        signal!.removeEventListener('abort', this.onAbort);
        this.bySignal.delete(signal!);
      }
    }
  }

  close(): void {
    for (const waiter of this.waiters) waiter.abort(closedError());
  }

  private readonly onAbort = ({ target }: Event): void => {
    const signal = target as AbortSignal;
    for (const peer of this.bySignal.get(signal)!) peer.abort(signal.reason);
  };

  private peersOn(signal: AbortSignal): Set<AbortController> {
    let peers = this.bySignal.get(signal);
    if (peers === undefined) {
      this.bySignal.set(signal, (peers = new Set()));
      signal.addEventListener('abort', this.onAbort);
    }
    return peers;
  }

  private async admit(
    context: RequestContext,
    cost: Cost | undefined,
    signal: AbortSignal,
    deadlineMs: number,
  ): Promise<Outcome> {
    const { engine, queues } = this;
    const rules = engine.activeRules.main;
    const costs = cost === undefined ? undefined : rules.costsOf(cost);
    const plan = await engine.plan(context, rules, engine.settings, costs);
    signal.throwIfAborted();
    const ids = plan instanceof Outcome ? [] : plan.map(({ rule, key }) => counterId(rule.name, key));
    const request = { context, cost, signal, deadlineMs, rules, costs, plan };
    // Hopeless work is refused now, not after those ahead of it.
    if (isHopeless(plan)) return new WaitQueue(engine, ids, () => undefined).join(request);
    const id = ids.join('\n');
    if (!queues.has(id)) queues.set(id, new WaitQueue(engine, ids, () => queues.delete(id)));
    return queues.get(id)!.join(request);
  }
}

function isHopeless(plan: Plan): boolean {
  if (plan instanceof Outcome) return true;
  return plan.some(
    ({ rule, cost, capacity }) =>
      !rule.shadow && (capacity === 0 || cost > Math.max(capacity, rule.overdraft?.capacity ?? 0)),
  );
}
