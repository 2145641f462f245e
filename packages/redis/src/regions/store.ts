import { performance } from 'node:perf_hooks';
import { RateLimiterError } from 'rate-limiter-core';
import {
  type Amendment,
  type BlockedKey,
  type Charge,
  type Counter,
  type MaybePromise,
  type Mode,
  type Notify,
  type Stats,
  type StoreContract,
  type Target,
} from 'rate-limiter-core/internal';
import type { Answers } from '../across-slots';
import type { RedisStore } from '../store';
import { Courier } from './courier';
import { lifeMs, type News, type Parcel } from './parcel';

/** A later reset would wipe counts that have nothing to do with its reason. */
const RESET_LIFE_MS = 86_400_000;

/** Decides in the local Redis alone, and tells the other regions afterwards. */
export class MultiRegionStore implements StoreContract {
  readonly kind = 'multi-region';
  readonly names: Set<string>;
  readonly clock: (() => number) | undefined;
  private readonly couriers: readonly Courier[];
  private readonly users = new Set<Notify>();
  private readonly deciding = new Set<Promise<Answers>>();
  /** Where an admitted charge went, for each courier, by its verdict. */
  private readonly parcels = new WeakMap<object, (Parcel | undefined)[]>();
  private readonly now: () => number;

  constructor(
    private readonly local: RedisStore,
    remotes: readonly RedisStore[],
    intervalMs: number,
  ) {
    this.names = local.names;
    this.clock = local.clock;
    this.now = local.clock ?? ((): number => performance.now());
    this.couriers = remotes.map(
      (store, remote) =>
        new Courier(store, intervalMs, this.now, (lagMs, dropped) => {
          for (const notify of this.users) notify('regionSync', { remote, lagMs, dropped });
          return this.users.size > 0;
        }),
    );
  }

  accept({ name, algorithm }: Counter): void {
    if (algorithm !== 'leaky-bucket' && algorithm !== 'concurrency') return;
    const message =
      `Rule ${JSON.stringify(name)} uses '${algorithm}', which multiRegionStore cannot honour: a place cannot be ` +
      'handed out in one region without asking the others. Give the rule a limiter of its own on the local store.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'algorithm' });
  }

  open(notify: Notify): () => Promise<void> {
    this.users.add(notify);
    const closeLocal = this.local.open(notify);
    const closers = this.couriers.map(({ remote }, i) =>
      // Another region's outage is none of this store's: requests are still decided.
      remote.open((event, detail) => {
        if (event === 'warning') {
          const { code, message } = detail as { code: string; message: string };
          notify('warning', { code, message: `remotes[${i}]: ${message}` });
        }
        if (event !== 'storeError') return;
        const message = `remotes[${i}] is unreachable, so its share of the usage is held until it is back: ${(detail as Error).message}`;
        notify('warning', { code: 'REGION_UNREACHABLE', message });
      }),
    );
    return async () => {
      await Promise.all([...this.deciding]);
      await closeLocal();
      await Promise.all(this.couriers.map((courier) => courier.flush()));
      if (this.users.size === 1) for (const courier of this.couriers) courier.abandon();
      this.users.delete(notify);
      await Promise.all(closers.map((close) => close()));
    };
  }

  // News is posted as Redis answers, not when a promise settles, so that it keeps the order in which Redis ran it.
  decide(charges: readonly Charge[], mode: Mode, timeoutMs: number): MaybePromise<Answers> {
    if (mode === 'peek') return this.local.decide(charges, mode, timeoutMs);
    const answers = this.local.decide(charges, mode, timeoutMs, (known) => this.spread(charges, known));
    if (answers instanceof Promise) {
      this.deciding.add(answers);
      void answers.then(() => this.deciding.delete(answers));
    }
    return answers;
  }

  amend(amendments: readonly Amendment[], timeoutMs: number): Promise<number[]> {
    return this.local.amend(amendments, timeoutMs, (amendment, blockedMs) =>
      this.relay(amendment, blockedMs),
    );
  }

  blocked(counters: readonly Counter[], timeoutMs: number): Promise<BlockedKey[]> {
    return this.local.blocked(counters, timeoutMs);
  }

  stats(): Stats {
    return { ...this.local.stats(), store: this.kind };
  }

  private spread(charges: readonly Charge[], answers: Answers): void {
    const admitted = answers.every((verdict, i) => verdict?.allowed !== false || charges[i]!.counter.shadow);
    charges.forEach((charge, i) => {
      const verdict = answers[i];
      if (verdict === undefined) return;
      if (!charge.counter.confirms) this.spreadNewBlock(charge, verdict.blockedMs);
      if (!admitted || !verdict.allowed || charge.cost === 0) return;
      const { soft, resetAfterMs, chargedAt } = verdict;
      const fixed = !soft && charge.counter.algorithm === 'fixed-window';
      // Redis knows best when such a window ends.
      const ends = fixed || (!soft && charge.calendar !== undefined);
      const forMs = ends ? resetAfterMs : this.lifeMs(charge, charge.cost, soft);
      const openedAt = fixed ? chargedAt + resetAfterMs - charge.windowMs : undefined;
      this.parcels.set(verdict, this.post('carry', charge, charge.cost, forMs, soft, openedAt));
    });
  }

  private relay(amendment: Amendment, blockedMs: number): void {
    const { amount } = amendment;
    switch (amendment.action) {
      case 'block':
        return void this.post('block', amendment.charge, 0, amount);
      case 'reset':
        return void this.post('reset', amendment.charge, 0, RESET_LIFE_MS);
      case 'force':
        return void this.post(
          'carry',
          amendment.charge,
          amount,
          this.lifeMs(amendment.charge, amount, false),
        );
      case 'confirm':
        this.post('confirm', amendment.charge, amount, this.lifeMs(amendment.charge, amount, false));
        return this.spreadNewBlock(amendment.charge, blockedMs);
      case 'giveBack': {
        const { charge, verdict } = amendment;
        const endMs = this.now() + this.lifeMs(charge, amount, verdict.soft);
        const news: News = { action: 'giveBack', charge, amount, soft: verdict.soft, endMs };
        this.parcels.get(verdict)?.forEach((parcel, i) => parcel && this.couriers[i]!.post(news, parcel));
      }
    }
  }

  /** A block with all its time left has just begun. */
  private spreadNewBlock(charge: Charge, blockedMs: number): void {
    if (blockedMs > 0 && blockedMs === charge.counter.blockMs) this.post('blockOnce', charge, 0, blockedMs);
  }

  private post(
    action: News['action'],
    charge: Charge | Target,
    amount: number,
    forMs: number,
    soft = false,
    openedAt?: number,
  ): (Parcel | undefined)[] {
    const news = { action, charge, amount, soft, endMs: this.now() + forMs, openedAt };
    return this.couriers.map((courier) => courier.post(news));
  }

  private lifeMs(charge: Charge, amount: number, soft: boolean): number {
    return lifeMs(charge, amount, soft, this.clock?.() ?? Date.now());
  }
}
