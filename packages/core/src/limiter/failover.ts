import type { RequestContext } from '../keys/request-context';
import { after, type MaybePromise } from '../maybe-promise';
import { Blocks } from '../memory/blocks';
import { MemoryStore } from '../memory/store';
import type { RuleSettings } from '../rules/compiled-rule';
import { type Costs, RuleSet } from '../rules/rule-set';
import type {
  Amendment,
  Charge,
  Mode,
  Notify,
  OnStoreError,
  StoreContract,
  StoreRule,
  ChargeResult,
  Target,
} from '../store';
import { Outcome } from './decision';
import { KnownUsage } from './known-usage';
import type { Settings } from './options';
import { RecentResets } from './recent-resets';
import { Reconciler } from './reconciler';
import { type AmendFn, Settlement, takesSlot } from './settlement';
import type { Thresholds } from './thresholds';
import type { Wakeups } from './wakeups';

/** One request's question to the store. A class for the same reason as `Charge`. */
export class PendingDecision {
  constructor(
    readonly context: RequestContext,
    readonly rules: RuleSet,
    readonly costs: Costs | undefined,
    readonly charges: readonly Charge[],
    readonly mode: Mode,
  ) {}
}

const UNAVAILABLE_RETRY_MS = 1000;
const MOST_KNOWN_BLOCKS = 100_000;

function blockedResult(blockedMs: number): ChargeResult {
  const waits = { retryAfterMs: blockedMs, resetAfterMs: blockedMs, blockedMs };
  return {
    allowed: false,
    soft: false,
    used: 0,
    remaining: 0,
    delayMs: 0,
    decidedAt: 0,
    chargedAt: 0,
    ...waits,
  };
}

