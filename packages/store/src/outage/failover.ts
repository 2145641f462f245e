import {
  after,
  type Amendment,
  type AmendResult,
  type Answers,
  type Charge,
  type ChargeResult,
  type MaybePromise,
  reconciles,
  type Stats,
  type StoreContract,
  type StoreRule,
  type Timeout,
} from 'rate-limiter-core';
import {
  type Amender,
  type DecisionRequest,
  type Kernel,
  Outcome,
  RuleWarnings,
  Settlement,
  Stage,
  type StoreStage,
  takesSlot,
} from 'rate-limiter-core/kernel';
import { RuleSet } from 'rate-limiter-core/rules';
import { AmendmentRouter } from './amendment-router';
import { DefinitionCheck } from './definition-check';
import { Fallback } from './fallback/fallback';
import type { AfterWriteBack } from './reconcile/reconciler';
import { Reconcilers } from './reconcile/reconcilers';

const UNAVAILABLE_RETRY_MS = 1000;
const REFUND_WAIT_MS = 1000;

function contentionWarning(kind: string): string {
  return (
    `A request gave up on a key that stayed locked in the ${kind} store. If this goes on, look for a transaction that was ` +
    'left open, or a backend that always conflicts.'
  );
}

/** The store is well, so the fallback would hand out a second quota. Only `'allow'` says to admit without a count. */
function answerContention({ context, rules, charges }: DecisionRequest): Outcome {
  const refuses = charges.some(({ rule }) => !rule.shadow && rule.onStoreError !== 'allow');
  const outcome = refuses
    ? Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS, charges)
    : new Outcome(context, rules, [], []);
  return Object.assign(outcome, { degraded: !refuses });
}

/** Ends the list for a remote store. It turns the store's answer into a decision, by `onStoreError` where it is incomplete. */
export class Failover extends Stage implements StoreStage {
  private readonly store: StoreContract;
  private readonly timeout: Timeout;
  private readonly fallback: Fallback;
  private readonly standIns: RuleSet | undefined;
  private readonly definitions: DefinitionCheck;
  private readonly reconcilers: Reconcilers;
  private readonly router: AmendmentRouter;

  constructor(
    private readonly kernel: Kernel,
    afterWriteBack: AfterWriteBack,
  ) {
    super();
    const { store, settings, events } = kernel;
    const { monitorKey, warnOnce } = new RuleWarnings(events, 'fallback rule');
    const ruleSettings = { ...settings, monitorKey, warnOnce, overridesInForce: undefined };
    this.standIns = settings.fallbackRules && new RuleSet(settings.fallbackRules, ruleSettings);
    [this.store, this.timeout] = [store, settings.storeTimeout];
    this.fallback = new Fallback(store.clock, events.emit);
    this.reconcilers = new Reconcilers(store, this.timeout, afterWriteBack, events.emit);
    this.router = new AmendmentRouter(store, this.timeout, this.fallback, this.reconcilers);
    this.definitions = new DefinitionCheck(store, this.timeout, events.emit);
  }

  override decide(request: DecisionRequest): MaybePromise<Outcome> {
    const { charges } = request;
    if (request.isStoreSilent)
      return this.degrade(
        request,
        charges.map(() => undefined),
      );
    return this.ask(request, false);
  }

  override amend(amendments: readonly Amendment[]): Promise<AmendResult[]> {
    return this.router.amend(amendments);
  }

  override async forget(rules: readonly StoreRule[]): Promise<void> {
    this.reconcilers.forgetAll();
    this.fallback.forgetAll();
    await this.store.forget(rules, this.timeout);
  }

  stats(): Stats {
    const [stats, own] = [this.store.stats(), this.fallback.memory.stats()];
    return { ...stats, keys: stats.keys + own.keys, evictions: stats.evictions + own.evictions };
  }

  override async close(): Promise<void> {
    this.fallback.close();
    await Promise.all([this.definitions.close(), this.reconcilers.close()]);
  }

