import { type Charge, counterId, type MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest, Outcome } from 'rate-limiter-core/kernel';
import { platform, type RunInContext } from 'rate-limiter-core/platform';
import { Headroom } from './headroom';
import { NORMAL_RANK } from './priority';
import { type Pause, Queue } from './scheduler';

const MOST_AT_ONCE = 1000;

export class Waiter {
  /** The decision that ends the wait. If the signal has aborted, the caller must refund an admission. */
  readonly result: Promise<Outcome>;
  /** A queue runs outside any request, but callbacks and listeners must see this waiter's context. */
  readonly inContext: RunInContext = platform.captureContext();
  /** None once its wait has ended. */
  queue: Queue<Waiter> | undefined = undefined;
  /** The store is being asked, so the wait cannot end before the answer. */
  isAsking = false;
  private resolve!: (outcome: MaybePromise<Outcome>) => void;
  private reject!: (error: unknown) => void;

  constructor(
    public request: DecisionRequest,
    readonly signal: AbortSignal | undefined,
    readonly rank: number = NORMAL_RANK,
  ) {
    this.result = new Promise((resolve, reject) => ([this.resolve, this.reject] = [resolve, reject]));
    signal?.addEventListener('abort', () => this.isAsking || this.fail(signal.reason));
  }

  end(outcome: MaybePromise<Outcome>): void {
    this.leaveQueue();
    this.resolve(outcome);
  }

  fail(error: unknown): void {
    this.leaveQueue();
    this.reject(error);
  }

  private leaveQueue(): void {
    this.queue?.remove(this);
    this.queue = undefined;
  }
}

/** Waiters that need a decision. The first asks the store, together with as many as are expected to fit behind it. */
export abstract class DecisionQueue<W extends Waiter> extends Queue<W> {
  /** The last decision, if all of its batch were admitted. */
  private admitted: Outcome | undefined;

  add(waiter: W): void {
    if (waiter.signal?.aborted) return waiter.fail(waiter.signal.reason);
    waiter.queue = this;
    this.waiters.add(waiter);
    // It has passed the one for whom the queue sleeps.
    if (waiter === this.waiters.first) this.wake?.();
  }

  override leftRoomIn(counter: string): boolean {
    const results = this.admitted?.results ?? [];
    return results.some(({ rule, key, remaining }) => remaining > 1 && counterId(rule, key) === counter);
  }

  protected abstract ask(waiter: W): MaybePromise<Outcome>;

  /** Whether this decision ends the wait. Otherwise an admission is refunded. */
  protected abstract isFinal(waiter: W, outcome: Outcome, isBehindRefusal: boolean): boolean;

  /** The first waiter was refused, and waits on. */
  protected abstract pauseAfter(waiter: W, refusal: Outcome): Pause | undefined;

  /** The charges of a waiter that must fit for it to ask in a batch. It has none if it must not. */
  protected abstract chargesToFit(waiter: W): readonly Charge[] | undefined;

  /** Whether a waiter whose decision was not final stays in this queue. */
  protected keeps(_waiter: W, _outcome: Outcome): boolean {
    return true;
  }

  protected async askFirst(): Promise<Pause | undefined> {
    const batch = this.nextBatch();
    const outcomes = await Promise.all(batch.map((waiter) => this.attempt(waiter)));
    this.admitted = outcomes.every((outcome) => outcome?.allowed) ? outcomes.at(-1) : undefined;

    const refunds: Promise<void>[] = [];
    let refused: [W, Outcome] | undefined;
    batch.forEach((waiter, i) => {
      const outcome = outcomes[i];
      if (outcome === undefined) return;
      if (this.isFinal(waiter, outcome, refused !== undefined)) return waiter.end(outcome);
      if (outcome.allowed) refunds.push(outcome.refund());
      waiter.isAsking = false;
      if (waiter.signal?.aborted) waiter.fail(waiter.signal.reason);
      else if (this.keeps(waiter, outcome)) refused ??= [waiter, outcome];
    });
    if (refunds.length === 0) return refused && this.pauseAfter(...refused);
    await Promise.all(refunds);
    return undefined;
  }

  /** The first waiters of one priority, up to one that `accepts` turns down. */
  protected front(accepts: (waiter: W) => boolean): W[] {
    const { waiters } = this;
    const front: W[] = [];
    for (
      let next = waiters.first;
      next && front.length < MOST_AT_ONCE && accepts(next);
      next = waiters.after(next)
    )
      front.push(next);
    return front;
  }

  private nextBatch(): W[] {
    const headroom = new Headroom(this.admitted);
    const fitting = this.front((waiter) => {
      const charges = this.chargesToFit(waiter);
      return charges !== undefined && headroom.take(charges);
    });
    const batch = fitting.length > 0 ? fitting : [this.waiters.first!];
    for (const waiter of batch) waiter.isAsking = true;
    return batch;
  }

  /** Has no outcome if a callback failed, which ends that wait alone. */
  private async attempt(waiter: W): Promise<Outcome | undefined> {
    try {
      return await this.ask(waiter);
    } catch (error) {
      return void waiter.fail(error);
    }
  }
}
