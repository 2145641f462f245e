import {
  type Amendment,
  type Charge,
  reconciles,
  type Target,
  targetId,
  type Timeout,
} from 'rate-limiter-core';
import { ContentionError } from './errors';

const MOST_PENDING = 10_000;

export interface PendingAmendment {
  readonly amendment: Amendment;
  readonly timeout: Timeout;
  /** Set once it has failed. By then the lease has freed the slot, or the window has ended. */
  readonly endMs?: number;
}

/**
 * Failed amendments that are safe to send again: the release of a slot, which names its holder, and a settlement that
 * met contention, and so changed nothing.
 */
export class PendingAmendments {
  private readonly pending = new Map<string | Amendment, Required<PendingAmendment>>();
  private readonly unsent = new WeakSet<Charge>();

  constructor(private readonly now: () => number) {}

  /** These charges hold no slot in the store, so their releases must not crowd out those that do. */
  noteUnsent(charges: readonly Charge[]): void {
    for (const charge of charges) if (charge.rule.traits.holdsSlots) this.unsent.add(charge);
  }

  /** Keeps a failed amendment if it is one of those. */
  keep({ amendment, timeout, endMs }: PendingAmendment, cause: Error): void {
    if (!('ref' in amendment) || amendment.action === 'renew') return;
    const { charge } = amendment;
    const { holdsSlots } = charge.rule.traits;
    // Under a rule that reconciles, the limiter itself sends it again.
    if (holdsSlots ? this.unsent.has(charge) : reconciles(charge) || !(cause instanceof ContentionError))
      return;
    endMs ??= this.now() + charge.windowMs;
    this.pending.set(holdsSlots ? `${charge.holder} ${targetId(charge)}` : amendment, {
      amendment,
      timeout,
      endMs,
    });
    // The oldest is the likeliest to have ended.
    if (this.pending.size > MOST_PENDING) this.pending.delete(this.pending.keys().next().value!);
  }

  /** Removes those whose keys can be reached, and answers those of them that have not ended. */
  take(reaches: (target: Target) => boolean): PendingAmendment[] {
    const taken: PendingAmendment[] = [];
    for (const [id, entry] of this.pending) {
      const running = entry.endMs > this.now();
      if (running && !reaches(entry.amendment.charge)) continue;
      this.pending.delete(id);
      if (running) taken.push(entry);
    }
    return taken;
  }

  clear(): void {
    this.pending.clear();
  }
}
