import { captureContext, outsideRequest, type RunInContext } from '../async-context';
import { after, type MaybePromise } from '../maybe-promise';
import { withNewHolder } from '../rules/compiled-rule';
import { waitsForSlot } from '../rules/rule-set';
import type { Charge, Mode } from '../store';
import type { Outcome } from './decision';
import type { Engine } from './engine';
import type { PendingDecision } from './failover';
import { Headroom } from './headroom';
import { LinkedSet } from './linked-set';
import { counterId } from './wakeups';

/** Beyond this, a request that finds no free slot is refused at once. */
const MOST_WAITERS = 10_000;
const MOST_AT_ONCE = 1000;
/** Another process does not announce that it has freed a slot. */
const RECHECK_MS = 50;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Calls `leave` when the request no longer needs a decision, as when its client has left. */
type OnLeave = (leave: () => void) => void;

/** Those who wait for the slots of one key under one rule. */
interface Queue {
  readonly id: string;
  readonly waiters: LinkedSet<Waiter>;
  wake: (() => void) | undefined;
}

interface Waiter {
  readonly request: PendingDecision;
  /** The counters whose slots it may wait for. */
  readonly ids: readonly string[];
  /** Its position in the order of arrival. */
  readonly ticket: number;
  readonly timer: NodeJS.Timeout;
  readonly resolve: (outcome: MaybePromise<Outcome> | undefined) => void;
  /** A queue runs outside any request, but callbacks and listeners must see this waiter's context. */
  readonly inContext: RunInContext;
  /** None once its wait has ended. */
  queue: Queue | undefined;
  /** The store is being asked, so the wait cannot end before the answer. */
  asking: boolean;
  overdue: boolean;
  left: boolean;
}

function isQueued({ rule }: Charge): boolean {
  return waitsForSlot(rule);
}

function idOf({ rule, key }: Charge): string {
  return counterId(rule.name, key);
}

/** The counters that have no free slot, if that is the only reason for a refusal. Otherwise none. */
function fullCounters({ results, charges }: Outcome): string[] {
  const ids: string[] = [];
  for (const [i, { allowed, shadow, blocked, retryAfterMs }] of results.entries()) {
    if (allowed || shadow) continue;
    if (!isQueued(charges[i]!) || blocked || retryAfterMs === Infinity) return [];
    ids.push(idOf(charges[i]!));
  }
  return ids;
}

/**
 * `maxWait` on a `concurrency` rule. A request waits in the queue of the counter that has no slot for it, and only the
 * front of a queue asks the store. So a client that is at its own limit holds up nobody who waits for a shared slot.
 */
export class SlotQueues {
  private readonly queues = new Map<string, Queue>();
  private readonly waiters = new Set<Waiter>();
  private tickets = 0;
  private closed = false;

  constructor(private readonly engine: Engine) {}

  /** Has no decision if the request leaves while it waits. */
  admit(request: PendingDecision, onLeave?: OnLeave): MaybePromise<Outcome | undefined> {
    const ahead = request.charges
      .filter(isQueued)
      .map(idOf)
      .find((id) => this.queues.get(id)?.waiters.first !== undefined);
    const outcome =
      ahead !== undefined && this.hasRoom
        ? this.join(ahead, request, onLeave, true)
        : after(this.ask(request), (first) => {
            const [full] = fullCounters(first);
            return full !== undefined && this.hasRoom ? this.join(full, request, onLeave, false) : first;
          });
    return after(outcome, (known) => known && this.engine.announce(known, 'consume'));
  }

  /** Decides for all who wait. */
  close(): void {
    this.closed = true;
    for (const waiter of this.waiters) this.expire(waiter);
  }

  private get hasRoom(): boolean {
    return this.waiters.size < MOST_WAITERS && !this.closed;
  }

  private ask(
    { charges, context, rules, costs }: PendingDecision,
    mode: Mode = 'consume',
  ): MaybePromise<Outcome> {
    return this.engine.askQuietly(charges.map(withNewHolder), context, rules, costs, mode);
  }

  /** Rejects if a callback of `fallbackRules` throws, which must reach that request alone. */
  private async askFor({ request, inContext }: Waiter, mode?: Mode): Promise<Outcome> {
    return inContext(() => this.ask(request, mode));
  }

