import type { Visit } from '../keys/visit';
import { after, type MaybePromise } from '../maybe-promise';
import { Blocks } from '../memory/blocks';
import { MemoryStore } from '../memory/store';
import type { RuleCharge } from '../rules/compiled-rule';
import { type Costs, RuleSet } from '../rules/rule-set';
import type { Amendment, Charge, Mode, Notify, StoreContract, Verdict } from '../store';
import { Outcome } from './decision';
import { KnownUsage } from './known-usage';
import type { Settings } from './options';
import { RecentResets } from './recent-resets';
import { type Books, Settlement, takesSlot } from './settlement';
import type { Wakeups } from './wakeups';

/** One request's question to the store. A class for the same reason as `RuleCharge`. */
export class Question {
  constructor(
    readonly visit: Visit,
    readonly rules: RuleSet,
    readonly costs: Costs | undefined,
    readonly charges: readonly RuleCharge[],
    readonly mode: Mode,
  ) {}
}

const UNAVAILABLE_RETRY_MS = 1000;
const MOST_KNOWN_BLOCKS = 100_000;

function blockedVerdict(blockedMs: number): Verdict {
  const waits = { retryAfterMs: blockedMs, resetAfterMs: blockedMs, blockedMs };
  return { allowed: false, soft: false, remaining: 0, delayMs: 0, chargedAt: 0, ...waits };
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

  outcomeOf(question: Question, answers: readonly (Verdict | undefined)[]): MaybePromise<Outcome> {
    const { rules, charges, mode } = question;
    if (answers.includes(undefined)) return this.degrade(question, answers);
    return this.accept(rules, charges, answers as Verdict[], mode);
  }

  /** Makes a decision of the store's verdicts, and remembers what they tell for a later outage. */
  private accept(
    rules: RuleSet,
    charges: readonly RuleCharge[],
    verdicts: readonly Verdict[],
    mode: Mode,
  ): Outcome {
    const outcome = new Outcome(rules, charges, verdicts, mode === 'peek' ? undefined : this.resets.books);
    for (let i = 0; i < charges.length; i++) {
      if (mode !== 'peek') this.noteBlock(charges[i]!, verdicts[i]!.blockedMs);
      this.knownUsage.note(charges[i]!, verdicts[i]!, outcome.allowed, mode);
    }
    return outcome;
  }

  private degrade(question: Question, answers: readonly (Verdict | undefined)[]): MaybePromise<Outcome> {
    const { rules, charges, mode } = question;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const verdicts = answers.filter((verdict) => verdict !== undefined);
    const known = this.accept(rules, judged, verdicts, mode);
    const slots = mode === 'peek' ? [] : unjudged.filter(takesSlot);
    const receipt = { chargedAt: this.memory.now(), soft: false };
    const releases = slots.map((charge): Amendment => ({
      action: 'giveBack',
      charge,
      amount: charge.cost,
      verdict: receipt,
    }));

    // Undoing wakes nobody, or a refused waiter would wake itself and ask again without a pause.
    const undo = (): void => {
      const books: Books = (amendments) => this.amend(amendments, false).catch(() => undefined);
      if (known.allowed && mode !== 'peek') void new Settlement(judged, verdicts, books).refund();
      if (releases.length > 0) void books(releases);
    };
    const finish = (outcome: Outcome): Outcome => {
      if (!outcome.allowed) undo();
      else if (slots.length > 0)
        outcome.alsoRelease({ charges: slots, release: () => void this.resets.books(releases) });
      return outcome;
    };
    // The callbacks of `fallbackRules` may throw.
    const fail = (error: unknown): never => {
      undo();
      throw error;
    };
    try {
      const outcome = this.decideWithoutStore(question, known, verdicts, unjudged);
      return outcome instanceof Promise ? outcome.then(finish, fail) : finish(outcome);
    } catch (error) {
      return fail(error);
    }
  }

  /** `known` and `verdicts` are the part of the question that the store did answer. */
  private decideWithoutStore(
    { visit, rules, costs, mode }: Question,
    known: Outcome,
    verdicts: readonly Verdict[],
    unjudged: readonly RuleCharge[],
  ): MaybePromise<Outcome> {
    // A healthy store's "no" is final.
    if (!known.allowed) return known;

    const { onStoreError } = this.settings;
    if (onStoreError === 'allow' || unjudged.every(({ counter }) => counter.shadow)) {
      return Object.assign(known, { degraded: true });
    }
    if (onStoreError === 'refuse') return Outcome.refusal(rules, 'degraded', UNAVAILABLE_RETRY_MS);

    const blockedMs = (charge: Charge): number => this.knownBlocks.leftMs(charge, this.memory.now());
    const blocked = unjudged.filter((charge) => !charge.counter.shadow && blockedMs(charge) > 0);
    const standIns = blocked.length > 0 ? blocked : (this.rules?.chargesFor(visit, costs) ?? unjudged);
    return after(standIns, (local) => {
      const localVerdicts =
        local === blocked
          ? blocked.map((charge) => blockedVerdict(Math.max(1, blockedMs(charge))))
          : this.decideInMemory(local, mode);
      const books = mode === 'peek' ? undefined : this.splitBooks(local);
      const outcome = new Outcome(
        rules,
        [...known.charges, ...local],
        [...verdicts, ...localVerdicts],
        books,
      );
      return Object.assign(outcome, { degraded: true });
    });
  }

  private decideInMemory(charges: readonly RuleCharge[], mode: Mode): Verdict[] {
    for (const charge of charges) this.knownUsage.load(charge, this.rules !== undefined);
    return this.memory.decide(charges, mode);
  }

  private splitBooks(local: readonly Amendment['charge'][]): Books {
    return async (amendments) => {
      const own = amendments.filter(({ charge }) => local.includes(charge));
      this.memory.amend(own);
      this.wakeups.wakeFor(own);
      const remote = amendments.filter(({ charge }) => !local.includes(charge));
      if (remote.length > 0) await this.resets.books(remote);
    };
  }

  private noteBlock(charge: Amendment['charge'], blockedMs: number): void {
    if (blockedMs > 0) this.knownBlocks.start(charge, blockedMs, this.memory.now());
    else if (this.knownBlocks.size > 0) this.knownBlocks.lift(charge);
  }
}
