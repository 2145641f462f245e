import {
  type Amendment,
  amendResult,
  type AmendResult,
  type ChargeAmendment,
  reconciles,
  type StoreContract,
  type Timeout,
} from 'rate-limiter-core';
import { ContentionError } from '../remote/errors';
import type { Fallback } from './fallback/fallback';
import type { Reconcilers } from './reconcile/reconcilers';

/** Sends each amendment to where its charge was taken: the store, or the fallback and the reconciler. */
export class AmendmentRouter {
  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly fallback: Fallback,
    private readonly reconcilers: Reconcilers,
  ) {}

  /** Only a block or a reset rejects. */
  async amend(amendment: Amendment): Promise<AmendResult> {
    if ('ref' in amendment && amendment.ref.keptHere) return this.amendHere(amendment);
    if ('ref' in amendment && this.keepsBehindEstimate(amendment)) return amendResult(0, 0, amendment.amount);
    if (amendment.action === 'reset') this.reconcilers.forget(amendment.charge);
    this.fallback.noteSent(amendment);
    const result = await ('ref' in amendment ? this.sendChange(amendment) : this.send(amendment));
    if (result.keptHere === undefined) this.fallback.noteAmended(amendment, result.blockedMs);
    return result;
  }

  /** The end of a reservation waits for a refund of its estimate that the store has yet to get. */
  private keepsBehindEstimate(amendment: ChargeAmendment): boolean {
    const estimate = amendment.charge.reservation?.estimate;
    if (estimate === undefined || this.reconcilers.owed(estimate) === 0) return false;
    this.reconcilers.of(estimate).corrections.refundAfter(estimate, amendment);
    return true;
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
