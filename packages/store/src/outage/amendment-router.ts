import {
  type Amendment,
  amendResult,
  type AmendResult,
  type ChargeAmendment,
  reconciles,
  type StoreContract,
  type Target,
  type Timeout,
} from 'rate-limiter-core';
import { ContentionError } from '../remote/errors';
import type { Fallback } from './fallback/fallback';
import type { Reconcilers } from './reconcile/reconcilers';

type ReservationEnd = ChargeAmendment & { readonly charge: { readonly reservation: object } };

function endsReservation(amendment: Amendment): amendment is ReservationEnd {
  return 'ref' in amendment && amendment.charge.reservation !== undefined;
}

/** Whether a refund of what the store holds got no answer, and no reconciler will make up for it. */
function isLostRefund(amendment: Amendment, { keptHere }: AmendResult): boolean {
  const isRefund = amendment.action === 'refund' || amendment.action === 'forgive';
  return isRefund && !amendment.ref.keptHere && keptHere?.isReconciled === false;
}

/** Sends each amendment to where its charge was taken: the store, or the fallback and the reconciler. */
export class AmendmentRouter {
  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly fallback: Fallback,
    private readonly reconcilers: Reconcilers,
  ) {}

  /**
   * Only a block or a reset rejects. If a reservation ended before its estimate's refund, the estimate would pass for
   * settled usage. A store may let a call pass one that waits for a lock, so the ends are sent in a second step.
   */
  async amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    const ends = amendments.filter(endsReservation);
    if (ends.length === 0) return Promise.all(amendments.map((each) => this.route(each)));
    const changes = amendments.filter((each) => !endsReservation(each));
    // With no change to wait for, the ends go at once, ahead of the caller's next reading.
    const changed = changes.length === 0 ? [] : await this.amend(changes);
    const tooHigh = changes.filter((each, i) => isLostRefund(each, changed[i]!)).map(({ charge }) => charge);
    const ended = await Promise.all(ends.map((end) => this.endReservation(end, tooHigh)));
    return amendments.map((each) => (endsReservation(each) ? ended : changed).shift()!);
  }

  private async endReservation(end: ReservationEnd, tooHigh: readonly Target[]): Promise<AmendResult> {
    const { estimate } = end.charge.reservation;
    // An estimate that stays too high keeps its reservation, which then runs out by itself.
    if (tooHigh.some(({ rule }) => rule.name === estimate.rule.name)) return amendResult(0);
    if (end.ref.keptHere || this.reconcilers.owed(estimate) === 0) return this.route(end);
    this.reconcilers.of(estimate).corrections.refundAfter(estimate, end);
    return amendResult(0, 0, end.amount);
  }

  private async route(amendment: Amendment): Promise<AmendResult> {
    if ('ref' in amendment && amendment.ref.keptHere) return this.amendHere(amendment);
    if (amendment.action === 'reset') this.reconcilers.forget(amendment.charge);
    this.fallback.noteSent(amendment);
    const result = await ('ref' in amendment ? this.sendChange(amendment) : this.send(amendment));
    if (result.keptHere === undefined) this.fallback.noteAmended(amendment, result.blockedMs);
    return result;
  }

  private async send(amendment: Amendment): Promise<AmendResult> {
    return (await this.store.amend([amendment], this.timeout))[0]!;
  }

  private sendChange(amendment: ChargeAmendment): Promise<AmendResult> {
    const onFailure = (error: unknown): AmendResult => this.unanswered(amendment, error as Error);
    return reconciles(amendment.charge)
      ? this.reconcilers.of(amendment.charge).sendOrKeep(amendment, onFailure)
      : this.send(amendment).catch(onFailure);
  }

  /** The fallback tells the usage, so that a stream is still cut off in an outage. */
  private unanswered({ action, charge, amount }: ChargeAmendment, { cause }: Error): AmendResult {
    const isReconciled = reconciles(charge);
    const comesAgain = isReconciled || cause instanceof ContentionError;
    const tellsUsage =
      action === 'force' && charge.rule.onStoreError !== 'allow' && !charge.rule.traits.holdsSlots;
    const used = tellsUsage ? this.fallback.usedOf(charge) : 0;
    const result = amendResult(0, used, comesAgain ? amount : 0, this.fallback.memory.now());
    return Object.assign(result, { keptHere: { inFallback: false, isReconciled } });
  }

  private amendHere(amendment: ChargeAmendment): AmendResult {
    const { keptHere } = amendment.ref;
    const { memory } = this.fallback;
    const result = keptHere!.inFallback
      ? memory.amend([amendment])[0]!
      : amendResult(0, 0, amendment.amount, memory.now());
    if (keptHere!.isReconciled) this.reconcilers.of(amendment.charge).amend(amendment, result);
    // The store has heard of no block that the fallback started.
    return Object.assign(result, { keptHere, blockedMs: 0 });
  }
}
