import type { AmendResult, Charge, ChargeAction, ChargeAmendment, ChargeRef } from '../store';

/** The oldest parts of a longer stream can no longer be refunded. */
const MOST_PARTS = 1000;

interface Part {
  amount: number;
  readonly ref: ChargeRef;
}

/** What one admitted request owes under one rule, and the amendments that bring the store into line with that. */
export class Tab {
  /** The latest total that was stated, or the cost that was admitted. */
  total: number;
  /** After `'settled'` the response's status changes nothing. After `'closed'` nothing does. */
  state: 'open' | 'settled' | 'closed' = 'open';
  /** The key's usage after the last amendment. */
  used = 0;
  /** Whether it has changed since `takeDue`. */
  isDue = false;
  /** Whether `note` has yet to be called for what `takeDue` gave. */
  isWriting = false;
  /** What the store holds for this request, once all that was sent has arrived. A late refund leaves it above the total. */
  private charged: number;
  private sentTotal: number;
  /** Each part has its own time, and a refund goes only to the window that was charged. */
  private readonly parts: Part[];
  private toConfirm = 0;
  private confirmed = 0;
  private forgives = false;
  private wantsUsage = false;

  constructor(
    readonly charge: Charge,
    readonly ref: ChargeRef,
  ) {
    this.total = this.charged = this.sentTotal = charge.cost;
    this.parts = [{ amount: charge.cost, ref }];
  }

  /** A running total never refunds, and confirms nothing. */
  report(total: number, isPartial: boolean): void {
    this.isDue = this.wantsUsage = true;
    this.total = isPartial ? Math.max(this.total, total) : total;
    if (isPartial) return;
    this.state = 'settled';
    this.confirm();
  }

  /** Makes the total count toward a block. */
  confirm(): void {
    if (this.charge.rule.confirms) [this.toConfirm, this.isDue] = [this.total, true];
  }

  /** Gives everything back. `forgives` also clears the key's earlier failures. */
  cancel(forgives: boolean): void {
    [this.total, this.state, this.forgives, this.isDue] = [0, 'closed', forgives, true];
  }

  /** Closes the tab, and answers what the store will hold once all that is due has been sent. */
  handOver(): { charged: number; refundable: number; confirmed: number } {
    this.state = 'closed';
    const charged = Math.max(this.total, this.charged - Math.max(0, this.sentTotal - this.total));
    const [first] = this.parts;
    // A receipt knows only the first part's time, so all its refunds go there. An overdraft holds no other part.
    const most = !this.ref.soft ? Infinity : first?.ref === this.ref ? first.amount : 0;
    const refundable = this.ref.keptHere ? 0 : Math.min(most, this.total);
    return { charged, refundable, confirmed: this.toConfirm };
  }

  /** What is due now. Give each one's result to `note` before this is called again. */
  takeDue(): ChargeAmendment[] {
    if (!this.isDue) return [];
    const { total, charged, sentTotal } = this;
    [this.charged, this.sentTotal] = [Math.max(charged, total), total];
    const due =
      total > charged ? [this.amendment('force', total - charged)] : this.takeRefunds(sentTotal - total);
    // A charge of nothing reads the usage.
    if (due.length === 0 && this.wantsUsage) due.push(this.amendment('force', 0));
    if (this.forgives) this.addForgiveness(due);
    if (this.toConfirm > this.confirmed) due.push(this.amendment('confirm', this.toConfirm - this.confirmed));
    this.confirmed = Math.max(this.confirmed, this.toConfirm);
    this.isDue = this.forgives = this.wantsUsage = false;
    this.isWriting = due.length > 0;
    return due;
  }

  note({ action, amount }: ChargeAmendment, result: AmendResult | undefined): void {
    this.isWriting = false;
    if (result === undefined || (action !== 'force' && action !== 'refund')) return;
    this.used = result.used;
    if (action === 'refund') this.charged += Math.max(0, amount - result.refunded);
    else if (amount > 0 && this.parts.push({ amount, ref: result }) > MOST_PARTS) this.parts.splice(1, 1);
  }

  /** The latest parts go back first, because their window is the likeliest to be open. */
  private takeRefunds(units: number): ChargeAmendment[] {
    const refunds: ChargeAmendment[] = [];
    for (let part; units > 0 && (part = this.parts.at(-1));) {
      const amount = Math.min(units, part.amount);
      if (amount > 0) refunds.push(this.amendment('refund', amount, part.ref));
      units -= amount;
      part.amount -= amount;
      this.charged -= amount;
      if (part.amount === 0) this.parts.pop();
    }
    return refunds;
  }

  /** A charge that the overdraft took goes back to the overdraft. Any other is refunded in the same step. */
  private addForgiveness(due: ChargeAmendment[]): void {
    const last = due.at(-1);
    if (last?.action === 'refund' && last.ref === this.ref && !this.ref.soft) last.action = 'forgive';
    else due.push(this.amendment('forgive', 0));
  }

  private amendment(action: ChargeAction, amount: number, ref: ChargeRef = this.ref): ChargeAmendment {
    return { action, charge: this.charge, ref, amount };
  }
}
