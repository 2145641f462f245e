import type { Costs } from '../rules/rule-set';
import type { Amendment, Charge, ChargeAction, ChargeResult } from '../store';
import { awaitsHandlerEnd, countsOf } from '../rules/compiled-rule';

/** By default, a handler keeps its slot for at most this long after its client has left. */
const AFTER_LEAVING_MS = 30_000;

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

/** Whether the charge books a turn in a queue, which a refund does not undo. */
export function takesTurn({ rule }: Charge): boolean {
  return rule.traits.delays && !rule.shadow;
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

  /** For each slot held: how long a running handler keeps it after its client has left. */
  get afterLeavingMs(): number[] {
    return this.slots.map(afterLeavingMsOf);
  }

  get awaitsHandlerEnd(): boolean {
    return this.slots.some(({ charge }) => awaitsHandlerEnd(charge.rule));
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

  /** Frees the slots that a running handler may not keep once its client has been gone for `goneMs`. */
  releaseAbandoned(goneMs: number): Promise<void> {
    const kept = this.slots.filter((admitted) => afterLeavingMsOf(admitted) > goneMs);
    this.slots = this.slots.filter((admitted) => !kept.includes(admitted));
    const amendments = this.freeSlots();
    this.slots = kept;
    return this.write(amendments);
  }

  /** Books further turns of this size in each queue, for work that missed its own. */
  rebook(turns: number): Promise<void> {
    const queued = this.counted.filter(({ charge }) => takesTurn(charge));
    return this.write(queued.map((admitted) => amendment('force', admitted, turns * admitted.charge.cost)));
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

function afterLeavingMsOf({ charge: { rule, windowMs } }: AdmittedCharge): number {
  if (rule.outlastsClient !== true) return 0;
  return awaitsHandlerEnd(rule) ? windowMs : AFTER_LEAVING_MS;
}

function amendment(
  action: ChargeAction,
  { charge, chargeResult }: AdmittedCharge,
  amount: number,
): Amendment {
  return { action, charge, ref: chargeResult, amount };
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
