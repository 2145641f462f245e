import {
  type Amendment,
  type AmendResult,
  type Answers,
  type BlockedKey,
  type Charge,
  type ChargeRef,
  type ChargeResult,
  type Documents,
  type LostReply,
  type MaybePromise,
  type Mode,
  type Notify,
  RateLimiterError,
  type Stats,
  type StoreRule,
  type Target,
  type Timeout,
} from 'rate-limiter-core';
import { platform } from 'rate-limiter-core/platform';
import { failover, type FailsOver } from 'rate-limiter-store';
import { isBlockStep } from '../protocol';
import type { RedisStore } from '../store';
import { Replicator } from './replicator';
import { lifeMs, type MergedUpdate, type Update } from './update';

/** A later reset would wipe counts that have nothing to do with its reason. */
const RESET_LIFE_MS = 86_400_000;

/** When the fixed window that took the charge opened. */
function openingOf(
  { rule, windowMs }: Charge,
  { soft, chargedAt, resetAfterMs }: ChargeResult,
): number | undefined {
  return !soft && rule.traits.opensWindow ? chargedAt + resetAfterMs - windowMs : undefined;
}

/** Decides in the local Redis alone, and tells the other regions afterwards. */
export class MultiRegionStore implements FailsOver {
  readonly kind = 'multi-region';
  readonly remote = true;
  readonly lastStage = failover;
  readonly names: Set<string>;
  readonly clock: (() => number) | undefined;
  readonly documents: Documents;
  readonly otherRegions: readonly Documents[];
  private readonly replicators: readonly Replicator[];
  private readonly users = new Set<Notify>();
  private readonly deciding = new Set<Promise<Answers>>();
  /** Where an admitted charge went, for each replicator, by its result. */
  private readonly updates = new WeakMap<object, (MergedUpdate | undefined)[]>();
  private readonly now: () => number;

  constructor(
    private readonly local: RedisStore,
    remotes: readonly RedisStore[],
    intervalMs: number,
  ) {
    this.names = local.names;
    this.clock = local.clock;
    this.documents = local.documents;
    this.otherRegions = remotes.map(({ documents }) => documents);
    this.now = local.clock ?? ((): number => platform.clock.nowMs());
    this.replicators = remotes.map(
      (store, remote) =>
        new Replicator(store, intervalMs, this.now, (lagMs, dropped) => {
          for (const notify of this.users) notify('regionSync', { remote, lagMs, dropped });
          return this.users.size > 0;
        }),
    );
  }

  accept({ name, algorithm, traits }: StoreRule): void {
    if (!traits.delays && !traits.holdsSlots) return;
    const message =
      `Rule ${JSON.stringify(name)} uses '${algorithm}', which multiRegionStore cannot honour: a place cannot be ` +
      'handed out in one region without asking the others. Give the rule a limiter of its own on the local store.';
    throw new RateLimiterError('INVALID_OPTION', message, { option: 'algorithm' });
  }

  open(notify: Notify): () => Promise<void> {
    this.users.add(notify);
    const closeLocal = this.local.open(notify);
    const closers = this.replicators.map(({ remote }, i) =>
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
      await Promise.all(this.replicators.map((replicator) => replicator.flush()));
      if (this.users.size === 1) for (const replicator of this.replicators) replicator.abandon();
      this.users.delete(notify);
      await Promise.all(closers.map((close) => close()));
    };
  }

  // Update is posted as Redis answers, not when a promise settles, so that it keeps the order in which Redis ran it.
  decide(charges: readonly Charge[], mode: Mode, timeout: Timeout): MaybePromise<Answers> {
    if (mode === 'peek') return this.local.decide(charges, mode, timeout);
    const answers = this.local.decide(charges, mode, timeout, (known) => this.spread(charges, known));
    if (answers instanceof Promise) {
      this.deciding.add(answers);
      void answers.then(() => this.deciding.delete(answers));
    }
    return answers;
  }

  amend(amendments: readonly Amendment[], timeout: Timeout): Promise<AmendResult[]> {
    return this.local.amend(amendments, timeout, (amendment, result) => this.relay(amendment, result));
  }

  takeLostReply(change: Charge | Amendment): LostReply | undefined {
    return this.local.takeLostReply(change);
  }

  blocked(rules: readonly StoreRule[], timeout: Timeout): Promise<BlockedKey[]> {
    return this.local.blocked(rules, timeout);
  }

  recentBlocks(
    rules: readonly StoreRule[],
    timeout: Timeout,
    found?: readonly BlockedKey[],
  ): Promise<BlockedKey[]> {
    return this.local.recentBlocks(rules, timeout, found);
  }

  async forget(rules: readonly StoreRule[], timeout: Timeout): Promise<void> {
    await this.local.forget(rules, timeout, (reset) => this.relay(reset, undefined));
    await Promise.all(this.replicators.map((replicator) => replicator.flush()));
  }

