import type { Costs } from '../rules/rule-set';
import type { Amendment, Charge, ChargeAction, ChargeResult } from '../store';
import { countsOf } from '../rules/compiled-rule';

/** Changes charges in the store that took them. Never rejects: the store reports its own outage. */
export type AmendFn = (amendments: readonly Amendment[]) => Promise<void>;

/** Concurrency charges that a remote store gave no answer to. It may have taken them all the same. */
export interface UnansweredSlots {
  readonly charges: readonly Charge[];
  /** Does not wait for the store. */
  release(): void;
}

interface AdmittedCharge {
  readonly charge: Charge;
  readonly chargeResult: ChargeResult;
  /** Its amount is final. */
  settled: boolean;
  confirmed: boolean;
}

export function takesSlot({ rule, cost }: Charge): boolean {
  return rule.traits.holdsSlots && cost > 0;
}

/** What may still happen to the charges of an admitted request. Each step happens at most once. */
export class Settlement {
  private readonly counted: AdmittedCharge[] = [];
  private slots: AdmittedCharge[] = [];
  private settled = false;

  constructor(
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
    private readonly amendCharges: AmendFn | undefined,
    private unanswered?: UnansweredSlots,
  ) {
    charges.forEach((charge, i) => {
      const admitted = { charge, chargeResult: chargeResults[i]!, settled: false, confirmed: false };
      // A shadow rule that would have refused took nothing.
      if (amendCharges === undefined || !admitted.chargeResult.allowed) return;
      if (!charge.rule.traits.holdsSlots) this.counted.push(admitted);
      else if (charge.cost > 0) this.slots.push(admitted);
    });
  }

  /** The shortest lease of the concurrency slots held; Infinity if there are none. */
  get leaseMs(): number {
    return Math.min(...this.slots.map(({ charge }) => charge.windowMs));
  }

  /** The longest lease of the slots that stay taken after their client has left; 0 if there are none. */
  get handlerLeaseMs(): number {
    return Math.max(0, ...this.slots.filter(outlastsClient).map(({ charge }) => charge.windowMs));
  }

  settle(costs: Costs): Promise<void> {
    return this.write(this.finalise(({ rule }) => costs.get(rule.name)));
  }

  refund(): Promise<void> {
    return this.settled ? this.write([]) : this.write([...this.finalise(() => 0), ...this.freeSlots()]);
  }

  release(): Promise<void> {
    return this.write(this.freeSlots());
  }

  /** For a client that has left while its handler still runs. */
  releaseAllButHandlerSlots(): Promise<void> {
    const kept = this.slots.filter(outlastsClient);
    this.slots = this.slots.filter((admitted) => !outlastsClient(admitted));
    const amendments = this.freeSlots();
    this.slots = kept;
    return this.write(amendments);
  }

  renew(): Promise<void> {
    return this.write(this.slots.map((admitted) => amendment('renew', admitted, admitted.charge.cost)));
  }

  /** Applies `count` to a response. No status means that the client hung up, which always counts. */
  async conclude(status: number | undefined, onError: (error: unknown) => void): Promise<void> {
    const judge = async (admitted: AdmittedCharge): Promise<void> => {
      let counts: unknown = true;
      try {
        if (status !== undefined) counts = await countsOf(admitted.charge.rule)!(status);
      } catch (error) {
        onError(error);
      }
      if (!admitted.settled)
        await this.write(counts ? confirm(admitted, admitted.charge.cost) : discount(admitted, status!));
    };
    await Promise.all(this.counted.filter(({ charge }) => countsOf(charge.rule) !== undefined).map(judge));
  }

  private finalise(totalOf: (charge: Charge) => number | undefined): Amendment[] {
    if (this.settled) return [];
    this.settled = true;
    return this.counted.flatMap((admitted) => {
      const total = totalOf(admitted.charge);
      return total === undefined || admitted.settled
        ? []
        : [...adjust(admitted, total), ...confirm(admitted, total)];
    });
  }

  private freeSlots(): Amendment[] {
    this.unanswered?.release();
    this.unanswered = undefined;
    return this.slots.splice(0).map((admitted) => amendment('refund', admitted, admitted.charge.cost));
  }

  private write(amendments: readonly Amendment[]): Promise<void> {
    return amendments.length === 0 ? Promise.resolve() : this.amendCharges!(amendments);
  }
}

function outlastsClient({ charge }: AdmittedCharge): boolean {
  return charge.rule.outlastsClient === true;
}

function amendment(
  action: ChargeAction,
  { charge, chargeResult }: AdmittedCharge,
  amount: number,
): Amendment {
  return { action, charge, receipt: chargeResult, amount };
}

function adjust(admitted: AdmittedCharge, total: number): Amendment[] {
  admitted.settled = true;
  const difference = total - admitted.charge.cost;
  return difference === 0
    ? []
    : [amendment(difference > 0 ? 'force' : 'refund', admitted, Math.abs(difference))];
}

/** For a response that does not count. An error that `count` leaves out is no success: anyone can cause a 400. */
function discount(admitted: AdmittedCharge, status: number): Amendment[] {
  const refunds = adjust(admitted, 0);
  if (!admitted.charge.rule.resetsOnSuccess || status >= 400) return refunds;
  // A charge that the overdraft took goes back to the overdraft.
  return admitted.chargeResult.soft
    ? [...refunds, amendment('forgive', admitted, 0)]
    : [amendment('forgive', admitted, admitted.charge.cost)];
}

function confirm(admitted: AdmittedCharge, amount: number): Amendment[] {
  if (!admitted.charge.rule.confirms || admitted.confirmed || amount === 0) return [];
  admitted.confirmed = true;
  return [amendment('confirm', admitted, amount)];
}