  private ask(request: DecisionRequest, hasWaited: boolean): MaybePromise<Outcome> {
    // A reset that is sent before the answer comes still follows this charge.
    const { amender } = this.kernel.resets;
    return after(this.store.decide(request.charges, request.mode, this.timeout), (answers) =>
      this.outcomeOf(request, answers, amender, hasWaited),
    );
  }

  private outcomeOf(
    request: DecisionRequest,
    answers: Answers,
    amender: Amender,
    hasWaited: boolean,
  ): MaybePromise<Outcome> {
    if (answers.includes(undefined)) return this.degrade(request, answers);
    const results = answers as ChargeResult[];
    if (this.reconcilers.isEmpty || !this.refusesForOwedUnits(request.charges, results))
      return this.accept(request, request.charges, results, amender);
    // The fallback knows better, but it answers only until the outage is over.
    const unanswered = results.map(() => undefined);
    if (!this.store.stats().healthy) return this.degrade(request, unanswered);
    // A `storeTimeout` that the owner has set leaves no time for a second call.
    return hasWaited || typeof this.timeout === 'number'
      ? answerContention(request)
      : this.decideOnceRefunded(request);
  }

  private async decideOnceRefunded(request: DecisionRequest): Promise<Outcome> {
    await Promise.all(
      request.charges.map((charge) => this.reconcilers.untilRefunded(charge, REFUND_WAIT_MS)),
    );
    return this.ask(request, true);
  }

  /** Whether the store refuses only because our refunds have yet to reach it. */
  private refusesForOwedUnits(charges: readonly Charge[], results: readonly ChargeResult[]): boolean {
    let refused = false;
    for (let i = 0; i < charges.length; i++) {
      const [charge, { allowed, blockedMs, used }] = [charges[i]!, results[i]!];
      if (allowed || charge.rule.shadow) continue;
      const owed = this.reconcilers.owed(charge);
      if (owed === 0 || blockedMs > 0 || used - owed + charge.cost > charge.capacity) return false;
      refused = true;
    }
    return refused;
  }

  /** Makes a decision of the store's results, and remembers what they tell for a later outage. */
  private accept(
    { context, rules, mode }: DecisionRequest,
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
    amender: Amender,
  ): Outcome {
    const outcome = new Outcome(
      context,
      rules,
      charges,
      chargeResults,
      mode === 'peek' ? undefined : amender,
    );
    for (let i = 0; i < charges.length; i++) {
      this.fallback.noteResult(charges[i]!, chargeResults[i]!, outcome.allowed, mode);
      if (mode !== 'peek') this.definitions.noteDecision(charges[i]!.rule, chargeResults[i]!.decidedAt);
    }
    return outcome;
  }

  private degrade(request: DecisionRequest, answers: Answers): MaybePromise<Outcome> {
    if (answers.contended) {
      this.kernel.events.warnOnce('STORE_CONTENDED', contentionWarning(this.store.kind));
      return answerContention(request);
    }
    const { charges, mode } = request;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const chargeResults = answers.filter((chargeResult) => chargeResult !== undefined);
    const known = this.accept(request, judged, chargeResults, this.kernel.resets.amender);
    if (mode !== 'peek')
      for (const charge of unjudged.filter(reconciles))
        this.reconcilers.of(charge).corrections.undoIfTaken(charge, charge, charge.cost);
    const slots = mode === 'peek' ? [] : unjudged.filter(takesSlot);
    const ref = { chargedAt: this.fallback.memory.now(), soft: false };
    const releases = slots.map((charge): Amendment => ({
      action: 'refund',
      charge,
      amount: charge.cost,
      ref,
    }));

    // Undoing wakes nobody, or a refused waiter would wake itself and ask again without a pause.
    const undo = (): void => {
      const amender: Amender = {
        ...this.kernel.resets.amender,
        amend: (amendments) => this.amend(amendments),
      };
      if (known.allowed && mode !== 'peek') void new Settlement(judged, chargeResults, amender).refund();
      void this.amend(releases);
    };
    const finish = (outcome: Outcome): Outcome => {
      if (!outcome.allowed) undo();
      else if (slots.length > 0)
        outcome.alsoRelease({
          charges: slots,
          release: () => void this.kernel.resets.amender.amend(releases),
        });
      return outcome;
    };
    // The callbacks of `fallbackRules` may throw.
    const fail = (error: unknown): never => {
      undo();
      throw error;
    };
    try {
      const outcome = this.decideWithoutStore(request, known, chargeResults, unjudged);
      return outcome instanceof Promise ? outcome.then(finish, fail) : finish(outcome);
    } catch (error) {
      return fail(error);
    }
  }