  stats(): Stats {
    return { ...this.local.stats(), store: this.kind };
  }

  private spread(charges: readonly Charge[], answers: Answers): void {
    // A write-back gets one answer. If its marker refuses it, a try whose reply was lost has gone through.
    const writeBack = charges.at(-1)?.writeBack;
    const admitted =
      writeBack !== undefined ||
      answers.every((chargeResult, i) => chargeResult?.allowed !== false || charges[i]!.rule.shadow);
    charges.forEach((charge, i) => {
      const chargeResult = answers[i];
      if (chargeResult === undefined || charge.writeBack !== writeBack) return;
      if (!charge.rule.confirms) this.spreadNewBlock(charge, chargeResult.blockedMs);
      if (!admitted || !chargeResult.allowed || charge.cost === 0) return;
      if (writeBack?.refundOf !== undefined)
        return this.spreadRefund(charge, charge.cost, writeBack.refundOf);
      if (charge.refundOf !== undefined)
        return this.spreadForeignRefund(charge, charge.refundOf, chargeResult);
      const { soft, resetAfterMs } = chargeResult;
      const openedAt = openingOf(charge, chargeResult);
      // Redis knows best when such a window ends.
      const ends = openedAt !== undefined || (!soft && charge.calendar !== undefined);
      const forMs = ends ? resetAfterMs : this.lifeMs(charge, charge.cost, soft);
      this.updates.set(chargeResult, this.post('replicate', charge, charge.cost, forMs, soft, openedAt));
    });
  }

  /** `result` is absent if the amendment failed in this region. */
  private relay(amendment: Amendment, result: AmendResult | undefined): void {
    const { amount } = amendment;
    switch (amendment.action) {
      case 'block':
        return void this.post(amendment.keepsLonger ? 'extendBlock' : 'block', amendment.charge, 0, amount);
      case 'reset':
        return void this.post('reset', amendment.charge, 0, RESET_LIFE_MS);
      case 'force': {
        // The other regions then hear of the units with the write-back, and must not get them twice.
        if (amount === 0 || (result === undefined && amendment.keptOnFailure)) return;
        const { charge } = amendment;
        const updates = this.post('replicate', charge, amount, this.lifeMs(charge, amount, false));
        return void (result && this.updates.set(result, updates));
      }
      case 'confirm':
        if (result === undefined && amendment.keptOnFailure) return;
        this.post('confirm', amendment.charge, amount, this.lifeMs(amendment.charge, amount, false));
        return this.spreadNewBlock(amendment.charge, result?.blockedMs ?? 0);
      case 'forgive':
        this.relay({ ...amendment, action: 'refund' }, result);
        return void this.post('forgive', amendment.charge, 0, this.lifeMs(amendment.charge, amount, false));
      case 'refund':
        this.spreadRefund(amendment.charge, amount, amendment.ref);
    }
  }

  private spreadRefund(charge: Charge, amount: number, ref: ChargeRef): void {
    const endMs = this.now() + this.lifeMs(charge, amount, ref.soft);
    const update: Update = { action: 'refund', charge, amount, soft: ref.soft, endMs };
    this.updates.get(ref)?.forEach((merged, i) => merged && this.replicators[i]!.post(update, merged));
  }

  /** For a receipt's charge. Only the process that made it knew when it landed in each region. */
  private spreadForeignRefund(charge: Charge, chargedAt: number, result: ChargeResult): void {
    const leftMs = chargedAt + lifeMs(charge, charge.cost, false, chargedAt) - result.decidedAt;
    const isInNextWindow = (openingOf(charge, result) ?? 0) > chargedAt;
    if (leftMs > 0 && !isInNextWindow) this.post('refundFrom', charge, charge.cost, leftMs, false, chargedAt);
  }

  /** A block with all its time left has just begun. */
  private spreadNewBlock(charge: Charge, blockedMs: number): void {
    const { blockMs, lockoutsMs = [blockMs] } = charge.rule;
    if (blockedMs > 0 && lockoutsMs.includes(blockedMs)) this.post('blockOnce', charge, 0, blockedMs);
  }

  private post(
    action: Update['action'],
    charge: Charge | Target,
    amount: number,
    forMs: number,
    soft = false,
    atMs?: number,
  ): (MergedUpdate | undefined)[] {
    const update = { action, charge, amount, soft, endMs: this.now() + forMs, atMs };
    if (isBlockStep(action))
      for (const { remote } of this.replicators) remote.blockIndex.add(remote.layout.keyOf(charge), forMs);
    return this.replicators.map((replicator) => replicator.post(update));
  }

  private lifeMs(charge: Charge, amount: number, soft: boolean): number {
    return lifeMs(charge, amount, soft, this.clock?.() ?? platform.epochMs());
  }
}
