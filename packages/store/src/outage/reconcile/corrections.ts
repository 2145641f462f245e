import {
  type Amendment,
  type Charge,
  type ChargeAmendment,
  type ChargeRef,
  type StoreContract,
  type Target,
  targetId,
  type Timeout,
} from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { nextOf } from './in-turns';
import { peekAt, WriteBack } from './write-back';

interface Correction {
  readonly charge: Charge;
  /** The most that it takes off the store's count. */
  readonly units: number;
  /** Answers false if it must be tried again. */
  readonly attempt: () => Promise<boolean>;
}

export interface CorrectionsOwner {
  now(): number;
  /** Answers whether one more may wait. If so, the owner goes on calling `run` until none is left. */
  admit(): boolean;
}

/** Changes to what the store already holds, which did not reach it: refunds, confirmations and calls without a reply. */
export class Corrections {
  /** With the time after which each is pointless. */
  private readonly pending = new Map<Correction, number>();
  /** By `targetId`: the sum of their `units`, and who waits for that to be 0. */
  private readonly debts = new Map<string, { units: number; readonly waiters: Set<() => void> }>();

  constructor(
    private readonly store: StoreContract,
    private readonly timeout: Timeout,
    private readonly owner: CorrectionsOwner,
  ) {}

  get size(): number {
    return this.pending.size;
  }

  /** By how much the store's count of this key may be too high. */
  owed(target: Target): number {
    return this.debts.size === 0 ? 0 : (this.debts.get(targetId(target))?.units ?? 0);
  }

  /** Resolves once nothing is owed on this key, or after `mostMs`. */
  untilRefunded(target: Target, mostMs: number): Promise<void> {
    const waiters = this.debts.get(targetId(target))?.waiters;
    return new Promise((resolve) => {
      if (waiters === undefined) return resolve();
      const wake = (): void => {
        cancel();
        waiters.delete(wake);
        resolve();
      };
      const cancel = platform.clock.after(mostMs, wake);
      waiters.add(wake);
    });
  }

  /** `ref` is the store's. */
  refund(charge: Charge, units: number, ref: ChargeRef): void {
    if (units === 0) return;
    const write = new WriteBack(charge, units, this.endOf(charge), this.owner.now(), ref);
    const attempt = async (): Promise<boolean> => {
      if ((await write.send(this.store, this.timeout)) === undefined) return false;
      await write.deleteMarker(this.store, this.timeout);
      return true;
    };
    this.add({ charge, units, attempt });
  }

  /** Sends a refund once nothing is owed on `first`. */
  refundAfter(first: Target, { charge, amount, ref }: ChargeAmendment): void {
    const attempt = async (): Promise<boolean> => {
      if (this.owed(first) > 0) return false;
      this.refund(charge, amount, ref);
      return true;
    };
    this.add({ charge, units: 0, attempt });
  }

  /** For a charge that got no answer. The fallback's decision is the one that counts, so the store must give it back. */
  undoIfTaken(sent: Charge | Amendment, charge: Charge, units: number): void {
    this.askLater(sent, charge, units, (ref) => {
      if (ref?.soft === false) this.refund(charge, units, ref);
    });
  }

  /** Sends an amendment that takes nothing off a charge, until the store has it. */
  send(amendment: ChargeAmendment): void {
    const { charge } = amendment;
    const attempt = async (): Promise<boolean> => {
      if (!(await peekAt(this.store, charge, this.timeout))) return false;
      const [sent] = await Promise.allSettled([this.store.amend([amendment], this.timeout)]);
      return sent.status === 'fulfilled' || this.askLater(amendment, charge, 0, resendIfLost);
    };
    const resendIfLost = (ran: ChargeRef | undefined): void => void (ran ?? this.send(amendment));
    this.add({ charge, units: 0, attempt });
  }

  /** Makes up for a refund, a forgiveness or a confirmation that failed, unless it turns out to have run. */
  repeat(failed: ChargeAmendment): void {
    const { action, charge, amount, ref } = failed;
    const units = action === 'confirm' || ref.soft ? 0 : amount;
    const repeat = (): void => {
      // A copy of the reference leads to no other region. Those have already been sent this refund.
      this.refund(charge, units, { ...ref });
      if (action === 'confirm') this.send(failed);
      if (action === 'forgive') this.send({ ...failed, amount: 0 });
    };
    if (!this.askLater(failed, charge, units, (ran) => void (ran ?? repeat()))) repeat();
  }

  /** Tries some of them, and answers whether any is over. */
  async run(): Promise<boolean> {
    const steps = nextOf(this.pending).map(async ([correction, endMs]) => {
      if (endMs > this.owner.now() && !(await correction.attempt())) return false;
      if (this.pending.delete(correction)) this.addOwed(correction.charge, -correction.units);
      return true;
    });
    return (await Promise.all(steps)).includes(true);
  }

  clear(): void {
    this.pending.clear();
    for (const id of this.debts.keys()) this.endDebt(id);
  }

  /** Answers false if there is nothing to ask, because the call cannot have run. `onKnown` gets a reference if it ran. */
  private askLater(
    sent: Charge | Amendment,
    charge: Charge,
    units: number,
    onKnown: (ref: ChargeRef | undefined) => void,
  ): boolean {
    const lostReply = this.store.takeLostReply?.(sent);
    if (lostReply === undefined) return false;
    const attempt = async (): Promise<boolean> => {
      if (!(await peekAt(this.store, charge, this.timeout))) return false;
      const [answer] = await Promise.allSettled([lostReply()]);
      if (answer.status === 'fulfilled' && this.pending.has(correction)) onKnown(answer.value);
      return answer.status === 'fulfilled';
    };
    const correction = { charge, units, attempt };
    this.add(correction);
    return true;
  }

  private add(correction: Correction): void {
    if (!this.owner.admit()) return;
    this.pending.set(correction, this.endOf(correction.charge));
    this.addOwed(correction.charge, correction.units);
  }

  /** A month is longer than its usual length, and the store itself ignores a refund that comes too late. */
  private endOf({ windowMs }: Charge): number {
    return this.owner.now() + 2 * windowMs;
  }

  private addOwed(target: Target, units: number): void {
    const id = targetId(target);
    const debt = this.debts.get(id) ?? { units: 0, waiters: new Set() };
    debt.units += units;
    if (debt.units > 0) this.debts.set(id, debt);
    else this.endDebt(id);
  }

  private endDebt(id: string): void {
    this.debts.get(id)?.waiters.forEach((wake) => wake());
    this.debts.delete(id);
  }
}