/** Turns a remote store's answer into a decision, by `onStoreError` where it is incomplete. */
export class Failover {
  readonly memory: MemoryStore;
  private readonly closeMemory: () => void;
  private readonly reconciler: Reconciler;
  private readonly rules: RuleSet | undefined;
  private readonly knownUsage: KnownUsage;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments).catch(() => undefined));
  private readonly knownBlocks = new Blocks(MOST_KNOWN_BLOCKS, () => undefined);

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings & RuleSettings,
    notify: Notify,
    private readonly wakeups: Wakeups,
    private readonly thresholds: Thresholds,
  ) {
    this.memory = new MemoryStore(undefined, store.clock);
    this.knownUsage = new KnownUsage(this.memory);
    this.closeMemory = this.memory.open(notify);
    this.reconciler = new Reconciler(store, settings.storeTimeout, thresholds, notify);
    this.rules = settings.fallbackRules && new RuleSet(settings.fallbackRules, settings);
  }

  async amend(amendments: readonly Amendment[], wakes: boolean = true): Promise<void> {
    this.resets.note(amendments);
    // A change holds in this process even if the store cannot be told.
    for (const amendment of amendments) {
      const { action, charge, amount } = amendment;
      if (action === 'block') this.noteBlock(charge, amount);
      if (action === 'reset') this.noteBlock(charge, 0);
      if (action === 'reset') this.reconciler.forget(charge);
      this.knownUsage.amend(amendment);
    }
    try {
      const [blockedMs] = await Promise.all([
        this.send(amendments),
        this.thresholds.afterAmending(amendments),
      ]);
      amendments.forEach(({ action, charge }, i) => {
        this.noteBlock(charge, blockedMs[i]!);
        if (action === 'confirm' && charge.rule.lockoutsMs && blockedMs[i]! > 0)
          this.knownUsage.forget(charge);
      });
    } finally {
      if (wakes) this.wakeups.wakeFor(amendments);
    }
  }

  /** Forgets all that this process remembers of the counts. */
  forgetAll(): void {
    this.resets.noteAll();
    this.knownUsage.forgetAll();
    this.reconciler.forgetAll();
    this.knownBlocks.clear();
    this.memory.clear();
  }

  async close(): Promise<void> {
    this.closeMemory();
    await this.reconciler.close();
  }

  outcomeOf(pending: PendingDecision, answers: readonly (ChargeResult | undefined)[]): MaybePromise<Outcome> {
    if (answers.includes(undefined)) return this.degrade(pending, answers);
    return this.accept(pending, pending.charges, answers as ChargeResult[]);
  }

  private onErrorOf(rule: StoreRule): OnStoreError {
    return rule.onStoreError ?? this.settings.onStoreError;
  }

  /** A slot is over when its request is, so there is nothing to write back. */
  private reconciles(rule: StoreRule): boolean {
    return this.onErrorOf(rule) === 'reconcile' && !rule.traits.holdsSlots;
  }

  private send(amendments: readonly Amendment[]): MaybePromise<number[]> {
    const { store, settings } = this;
    if (!amendments.some(({ charge }) => this.reconciles(charge.rule)))
      return store.amend(amendments, settings.storeTimeout);
    // One by one, to learn which of them failed. They still share a batch.
    const sendOne = async (amendment: Amendment): Promise<number> => {
      try {
        return (await store.amend([amendment], settings.storeTimeout))[0]!;
      } catch (error) {
        if (this.reconciles(amendment.charge.rule)) this.reconciler.amend(amendment, 'store');
        throw error;
      }
    };
    return Promise.all(amendments.map(sendOne));
  }

  /** Makes a decision of the store's results, and remembers what they tell for a later outage. */
  private accept(
    { context, rules, mode }: PendingDecision,
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
  ): Outcome {
    const outcome = new Outcome(
      context,
      rules,
      charges,
      chargeResults,
      mode === 'peek' ? undefined : this.resets.amendCharges,
    );
    for (let i = 0; i < charges.length; i++) {
      if (mode !== 'peek') this.noteBlock(charges[i]!, chargeResults[i]!.blockedMs);
      this.knownUsage.note(charges[i]!, chargeResults[i]!, outcome.allowed, mode);
    }
    return outcome;
  }

  private degrade(
    pending: PendingDecision,
    answers: readonly (ChargeResult | undefined)[],
  ): MaybePromise<Outcome> {
    const { charges, mode } = pending;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const chargeResults = answers.filter((chargeResult) => chargeResult !== undefined);
    const known = this.accept(pending, judged, chargeResults);
    const slots = mode === 'peek' ? [] : unjudged.filter(takesSlot);
    const receipt = { chargedAt: this.memory.now(), soft: false };
    const releases = slots.map((charge): Amendment => ({
      action: 'refund',
      charge,
      amount: charge.cost,
      receipt,
    }));

    // Undoing wakes nobody, or a refused waiter would wake itself and ask again without a pause.
    const undo = (): void => {
      const amendCharges: AmendFn = (amendments) => this.amend(amendments, false).catch(() => undefined);
      if (known.allowed && mode !== 'peek') void new Settlement(judged, chargeResults, amendCharges).refund();
      if (releases.length > 0) void amendCharges(releases);
    };
    const finish = (outcome: Outcome): Outcome => {
      if (!outcome.allowed) undo();
      else if (slots.length > 0)
        outcome.alsoRelease({ charges: slots, release: () => void this.resets.amendCharges(releases) });
      return outcome;
    };
    // The callbacks of `fallbackRules` may throw.
    const fail = (error: unknown): never => {
      undo();
      throw error;
    };
    try {
      const outcome = this.decideWithoutStore(pending, known, chargeResults, unjudged);
      return outcome instanceof Promise ? outcome.then(finish, fail) : finish(outcome);
    } catch (error) {
      return fail(error);
    }
  }

  /** `known` and `results` are the part of the question that the store did answer. */
  private decideWithoutStore(
    pending: PendingDecision,
    known: Outcome,
    chargeResults: readonly ChargeResult[],
    unjudged: readonly Charge[],
  ): MaybePromise<Outcome> {
    // A healthy store's "no" is final.
    if (!known.allowed) return known;

    const { context, rules, mode } = pending;
    if (unjudged.some(({ rule }) => !rule.shadow && this.onErrorOf(rule) === 'refuse'))
      return Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS);
    const counted = unjudged.filter(({ rule }) => ['fallback', 'reconcile'].includes(this.onErrorOf(rule)));
    if (counted.every(({ rule }) => rule.shadow && !this.reconciles(rule)))
      return Object.assign(known, { degraded: true });

    const blockedMs = (charge: Charge): number => this.knownBlocks.leftMs(charge, this.memory.now());
    const blocked = counted.filter((charge) => !charge.rule.shadow && blockedMs(charge) > 0);
    return after(blocked.length > 0 ? blocked : this.withStandIns(pending, counted), (local) => {
      const localResults =
        local === blocked
          ? blocked.map((charge) => blockedResult(Math.max(1, blockedMs(charge))))
          : this.decideInMemory(local, counted, mode);
      const reconciled = counted.filter(({ rule }) => this.reconciles(rule));
      const outcome = new Outcome(
        context,
        rules,
        [...known.charges, ...local],
        [...chargeResults, ...localResults],
        mode === 'peek' ? undefined : this.amendBoth(local, reconciled),
      );
      for (const charge of outcome.allowed && mode !== 'peek' ? reconciled : []) {
        const result = localResults[local.indexOf(charge)]!;
        if (result.allowed && !result.soft) this.reconciler.add(charge, charge.cost, result);
      }
      return Object.assign(outcome, { degraded: true });
    });
  }

  /** Puts the charges of `fallbackRules` in the place of those whose rules are set to `'fallback'`. */
  private withStandIns(
    { context, costs, charges }: PendingDecision,
    counted: Charge[],
  ): MaybePromise<Charge[]> {
    const fallsBack = ({ rule }: Charge): boolean => this.onErrorOf(rule) === 'fallback';
    if (this.rules === undefined || !counted.some((charge) => fallsBack(charge) && !charge.rule.shadow))
      return counted;
    const notReplaced = charges.filter((charge) => !fallsBack(charge)).map(({ rule }) => rule.name);
    return after(this.rules.chargesFor(context, costs), (standIns) => [
      ...counted.filter((charge) => !fallsBack(charge)),
      ...standIns.filter(({ rule }) => !notReplaced.includes(rule.name)),
    ]);
  }

  /** Those of `charges` that are not among `own` come from `fallbackRules`. */
  private decideInMemory(charges: readonly Charge[], own: readonly Charge[], mode: Mode): ChargeResult[] {
    for (const charge of charges) this.knownUsage.load(charge, !own.includes(charge));
    return this.memory.decide(charges, mode);
  }

  private amendBoth(local: readonly Target[], reconciled: readonly Target[]): AmendFn {
    return async (amendments) => {
      const own = amendments.filter(({ charge }) => local.includes(charge));
      this.memory.amend(own);
      for (const amendment of own)
        if (reconciled.includes(amendment.charge)) this.reconciler.amend(amendment, 'fallback');
      this.wakeups.wakeFor(own);
      const remote = amendments.filter(({ charge }) => !local.includes(charge));
      if (remote.length > 0) await this.resets.amendCharges(remote);
    };
  }

  private noteBlock(charge: Amendment['charge'], blockedMs: number): void {
    if (blockedMs > 0) this.knownBlocks.start(charge, blockedMs, this.memory.now());
    else if (this.knownBlocks.size > 0) this.knownBlocks.lift(charge);
  }
}
