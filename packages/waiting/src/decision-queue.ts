import { type Charge, counterId, type MaybePromise } from 'rate-limiter-core';
import type { DecisionRequest, Outcome } from 'rate-limiter-core/kernel';
import { platform, type RunInContext } from 'rate-limiter-core/platform';
import { Headroom } from './headroom';
import { type Pause, Queue } from './scheduler';

const MOST_AT_ONCE = 1000;

export class Waiter {
  readonly result: Promise<Outcome>;
  resolve!: (outcome: MaybePromise<Outcome>) => void;
  reject!: (error: unknown) => void;
  /** A queue runs outside any request, but callbacks and listeners must see this waiter's context. */
  readonly inContext: RunInContext = platform.captureContext();
  /** The store is being asked, so the wait cannot end before the answer. */
  isAsking = false;

  constructor(
    public request: DecisionRequest,
    readonly signal: AbortSignal | undefined,
  ) {
    this.result = new Promise((resolve, reject) => Object.assign(this, { resolve, reject }));
  }
}

/** Waiters that need a decision. The first asks the store, together with as many as are expected to fit behind it. */
export abstract class DecisionQueue<W extends Waiter> extends Queue<W> {
  /** The last decision, if all of its batch were admitted. */
  private admitted: Outcome | undefined;

  /** Resolves with the decision that ends the wait. If the signal has aborted, the caller must refund an admission. */
  add(waiter: W): Promise<Outcome> {
    const { signal } = waiter;
    if (signal?.aborted) return Promise.reject(signal.reason as Error);
    this.waiters.add(waiter);
    signal?.addEventListener('abort', () => waiter.isAsking || this.fail(waiter, signal.reason));
    return waiter.result;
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

  protected async askFirst(): Promise<Pause | undefined> {
    const batch = this.nextBatch();
    const outcomes = await Promise.all(batch.map((waiter) => waiter.inContext(() => this.attempt(waiter))));
    this.admitted = outcomes.every((outcome) => outcome?.allowed) ? outcomes.at(-1) : undefined;

    const refunds: Promise<void>[] = [];
    let refused: [W, Outcome] | undefined;
    batch.forEach((waiter, i) => {
      const outcome = outcomes[i];
      if (outcome === undefined) return;
      if (this.isFinal(waiter, outcome, refused !== undefined)) return this.end(waiter, outcome);
      if (outcome.allowed) refunds.push(outcome.refund());
      waiter.isAsking = false;
      if (waiter.signal?.aborted) this.fail(waiter, waiter.signal.reason);
      else refused ??= [waiter, outcome];
    });
    if (refunds.length === 0) return refused && this.pauseAfter(...refused);
    await Promise.all(refunds);
    return undefined;
  }

  /** The first waiters, up to one that `accepts` turns down. */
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

  protected end(waiter: W, outcome: MaybePromise<Outcome>): void {
    this.remove(waiter);
    waiter.resolve(outcome);
  }

  protected fail(waiter: W, error: unknown): void {
    this.remove(waiter);
    waiter.reject(error);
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
      return void this.fail(waiter, error);
    }
  }
}
