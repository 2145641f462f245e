import { RateLimiterError } from '../errors';
import type { Visit } from '../keys/visit';
import type { Cost } from '../types';
import { Outcome } from './decision';
import type { Engine, Plan } from './engine';
import { sleep } from './holds';

const MOST_WAITERS = 100_000;
/** A reset, a give-back or a new limit can end a wait early, and another process does not announce it. */
const RECHECK_MS = 1000;

interface Line {
  /** Those behind the one whose turn it is, in order. */
  readonly turns: Set<() => void>;
  nap: AbortController | undefined;
}

/** `wait`: callers with the same keys stand in one line, and only the first asks the store. */
export class Waiting {
  private readonly lines = new Map<string, Line>();
  private readonly waiters = new Set<AbortController>();
  /** One listener for each signal, however many waits share it. */
  private readonly bySignal = new Map<AbortSignal, Set<AbortController>>();
  private closed = false;

  constructor(private readonly engine: Engine) {
    engine.onCredit = (): void => this.lines.forEach((line) => line.nap?.abort());
  }

  async wait(visit: Visit, cost: Cost | undefined, signal: AbortSignal | undefined): Promise<Outcome> {
    signal?.throwIfAborted();
    if (this.closed) throw closedError();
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
      const outcome = await this.admit(visit, cost, waiter.signal);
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
    this.closed = true;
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

  private async admit(visit: Visit, cost: Cost | undefined, signal: AbortSignal): Promise<Outcome> {
    const { engine } = this;
    let rules = engine.rulebook.main;
    let costs = cost === undefined ? undefined : rules.costsOf(cost);
    let plan = await engine.plan(visit, rules, engine.settings, costs);
    // Hopeless work is refused now, not after those ahead of it.
    const line = isHopeless(plan) ? undefined : lineOf(plan);
    const queue = line === undefined ? undefined : await this.enter(line, signal);
    try {
      for (;;) {
        signal.throwIfAborted();
        if (rules !== engine.rulebook.main) {
          rules = engine.rulebook.main;
          costs &&= rules.costsOf(cost!);
          plan = await engine.plan(visit, rules, engine.settings, costs);
        }
        const nap = new AbortController();
        if (queue !== undefined) queue.nap = nap;
        const outcome = await engine.ask(plan, visit, rules, costs, 'attempt');
        if (outcome.allowed) return outcome;
        if (outcome.retryAfterMs === Infinity) throw neverError(outcome);
        const wake = (): void => nap.abort();
        signal.addEventListener('abort', wake);
        if (!signal.aborted) await sleep(Math.min(outcome.retryAfterMs, RECHECK_MS), nap.signal);
        signal.removeEventListener('abort', wake);
      }
    } finally {
      if (queue !== undefined) this.leave(line!, queue);
    }
  }

  private enter(id: string, signal: AbortSignal): Line | Promise<Line> {
    signal.throwIfAborted();
    const line = this.lines.get(id);
    if (line === undefined) return this.lines.set(id, { turns: new Set(), nap: undefined }).get(id)!;
    return new Promise((resolve, reject) => {
      const turn = (): void => resolve(line);
      line.turns.add(turn);
      signal.addEventListener('abort', () => line.turns.delete(turn) && reject(signal.reason as Error));
    });
  }

  private leave(id: string, { turns }: Line): void {
    const [next] = turns;
    if (next === undefined) return void this.lines.delete(id);
    turns.delete(next);
    next();
  }
}

function isHopeless(plan: Plan): boolean {
  if (plan instanceof Outcome) return true;
  return plan.some(
    ({ counter, cost, capacity }) =>
      !counter.shadow && (capacity === 0 || cost > Math.max(capacity, counter.overdraft?.capacity ?? 0)),
  );
}

function lineOf(plan: Plan): string {
  return plan instanceof Outcome ? '' : plan.map(({ counter, key }) => `${counter.name}\n${key}`).join('\n');
}

function closedError(): RateLimiterError {
  return new RateLimiterError('LIMITER_CLOSED', 'The limiter was closed.');
}

function neverError({ tightest }: Outcome): RateLimiterError {
  const message =
    tightest === undefined
      ? 'The address is on the deny list.'
      : `A cost of ${tightest.cost} can never fit rule "${tightest.rule}", whose limit is ${tightest.limit}.`;
  return new RateLimiterError('NEVER_ADMITTED', message);
}
