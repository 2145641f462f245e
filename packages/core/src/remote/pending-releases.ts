import type { Amendment, Charge } from '../store';
import type { Timeout } from '../timeout';

const MOST_RELEASES = 10_000;

export interface PendingRelease {
  readonly amendment: Amendment;
  /** The store's key for the charge. */
  readonly key: string;
  readonly timeout: Timeout;
  /** By then the lease has freed the slot. */
  readonly endMs: number;
}

/** Concurrency releases that did not reach the store. A release names its holder, so sending it twice is harmless. */
export class PendingReleases {
  private readonly byHolder = new Map<string, PendingRelease>();
  private readonly unsent = new WeakSet<Charge>();

  constructor(private readonly now: () => number) {}

  /** These charges hold no slot in the store, so their releases must not crowd out those that do. */
  noteUnsent(charges: readonly Charge[]): void {
    for (const charge of charges) if (charge.rule.traits.holdsSlots) this.unsent.add(charge);
  }

  /** Keeps a failed amendment if it is such a release. `endMs` is given for one that was kept before. */
  keep(amendment: Amendment, key: string, timeout: Timeout, endMs?: number): void {
    if (amendment.action !== 'refund') return;
    const { charge } = amendment;
    if (!charge.rule.traits.holdsSlots || this.unsent.has(charge)) return;
    endMs ??= this.now() + charge.windowMs;
    this.byHolder.set(`${charge.holder} ${key}`, { amendment, key, timeout, endMs });
    // The oldest release is the likeliest to have lost its lease.
    if (this.byHolder.size > MOST_RELEASES) this.byHolder.delete(this.byHolder.keys().next().value!);
  }

  /** Removes the releases whose keys can be reached, and answers those whose leases may still run. */
  take(reaches: (key: string) => boolean): PendingRelease[] {
    const taken: PendingRelease[] = [];
    for (const [id, release] of this.byHolder) {
      const running = release.endMs > this.now();
      if (running && !reaches(release.key)) continue;
      this.byHolder.delete(id);
      if (running) taken.push(release);
    }
    return taken;
  }

  clear(): void {
    this.byHolder.clear();
  }
}