  /** `known` and `results` are the part of the question that the store did answer. */
  private decideWithoutStore(
    request: DecisionRequest,
    known: Outcome,
    chargeResults: readonly ChargeResult[],
    unjudged: readonly Charge[],
  ): MaybePromise<Outcome> {
    // A healthy store's "no" is final.
    if (!known.allowed) return known;

    const { context, rules, mode } = request;
    if (unjudged.some(({ rule }) => !rule.shadow && rule.onStoreError === 'refuse'))
      return Outcome.refusal(context, rules, 'store', UNAVAILABLE_RETRY_MS, request.charges);
    const counted = unjudged.filter(
      ({ rule }) => rule.onStoreError !== 'allow' && rule.onStoreError !== 'refuse',
    );
    if (counted.every((charge) => charge.rule.shadow && !reconciles(charge)))
      return Object.assign(known, { degraded: true });

    const answer = this.fallback.decide(counted, () => this.withStandIns(request, counted), mode);
    return after(answer, ({ charges: local, results: localResults }) => {
      const reconciled = counted.filter(reconciles);
      const outcome = new Outcome(
        context,
        rules,
        [...known.charges, ...local],
        [...chargeResults, ...localResults],
        mode === 'peek' ? undefined : this.kernel.resets.amender,
      );
      localResults.forEach((result, i) => {
        const isStandIn = !counted.includes(local[i]!);
        Object.assign(result, { keptHere: { inFallback: true, isReconciled: false, isStandIn } });
      });
      for (const charge of outcome.allowed && mode !== 'peek' ? reconciled : []) {
        // A stand-in decided for a charge that the fallback lacks, and its usage is kept all the same.
        const replaced = !local.includes(charge);
        const result = replaced ? this.fallback.admission() : localResults[local.indexOf(charge)]!;
        Object.assign(result, { keptHere: { inFallback: !replaced, isReconciled: true } });
        if (replaced) outcome.alsoCharge([charge], [result]);
        if (result.allowed && !result.soft) this.reconcilers.of(charge).add(charge, charge.cost, result);
      }
      return Object.assign(outcome, { degraded: true });
    });
  }

  /** Puts the charges of `fallbackRules` in the place of those whose rules are set to `'fallback'`, or to nothing. */
  private withStandIns(
    { context, costs, charges }: DecisionRequest,
    counted: Charge[],
  ): MaybePromise<Charge[]> {
    // An override stays in force, so no stand-in replaces it.
    const fallsBack = ({ rule, overridden }: Charge): boolean =>
      (rule.onStoreError ?? 'fallback') === 'fallback' && !overridden;
    if (this.standIns === undefined || !counted.some((charge) => fallsBack(charge) && !charge.rule.shadow))
      return counted;
    const notReplaced = charges.filter((charge) => !fallsBack(charge)).map(({ rule }) => rule.name);
    return after(this.standIns.chargesFor(context, costs), (standIns) => [
      ...counted.filter((charge) => !fallsBack(charge)),
      ...standIns.filter(({ rule }) => !notReplaced.includes(rule.name)),
    ]);
  }
}

/** A remote store brings its own outage handling, so that an app without one neither loads nor bundles it. */
export interface FailsOver extends StoreContract {
  readonly lastStage: typeof failover;
}

export function failover(kernel: Kernel, afterWriteBack: AfterWriteBack): StoreStage {
  return new Failover(kernel, afterWriteBack);
}
