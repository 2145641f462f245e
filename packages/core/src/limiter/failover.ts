import type { RequestContext } from '../keys/request-context';
import { after, type MaybePromise } from '../maybe-promise';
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
import { reconciles } from '../store';
import { Outcome } from './decision';
import { Fallback } from './fallback';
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

/** Turns a remote store's answer into a decision, by `onStoreError` where it is incomplete. */
export class Failover {
  readonly fallback: Fallback;
  private readonly rules: RuleSet | undefined;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments).catch(() => undefined));
  /** Made when a rule first needs it. */
  private reconciler: Reconciler | undefined;
  private closed = false;

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings & RuleSettings,
    private readonly notify: Notify,
    private readonly wakeups: Wakeups,
    private readonly thresholds: Thresholds,
  ) {
    this.fallback = new Fallback(store.clock, notify);
    this.rules = settings.fallbackRules && new RuleSet(settings.fallbackRules, settings);
  }

  async amend(amendments: readonly Amendment[], wakes: boolean = true): Promise<void> {
    this.resets.note(amendments);
    for (const amendment of amendments) {
      if (amendment.action === 'reset') this.reconciler?.forget(amendment.charge);
      this.fallback.noteSent(amendment);
    }
    try {
      const [blockedMs] = await Promise.all([
        this.send(amendments),
        this.thresholds.afterAmending(amendments),
      ]);
      amendments.forEach((amendment, i) => this.fallback.noteAmended(amendment, blockedMs[i]!));
    } finally {
      if (wakes) this.wakeups.wakeFor(amendments);
    }
  }

  /** Forgets all that this process remembers of the counts. */
  forgetAll(): void {
    this.resets.noteAll();
    this.reconciler?.forgetAll();
    this.fallback.forgetAll();
  }

  /** The store must stay open until this is over, because it writes back the last usage. */
  close(): MaybePromise<void> {
    this.closed = true;
    this.fallback.close();
    return this.reconciler?.close();
  }

  outcomeOf(pending: PendingDecision, answers: readonly (ChargeResult | undefined)[]): MaybePromise<Outcome> {
    if (answers.includes(undefined)) return this.degrade(pending, answers);
    return this.accept(pending, pending.charges, answers as ChargeResult[]);
  }

  private onErrorOf(rule: StoreRule): OnStoreError {
    return rule.onStoreError ?? 'fallback';
  }

  private openReconciler(): Reconciler {
    if (this.reconciler !== undefined) return this.reconciler;
    this.reconciler = new Reconciler(this.store, this.settings.storeTimeout, this.thresholds, this.notify);
    if (this.closed) void this.reconciler.close();
    return this.reconciler;
  }

  private send(amendments: readonly Amendment[]): MaybePromise<number[]> {
    const { store, settings } = this;
    if (!amendments.some(({ charge }) => reconciles(charge)))
      return store.amend(amendments, settings.storeTimeout);
    // One by one, to learn which of them failed. They still share a batch.
    const sendOne = async (amendment: Amendment): Promise<number> =>
      reconciles(amendment.charge)
        ? this.openReconciler().sendOrKeep(amendment)
        : (await store.amend([amendment], settings.storeTimeout))[0]!;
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
    for (let i = 0; i < charges.length; i++)
      this.fallback.noteResult(charges[i]!, chargeResults[i]!, outcome.allowed, mode);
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
    if (mode !== 'peek')
      for (const charge of unjudged) if (reconciles(charge)) this.openReconciler().undoIfTaken(charge);
    const slots = mode === 'peek' ? [] : unjudged.filter(takesSlot);
    const receipt = { chargedAt: this.fallback.memory.now(), soft: false };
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
      return Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS, pending.charges);
    const counted = unjudged.filter(({ rule }) => ['fallback', 'reconcile'].includes(this.onErrorOf(rule)));
    if (counted.every((charge) => charge.rule.shadow && !reconciles(charge)))
      return Object.assign(known, { degraded: true });

    const answer = this.fallback.decide(counted, () => this.withStandIns(pending, counted), mode);
    return after(answer, ({ charges: local, results: localResults }) => {
      const reconciled = counted.filter(reconciles);
      const outcome = new Outcome(
        context,
        rules,
        [...known.charges, ...local],
        [...chargeResults, ...localResults],
        mode === 'peek' ? undefined : this.amendBoth(local, reconciled),
      );
      for (const charge of outcome.allowed && mode !== 'peek' ? reconciled : []) {
        const result = localResults[local.indexOf(charge)]!;
        if (result.allowed && !result.soft) this.openReconciler().add(charge, charge.cost, result);
      }
      return Object.assign(outcome, { degraded: true });
    });
  }

  /** Puts the charges of `fallbackRules` in the place of those whose rules are set to `'fallback'`. */
  private withStandIns(
    { context, costs, charges }: PendingDecision,
    counted: Charge[],
  ): MaybePromise<Charge[]> {
    // An override stays in force, so no stand-in replaces it.
    const fallsBack = ({ rule, overridden }: Charge): boolean =>
      this.onErrorOf(rule) === 'fallback' && !overridden;
    if (this.rules === undefined || !counted.some((charge) => fallsBack(charge) && !charge.rule.shadow))
      return counted;
    const notReplaced = charges.filter((charge) => !fallsBack(charge)).map(({ rule }) => rule.name);
    return after(this.rules.chargesFor(context, costs), (standIns) => [
      ...counted.filter((charge) => !fallsBack(charge)),
      ...standIns.filter(({ rule }) => !notReplaced.includes(rule.name)),
    ]);
  }

  /** Sends each settlement to where its charge was taken. */
  private amendBoth(local: readonly Target[], reconciled: readonly Target[]): AmendFn {
    return this.resets.guard(async (amendments) => {
      const own = amendments.filter(({ charge }) => local.includes(charge));
      this.fallback.memory.amend(own);
      for (const amendment of own)
        if (reconciled.includes(amendment.charge)) this.openReconciler().amend(amendment);
      this.wakeups.wakeFor(own);
      const remote = amendments.filter(({ charge }) => !local.includes(charge));
      if (remote.length > 0) await this.resets.amendCharges(remote);
    });
  }
}
