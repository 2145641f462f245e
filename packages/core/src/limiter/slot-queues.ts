import { outsideRequest } from '../async-context';
import { after, type MaybePromise } from '../maybe-promise';
import { withNewHolder } from '../rules/compiled-rule';
import { waitsForSlot } from '../rules/rule-set';
import type { Charge, Mode } from '../store';
import type { Outcome } from './decision';
import type { Engine } from './engine';
import type { PendingDecision } from './failover';
import { LinkedSet } from './linked-set';
import { counterId } from './wakeups';

/** Beyond this, a request that finds no free slot is refused at once. */
const MOST_WAITERS = 10_000;
/** Another process does not announce that it has freed a slot. */
const RECHECK_MS = 50;

interface Waiter {
  readonly request: PendingDecision;
  readonly isWanted: () => boolean;
  /** Ends the wait, with no decision if the client has left. */
  readonly end: (outcome: MaybePromise<Outcome> | undefined) => void;
  /** The store is being asked, so the end of its time must wait for the answer. */
  asking: boolean;
  overdue: boolean;
}

function isQueued({ rule }: Charge): boolean {
  return waitsForSlot(rule);
}

/** Whether a free slot is all that it lacks. */
function lacksOnlySlots({ allowed, results, charges }: Outcome): boolean {
  const refusals = results.flatMap((result, i) =>
    result.allowed || result.shadow ? [] : { result, charge: charges[i]! },
  );
  return (
    !allowed &&
    refusals.length > 0 &&
    refusals.every(
      ({ result, charge }) => isQueued(charge) && !result.blocked && result.retryAfterMs !== Infinity,
    )
  );
}

/** `maxWait` on a `concurrency` rule: requests for the same slots wait in one queue, and only its first asks the store. */
export class SlotQueues {
  private readonly queues = new Map<string, LinkedSet<Waiter>>();
  private size = 0;
  private closed = false;

  constructor(private readonly engine: Engine) {}

  /** Has no decision if `isWanted` turns false while the request waits. */
  admit(request: PendingDecision, isWanted: () => boolean): MaybePromise<Outcome | undefined> {
    const ids = request.charges.filter(isQueued).map(({ rule, key }) => counterId(rule.name, key));
    const mayWait = (): boolean => ids.length > 0 && this.size < MOST_WAITERS && !this.closed;
    const join = (): MaybePromise<Outcome | undefined> =>
      mayWait() ? this.join(ids, request, isWanted) : this.ask(request);
    let outcome: MaybePromise<Outcome | undefined>;
    if (this.queues.has(ids.join('\n'))) {
      // It must not take a slot ahead of the queue, and must not wait if another rule refuses it.
      outcome = after(this.ask(request, 'peek'), (seen) =>
        seen.allowed || lacksOnlySlots(seen) ? join() : this.ask(request),
      );
    } else {
      outcome = after(this.ask(request), (first) => (lacksOnlySlots(first) && mayWait() ? join() : first));
    }
    return after(outcome, (known) => known && this.engine.announce(known, 'consume'));
  }

  /** Decides for all who wait. */
  close(): void {
    this.closed = true;
    for (const queue of this.queues.values()) while (this.expire(queue.first));
    this.engine.wakeups.wakeAll();
  }

  private ask(
    { charges, context, rules, costs }: PendingDecision,
    mode: Mode = 'consume',
  ): MaybePromise<Outcome> {
    return this.engine.askQuietly(charges.map(withNewHolder), context, rules, costs, mode);
  }

  private join(
    ids: readonly string[],
    request: PendingDecision,
    isWanted: () => boolean,
  ): Promise<Outcome | undefined> {
    const id = ids.join('\n');
    const isNew = !this.queues.has(id);
    const queue = this.queues.get(id) ?? new LinkedSet<Waiter>();
    const maxWaitMs = Math.min(...request.charges.filter(isQueued).map(({ rule }) => rule.maxWaitMs));
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.expire(waiter), Math.min(maxWaitMs, 2 ** 31 - 1));
      const end: Waiter['end'] = (outcome) => {
        clearTimeout(timer);
        queue.delete(waiter);
        this.size--;
        resolve(outcome);
      };
      const waiter: Waiter = { request, isWanted, end, asking: false, overdue: false };
      this.size++;
      this.queues.set(id, queue);
      queue.add(waiter);
      if (isNew) void outsideRequest(() => this.serve(ids, queue));
    });
  }

  /** Gives a waiter its last try. Answers whether that has ended its wait. */
  private expire(waiter: Waiter | undefined): boolean {
    if (waiter === undefined) return false;
    waiter.overdue = true;
    if (waiter.asking) return false;
    waiter.end(waiter.isWanted() ? this.askLater(waiter) : undefined);
    return true;
  }

  /** A callback of `fallbackRules` may throw, which must reach that request alone. */
  private async askLater({ request }: Waiter): Promise<Outcome> {
    return this.ask(request);
  }

  private async serve(ids: readonly string[], queue: LinkedSet<Waiter>): Promise<void> {
    const { wakeups } = this.engine;
    const unwatch = wakeups.watch(ids);
    for (let waiter; (waiter = queue.first) !== undefined;) {
      if (!waiter.isWanted()) {
        waiter.end(undefined);
        continue;
      }
      waiter.asking = true;
      const asked = this.askLater(waiter);
      const waitsOn = await asked.then(lacksOnlySlots, () => false);
      waiter.asking = false;
      if (!waitsOn || waiter.overdue || this.closed) waiter.end(asked);
      else await new Promise((wake) => wakeups.sleep(ids, RECHECK_MS, wake));
    }
    unwatch();
    this.queues.delete(ids.join('\n'));
  }
}
