import type { RequestContext } from '../keys/request-context';
import { after, type MaybePromise } from '../maybe-promise';
import type { RuleSettings } from '../rules/compiled-rule';
import { type Costs, RuleSet } from '../rules/rule-set';
import {
  type Amendment,
  type Answers,
  type Charge,
  type ChargeResult,
  type Mode,
  type Notify,
  reconciles,
  type StoreContract,
  type Target,
} from '../store';
import { Outcome } from './decision';
import { DefinitionCheck } from './definition-check';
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

/** The store is well, so the fallback would hand out a second quota. Only `'allow'` says to admit without a count. */
function answerContention({ context, rules, charges }: PendingDecision): Outcome {
  const refuses = charges.some(({ rule }) => !rule.shadow && rule.onStoreError !== 'allow');
  const outcome = refuses
    ? Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS, charges)
    : new Outcome(context, rules, [], []);
  return Object.assign(outcome, { degraded: !refuses });
}

/** Turns a remote store's answer into a decision, by `onStoreError` where it is incomplete. */
export class Failover {
  readonly fallback: Fallback;
  private readonly rules: RuleSet | undefined;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments).catch(() => undefined));
  private readonly definitions: DefinitionCheck;
  /** By rule name. Each is made when it is first needed. */
  private readonly reconcilers = new Map<string, Reconciler>();
  private closed = false;

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings & RuleSettings,
    private readonly notify: Notify,
    private readonly wakeups: Wakeups,
    private readonly thresholds: Thresholds,
    private readonly onAmended: (amendments: readonly Amendment[], blockedMs: readonly number[]) => void,
  ) {
    this.fallback = new Fallback(store.clock, notify);
    this.definitions = new DefinitionCheck(store, settings.storeTimeout, notify);
    this.rules = settings.fallbackRules && new RuleSet(settings.fallbackRules, settings);
  }

  async amend(amendments: readonly Amendment[], wakes: boolean = true): Promise<void> {
    this.resets.note(amendments);
    for (const amendment of amendments) {
      if (amendment.action === 'reset')
        this.reconcilers.get(amendment.charge.rule.name)?.forget(amendment.charge);
      this.fallback.noteSent(amendment);
    }
    try {
      const [blockedMs] = await Promise.all([
        this.send(amendments),
        this.thresholds.afterAmending(amendments),
      ]);
      amendments.forEach((amendment, i) => this.fallback.noteAmended(amendment, blockedMs[i]!));
      this.onAmended(amendments, blockedMs);
    } finally {
      if (wakes) this.wakeups.wakeFor(amendments);
    }
  }

  /** Forgets all that this process remembers of the counts. */
  forgetAll(): void {
    this.resets.noteAll();
    for (const reconciler of this.reconcilers.values()) reconciler.forgetAll();
    this.fallback.forgetAll();
  }

  /** The store must stay open until this is over, because it writes back the last usage. */
  async close(): Promise<void> {
    this.closed = true;
    this.fallback.close();
    await Promise.all([this.definitions, ...this.reconcilers.values()].map((each) => each.close()));
  }

  outcomeOf(pending: PendingDecision, answers: Answers): MaybePromise<Outcome> {
    if (answers.includes(undefined)) return this.degrade(pending, answers);
    const results = answers as ChargeResult[];
    if (this.reconcilers.size === 0 || !this.refusesForOwedUnits(pending.charges, results))
      return this.accept(pending, pending.charges, results);
    // The fallback knows better, but it answers only until the outage is over.
    const unanswered = results.map(() => undefined);
    return this.store.stats().healthy ? answerContention(pending) : this.degrade(pending, unanswered);
  }

  /** Whether the store refuses only because our refunds have yet to reach it. */
  private refusesForOwedUnits(charges: readonly Charge[], results: readonly ChargeResult[]): boolean {
    let refused = false;
    for (let i = 0; i < charges.length; i++) {
      const [charge, { allowed, blockedMs, used }] = [charges[i]!, results[i]!];
      if (allowed || charge.rule.shadow) continue;
      const owed = this.reconcilers.get(charge.rule.name)?.corrections.owed(charge) ?? 0;
      if (owed === 0 || blockedMs > 0 || used - owed + charge.cost > charge.capacity) return false;
      refused = true;
    }
    return refused;
  }

  private reconcilerOf({ rule: { name } }: Target): Reconciler {
    let reconciler = this.reconcilers.get(name);
    if (reconciler !== undefined) return reconciler;
    reconciler = new Reconciler(name, this.store, this.settings.storeTimeout, this.thresholds, this.notify);
    this.reconcilers.set(name, reconciler);
    if (this.closed) void reconciler.close();
    return reconciler;
  }

  private send(amendments: readonly Amendment[]): MaybePromise<number[]> {
    const { store, settings } = this;
    if (!amendments.some(({ charge }) => reconciles(charge)))
      return store.amend(amendments, settings.storeTimeout);
    // One by one, to learn which of them failed. They still share a batch.
    const sendOne = async (amendment: Amendment): Promise<number> =>
      reconciles(amendment.charge)
        ? this.reconcilerOf(amendment.charge).sendOrKeep(amendment)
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
    for (let i = 0; i < charges.length; i++) {
      this.fallback.noteResult(charges[i]!, chargeResults[i]!, outcome.allowed, mode);
      if (mode !== 'peek') this.definitions.noteDecision(charges[i]!.rule, chargeResults[i]!.decidedAt);
    }
    return outcome;
  }

  private degrade(pending: PendingDecision, answers: Answers): MaybePromise<Outcome> {
    if (answers.contended) return answerContention(pending);
    const { charges, mode } = pending;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const chargeResults = answers.filter((chargeResult) => chargeResult !== undefined);
    const known = this.accept(pending, judged, chargeResults);
    if (mode !== 'peek')
      for (const charge of unjudged.filter(reconciles))
        this.reconcilerOf(charge).corrections.undoIfTaken(charge, charge, charge.cost);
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
    if (unjudged.some(({ rule }) => !rule.shadow && rule.onStoreError === 'refuse'))
      return Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS, pending.charges);
    const counted = unjudged.filter(
      ({ rule }) => rule.onStoreError !== 'allow' && rule.onStoreError !== 'refuse',
    );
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
        // A stand-in decided for a charge that the fallback lacks, and its usage is kept all the same.
        const replaced = !local.includes(charge);
        const result = replaced ? this.fallback.admission() : localResults[local.indexOf(charge)]!;
        if (replaced) outcome.alsoCharge([charge], [result]);
        if (result.allowed && !result.soft) this.reconcilerOf(charge).add(charge, charge.cost, result);
      }
      return Object.assign(outcome, { degraded: true });
    });
  }

  /** Puts the charges of `fallbackRules` in the place of those whose rules are set to `'fallback'`, or to nothing. */
  private withStandIns(
    { context, costs, charges }: PendingDecision,
    counted: Charge[],
  ): MaybePromise<Charge[]> {
    // An override stays in force, so no stand-in replaces it.
    const fallsBack = ({ rule, overridden }: Charge): boolean =>
      (rule.onStoreError ?? 'fallback') === 'fallback' && !overridden;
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
      for (const amendment of amendments)
        if (reconciled.includes(amendment.charge)) this.reconcilerOf(amendment.charge).amend(amendment);
      this.wakeups.wakeFor(own);
      const remote = amendments.filter(
        ({ charge }) => !local.includes(charge) && !reconciled.includes(charge),
      );
      if (remote.length > 0) await this.resets.amendCharges(remote);
    });
  }
}
