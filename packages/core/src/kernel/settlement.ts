import { awaitsHandlerEnd, countsOf } from '../rules/compiled-rule';
import type { Costs } from '../rules/rule-set';
import type { Amendment, Charge, ChargeAction, ChargeRef, ChargeResult } from '../store';
import type { Amender } from './amender';
import type { HandedCharge } from './receipt';
import { Tab } from './tab';

/** By default, a handler keeps its slot for at most this long after its client has left. */
const AFTER_LEAVING_MS = 30_000;

/** Concurrency charges that a remote store gave no answer to. It may have taken them all the same. */
export interface UnansweredSlots {
  readonly charges: readonly Charge[];
  /** Does not wait for the store. */
  release(): void;
}

interface AdmittedCharge {
  readonly charge: Charge;
  readonly ref: ChargeRef;
}

export function takesSlot({ rule, cost }: Charge): boolean {
  return rule.traits.holdsSlots && cost > 0;
}

/** Whether the charge books a turn in a queue, which a refund does not undo. */
export function takesTurn({ rule }: Charge): boolean {
  return rule.traits.delays && !rule.shadow;
}

export function isExceeded({ rule, capacity }: Charge, used: number): boolean {
  return !rule.shadow && used > capacity;
}

/** What may still happen to the charges of an admitted request. */
export class Settlement {
  private readonly tabs: Tab[] = [];
  /** By the name of the rule whose estimate each stands for. */
  private reservations: Map<string, Tab> | undefined;
  private slots: AdmittedCharge[] = [];
  /** A `refund` does nothing once it is `'settled'`, and a `settle` nothing once it is `'closed'`. */
  private state: 'open' | 'settled' | 'closed' = 'open';
  private lingers = false;
  private writing: Promise<void> | undefined;
  private nextWrite: Promise<void> | undefined;