  /** `unasked` says that the store has not seen the request, because it must not take a slot ahead of the queue. */
  private join(
    id: string,
    request: PendingDecision,
    onLeave: OnLeave | undefined,
    unasked: boolean,
  ): Promise<Outcome | undefined> {
    const queued = request.charges.filter(isQueued);
    // In an outage, the rule that has no slot may be one of `fallbackRules`, and the request's own may have no `maxWait`.
    const maxWaitMs = queued.length === 0 ? 0 : Math.min(...queued.map(({ rule }) => rule.maxWaitMs));
    return new Promise((resolve) => {
      const waiter: Waiter = {
        request,
        ids: queued.map(idOf),
        ticket: this.tickets++,
        timer: setTimeout(() => this.expire(waiter), Math.min(maxWaitMs, LONGEST_TIMER_MS)),
        resolve,
        inContext: captureContext(),
        queue: undefined,
        asking: false,
        overdue: false,
        left: false,
      };
      this.waiters.add(waiter);
      this.enqueue(waiter, id);
      onLeave?.(() => {
        waiter.left = true;
        this.expire(waiter);
      });
      if (unasked && !waiter.left) void this.checkOtherRules(waiter);
    });
  }

  /** A request that would be refused even with a free slot does not wait for one. */
  private async checkOtherRules(waiter: Waiter): Promise<void> {
    const seen = await this.askFor(waiter, 'peek').catch(() => undefined);
    if (seen === undefined || (!seen.allowed && fullCounters(seen).length === 0)) this.expire(waiter);
  }

  private enqueue(waiter: Waiter, id: string): void {
    waiter.queue?.waiters.delete(waiter);
    const known = this.queues.get(id);
    const queue = (waiter.queue = known ?? { id, waiters: new LinkedSet<Waiter>(), wake: undefined });
    queue.waiters.add(waiter);
    if (known !== undefined) return;
    this.queues.set(id, queue);
    void outsideRequest(() => this.serve(queue));
  }

  /** Ends a wait with one last try, or with none if the request has left. */
  private expire(waiter: Waiter): void {
    waiter.overdue = true;
    if (waiter.queue !== undefined && !waiter.asking)
      this.end(waiter, waiter.left ? undefined : this.askFor(waiter));
  }

  private end(waiter: Waiter, outcome: MaybePromise<Outcome> | undefined): void {
    const { waiters, wake } = waiter.queue!;
    // The next may have a smaller cost, which fits.
    if (waiters.first === waiter) wake?.();
    waiters.delete(waiter);
    waiter.queue = undefined;
    this.waiters.delete(waiter);
    clearTimeout(waiter.timer);
    waiter.resolve(outcome);
  }

  private async serve(queue: Queue): Promise<void> {
    const { wakeups } = this.engine;
    const unwatch = wakeups.watch([queue.id]);
    let admitted: Outcome | undefined;
    while (queue.waiters.first !== undefined) {
      const batch = this.nextBatch(queue, new Headroom(admitted));
      const outcomes = await Promise.all(batch.map((waiter) => this.attempt(waiter, queue)));
      admitted = outcomes.every((outcome) => outcome?.allowed) ? outcomes.at(-1) : undefined;
      if (batch.includes(queue.waiters.first))
        await new Promise((wake) => (queue.wake = wakeups.sleep([queue.id], RECHECK_MS, wake)));
    }
    unwatch();
    this.queues.delete(queue.id);
  }

  /** The first waiter, and as many as are expected to fit behind it. One at a time, a busy queue would never drain. */
  private nextBatch({ id, waiters }: Queue, headroom: Headroom): Waiter[] {
    const batch: Waiter[] = [];
    for (let next = waiters.first; next && batch.length < MOST_AT_ONCE; next = waiters.after(next)) {
      const fits = headroom.take(next.request.charges.filter((charge) => idOf(charge) === id));
      if (fits || batch.length === 0) batch.push(next);
      if (!fits) break;
    }
    for (const waiter of batch) waiter.asking = true;
    return batch;
  }

  /** Ends the wait, or leaves the waiter in the queue that it has to wait in. */
  private async attempt(waiter: Waiter, queue: Queue): Promise<Outcome | undefined> {
    const cameEarlier = (id: string): boolean =>
      id !== queue.id && (this.queues.get(id)?.waiters.first?.ticket ?? Infinity) < waiter.ticket;
    const behind = waiter.ids.find(cameEarlier);
    if (behind !== undefined) {
      waiter.asking = false;
      return void this.enqueue(waiter, behind);
    }
    const asked = this.askFor(waiter);
    const outcome = await asked.catch(() => undefined);
    const full = outcome === undefined ? [] : fullCounters(outcome);
    waiter.asking = false;
    if (waiter.left) {
      this.end(waiter, undefined);
      await outcome?.refund();
    } else if (full.length === 0 || waiter.overdue) this.end(waiter, asked);
    else if (!full.includes(queue.id)) this.enqueue(waiter, full[0]!);
    return outcome;
  }
}
