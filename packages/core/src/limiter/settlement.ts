import type { RuleCharge } from '../rules/compiled-rule';
import type { Costs } from '../rules/rule-set';
import type { Amendment, Charge, Verdict } from '../store';

/** Changes charges in the store that took them. Never rejects: the store reports its own outage. */
export type Books = (amendments: readonly Amendment[]) => Promise<void>;

/** Concurrency charges that a remote store gave no answer to. It may have taken them all the same. */
export interface UnansweredSlots {
  readonly charges: readonly RuleCharge[];
  /** Does not wait for the store. */
  release(): void;
}

interface Held {
  readonly charge: RuleCharge;
  readonly verdict: Verdict;
  /** Its amount is final. */
  settled: boolean;
  confirmed: boolean;
}

export function takesSlot({ counter, cost }: Charge): boolean {
  return counter.algorithm === 'concurrency' && cost > 0;
}

/** What may still happen to the charges of an admitted request. Each step happens at most once. */
export class Settlement {
  private readonly counted: Held[] = [];
  private places: Held[] = [];
  private settled = false;

  constructor(
    charges: readonly RuleCharge[],
    verdicts: readonly Verdict[],
    private readonly books: Books | undefined,
    private unanswered?: UnansweredSlots,
  ) {
    charges.forEach((charge, i) => {
      const held = { charge, verdict: verdicts[i]!, settled: false, confirmed: false };
      // A shadow rule that would have refused took nothing.
      if (books === undefined || !held.verdict.allowed) return;
      if (charge.counter.algorithm !== 'concurrency') this.counted.push(held);
      else if (charge.cost > 0) this.places.push(held);
    });
  }

  /** The shortest lease of the concurrency places held; Infinity if there are none. */
  get leaseMs(): number {
    return Math.min(...this.places.map(({ charge }) => charge.windowMs));
  }

  settle(costs: Costs): Promise<void> {
    return this.write(this.finalise(({ counter }) => costs.get(counter.name)));
  }

  refund(): Promise<void> {
    return this.settled ? this.write([]) : this.write([...this.finalise(() => 0), ...this.freePlaces()]);
  }

  release(): Promise<void> {
    return this.write(this.freePlaces());
  }

  renew(): Promise<void> {
    return this.write(this.places.map((held) => amendment('renew', held, held.charge.cost)));
  }

  /** Applies `count` to a response. No status means that the client hung up, which always counts. */
  async conclude(status: number | undefined, onError: (error: unknown) => void): Promise<void> {
    const judge = async (held: Held): Promise<void> => {
      let counts: unknown = true;
      try {
        if (status !== undefined) counts = await held.charge.counter.counts!(status);
      } catch (error) {
        onError(error);
      }
      if (!held.settled) await this.write(counts ? confirm(held, held.charge.cost) : adjust(held, 0));
    };
    await Promise.all(this.counted.filter(({ charge }) => charge.counter.counts !== undefined).map(judge));
  }

  private finalise(totalOf: (charge: RuleCharge) => number | undefined): Amendment[] {
    if (this.settled) return [];
    this.settled = true;
    return this.counted.flatMap((held) => {
      const total = totalOf(held.charge);
      return total === undefined || held.settled ? [] : [...adjust(held, total), ...confirm(held, total)];
    });
  }

  private freePlaces(): Amendment[] {
    this.unanswered?.release();
    this.unanswered = undefined;
    return this.places.splice(0).map((held) => amendment('giveBack', held, held.charge.cost));
  }

  private write(amendments: readonly Amendment[]): Promise<void> {
    return amendments.length === 0 ? Promise.resolve() : this.books!(amendments);
  }
}

function amendment(
  action: 'force' | 'giveBack' | 'confirm' | 'renew',
  { charge, verdict }: Held,
  amount: number,
): Amendment {
  return { action, charge, verdict, amount };
}

function adjust(held: Held, total: number): Amendment[] {
  held.settled = true;
  const difference = total - held.charge.cost;
  return difference === 0
    ? []
    : [amendment(difference > 0 ? 'force' : 'giveBack', held, Math.abs(difference))];
}

function confirm(held: Held, amount: number): Amendment[] {
  if (!held.charge.counter.confirms || held.confirmed || amount === 0) return [];
  held.confirmed = true;
  return [amendment('confirm', held, amount)];
}