  constructor(
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
    private readonly amender: Amender | undefined,
    private unanswered?: UnansweredSlots,
  ) {
    charges.forEach((charge, i) => {
      const ref = chargeResults[i]!;
      // A shadow rule that would have refused took nothing.
      if (amender === undefined || !ref.allowed) return;
      if (charge.reservation !== undefined)
        (this.reservations ??= new Map()).set(charge.reservation.estimate.rule.name, new Tab(charge, ref));
      else if (!charge.rule.traits.holdsSlots) this.tabs.push(new Tab(charge, ref));
      else if (charge.cost > 0) this.slots.push({ charge, ref });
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

  get hasReservations(): boolean {
    return this.reservations !== undefined;
  }

  /** Answers whether an enforced rule that it reached is now above its limit. */
  async settle(costs: Costs, isPartial: boolean): Promise<boolean> {
    if (this.state === 'closed') return false;
    this.state = 'settled';
    const reached = this.tabs.filter(
      ({ charge, state }) => state !== 'closed' && costs.has(charge.rule.name),
    );
    for (const tab of reached) tab.report(costs.get(tab.charge.rule.name)!, isPartial);
    if (!isPartial) for (const name of costs.keys()) this.endReservation(name);
    await this.write();
    return reached.some(({ charge, used }) => isExceeded(charge, used));
  }

  async refund(): Promise<void> {
    if (this.state !== 'open') return;
    this.state = 'closed';
    for (const tab of this.allTabs) if (tab.state === 'open') tab.cancel(false);
    await Promise.all([this.write(), this.release()]);
  }

  /** Leaves the settling to a receipt. A rule with `count` still goes by the response, unless it `takesCost`. */
  handOver(takesCost: (rule: string) => boolean): HandedCharge[] {
    this.state = 'closed';
    const isHanded = ({ charge: { rule }, ref, state }: Tab): boolean =>
      state !== 'closed' &&
      !ref.keptHere?.isStandIn &&
      (countsOf(rule) === undefined || takesCost(rule.name));
    return this.tabs.filter(isHanded).map((tab) => {
      const { charge, ref } = tab;
      const own = this.reservations?.get(charge.rule.name);
      // Another process cannot reach a reservation that the store never took.
      const reservation = own?.state === 'open' && !own.ref.keptHere ? own : undefined;
      reservation?.handOver();
      return { charge, ref, ...tab.handOver(), reservedAt: reservation?.ref.chargedAt };
    });
  }

  /** Lets what the rule has been charged pass for settled usage. */
  endEstimate(rule: string): Promise<void> {
    this.endReservation(rule);
    return this.write();
  }

  /** For when the work is over. */
  release(): Promise<void> {
    if (!this.lingers)
      for (const [name, { charge, state }] of this.reservations ?? [])
        if (state === 'open') charge.reservation!.linger(() => this.endEstimate(name));
    this.lingers = true;
    return this.send(this.freeSlots());
  }

  /** Frees the slots that a running handler may not keep once its client has been gone for `goneMs`. */
  releaseAbandoned(goneMs: number): Promise<void> {
    const kept = this.slots.filter((admitted) => afterLeavingMsOf(admitted) > goneMs);
    this.slots = this.slots.filter((admitted) => !kept.includes(admitted));
    const amendments = this.freeSlots();
    this.slots = kept;
    return this.send(amendments);
  }

  /** Books further turns of this size in each queue, for work that missed its own. */
  rebook(turns: number): Promise<void> {
    const queued = this.tabs.filter(({ charge }) => takesTurn(charge));
    return this.send(queued.map((tab) => amendment('force', tab, turns * tab.charge.cost)));
  }

  renew(): Promise<void> {
    return this.send(this.slots.map((admitted) => amendment('renew', admitted, admitted.charge.cost)));
  }

  /** Applies `count` to a response. No status means that the client hung up, which always counts. */
  async conclude(status: number | undefined, onError: (error: unknown) => void): Promise<void> {
    const judge = async (tab: Tab): Promise<void> => {
      const { rule } = tab.charge;
      let counts: unknown = true;
      try {
        if (status !== undefined) counts = await countsOf(rule)!(status);
      } catch (error) {
        onError(error);
      }
      if (tab.state !== 'open') return;
      if (counts) tab.confirm();
      else {
        // An error that `count` leaves out is no success: anyone can cause a 400.
        tab.cancel(rule.resetsOnSuccess === true && status! < 400);
        this.endReservation(rule.name);
      }
      await this.write();
    };
    await Promise.all(this.tabs.filter(({ charge }) => countsOf(charge.rule) !== undefined).map(judge));
  }

  private get allTabs(): readonly Tab[] {
    return this.reservations === undefined ? this.tabs : [...this.tabs, ...this.reservations.values()];
  }

  private endReservation(rule: string): void {
    const reservation = this.reservations?.get(rule);
    if (reservation?.state === 'open') reservation.cancel(false);
  }

  /** Sends what is due. Each tab has one round trip under way at most. */
  private async write(): Promise<void> {
    const { amender, allTabs } = this;
    // A reservation must not end before its estimate has been corrected.
    if (allTabs.some((tab) => tab.isWriting && tab.isDue)) return this.writeLater();
    const due = allTabs.flatMap((tab) => tab.takeDue().map((change) => ({ tab, change })));
    if (due.length === 0) return;
    const written = amender!.amend(due.map(({ change }) => change)).then((results) => {
      due.forEach(({ tab, change }, i) => tab.note(change, results[i]));
    });
    this.writing = this.writing?.then(() => written) ?? written;
    await written;
  }

  /** Whatever falls due while a tab is being written shares the next round trip. */
  private writeLater(): Promise<void> {
    if (this.nextWrite === undefined) {
      this.nextWrite = this.writing!.then(() => {
        this.nextWrite = undefined;
        return Promise.all([this.write(), this.writing]).then(() => undefined);
      });
      this.amender!.track(this.nextWrite);
    }
    return this.nextWrite;
  }

  private freeSlots(): Amendment[] {
    this.unanswered?.release();
    this.unanswered = undefined;
    return this.slots.splice(0).map((admitted) => amendment('refund', admitted, admitted.charge.cost));
  }

  private async send(amendments: readonly Amendment[]): Promise<void> {
    if (amendments.length > 0) await this.amender!.amend(amendments);
  }
}

function afterLeavingMsOf({ charge: { rule, windowMs } }: AdmittedCharge): number {
  if (rule.outlastsClient !== true) return 0;
  return awaitsHandlerEnd(rule) ? windowMs : AFTER_LEAVING_MS;
}

function amendment(action: ChargeAction, { charge, ref }: AdmittedCharge, amount: number): Amendment {
  return { action, charge, ref, amount };
}
