import type { RequestContext } from '../keys/request-context';
import { after, type MaybePromise } from '../maybe-promise';
import { Blocks } from '../memory/blocks';
import { MemoryStore } from '../memory/store';
import { type Costs, RuleSet } from '../rules/rule-set';
import type { Amendment, Charge, Mode, Notify, StoreContract, ChargeResult } from '../store';
import { Outcome } from './decision';
import { KnownUsage } from './known-usage';
import type { Settings } from './options';
import { RecentResets } from './recent-resets';
import { type AmendFn, Settlement, takesSlot } from './settlement';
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
  readonly close: () => void;
  private readonly rules: RuleSet | undefined;
  private readonly knownUsage: KnownUsage;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments).catch(() => undefined));
  private readonly knownBlocks = new Blocks(MOST_KNOWN_BLOCKS, () => undefined);

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings,
    notify: Notify,
    private readonly wakeups: Wakeups,
  ) {
    this.memory = new MemoryStore(undefined, store.clock);
    this.knownUsage = new KnownUsage(this.memory);
    this.close = this.memory.open(notify);
    this.rules = settings.fallbackRules && new RuleSet(settings.fallbackRules, settings);
  }

  async amend(amendments: readonly Amendment[], wakes: boolean = true): Promise<void> {
    this.resets.note(amendments);
    // A change holds in this process even if the store cannot be told.
    for (const amendment of amendments) {
      const { action, charge, amount } = amendment;
      if (action === 'block') this.noteBlock(charge, amount);
      if (action === 'reset') this.noteBlock(charge, 0);
      this.knownUsage.amend(amendment);
    }
    try {
      const blockedMs = await this.store.amend(amendments, this.settings.storeTimeout);
      amendments.forEach(({ charge }, i) => this.noteBlock(charge, blockedMs[i]!));
    } finally {
      if (wakes) this.wakeups.wakeFor(amendments);
    }
  }

  outcomeOf(pending: PendingDecision, answers: readonly (ChargeResult | undefined)[]): MaybePromise<Outcome> {
    const { rules, charges, mode } = pending;
    if (answers.includes(undefined)) return this.degrade(pending, answers);
    return this.accept(rules, charges, answers as ChargeResult[], mode);
  }

  /** Makes a decision of the store's results, and remembers what they tell for a later outage. */
  private accept(
    rules: RuleSet,
    charges: readonly Charge[],
    chargeResults: readonly ChargeResult[],
    mode: Mode,
  ): Outcome {
    const outcome = new Outcome(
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
    const { rules, charges, mode } = pending;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const chargeResults = answers.filter((chargeResult) => chargeResult !== undefined);
    const known = this.accept(rules, judged, chargeResults, mode);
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
    { context, rules, costs, mode }: PendingDecision,
    known: Outcome,
    chargeResults: readonly ChargeResult[],
    unjudged: readonly Charge[],
  ): MaybePromise<Outcome> {
    // A healthy store's "no" is final.
    if (!known.allowed) return known;

    const { onStoreError } = this.settings;
    if (onStoreError === 'allow' || unjudged.every(({ rule }) => rule.shadow)) {
      return Object.assign(known, { degraded: true });
    }
    if (onStoreError === 'refuse') return Outcome.refusal(rules, 'degraded', UNAVAILABLE_RETRY_MS);

    const blockedMs = (charge: Charge): number => this.knownBlocks.leftMs(charge, this.memory.now());
    const blocked = unjudged.filter((charge) => !charge.rule.shadow && blockedMs(charge) > 0);
    const standIns = blocked.length > 0 ? blocked : (this.rules?.chargesFor(context, costs) ?? unjudged);
    return after(standIns, (local) => {
      const localResults =
        local === blocked
          ? blocked.map((charge) => blockedResult(Math.max(1, blockedMs(charge))))
          : this.decideInMemory(local, mode);
      const amendCharges = mode === 'peek' ? undefined : this.amendBoth(local);
      const outcome = new Outcome(
        rules,
        [...known.charges, ...local],
        [...chargeResults, ...localResults],
        amendCharges,
      );
      return Object.assign(outcome, { degraded: true });
    });
  }

  private decideInMemory(charges: readonly Charge[], mode: Mode): ChargeResult[] {
    for (const charge of charges) this.knownUsage.load(charge, this.rules !== undefined);
    return this.memory.decide(charges, mode);
  }

  private amendBoth(local: readonly Amendment['charge'][]): AmendFn {
    return async (amendments) => {
      const own = amendments.filter(({ charge }) => local.includes(charge));
      this.memory.amend(own);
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
