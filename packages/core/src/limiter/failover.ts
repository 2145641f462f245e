import type { Visit } from '../keys/visit';
import { after, type MaybePromise } from '../maybe-promise';
import { Blocks } from '../memory/blocks';
import { MemoryStore } from '../memory/store';
import type { RuleCharge } from '../rules/compiled-rule';
import { type Costs, RuleSet } from '../rules/rule-set';
import type { Amendment, Charge, Mode, Notify, StoreContract, Verdict } from '../store';
import { Outcome } from './decision';
import type { Settings } from './options';
import type { Books } from './settlement';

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
  private readonly knownBlocks = new Blocks(MOST_KNOWN_BLOCKS, () => undefined);

  constructor(
    private readonly store: StoreContract,
    private readonly settings: Settings,
    notify: Notify,
    private readonly onCredit: () => void,
  ) {
    this.memory = new MemoryStore(undefined, store.clock);
    this.close = this.memory.open(notify);
    this.rules = settings.fallbackRules && new RuleSet(settings.fallbackRules, settings);
  }

  readonly books: Books = (amendments) => this.amend(amendments).catch(() => undefined);

  async amend(amendments: readonly Amendment[]): Promise<void> {
    // An operator's order holds in this process even if the store cannot be told.
    for (const { action, charge, amount } of amendments) {
      if (action === 'block') this.noteBlock(charge, amount);
      if (action !== 'reset') continue;
      this.noteBlock(charge, 0);
      this.memory.amend([{ action, charge, amount }]);
    }
    const blockedMs = await this.store.amend(amendments, this.settings.storeTimeout);
    amendments.forEach(({ charge }, i) => this.noteBlock(charge, blockedMs[i]!));
    this.onCredit();
  }

  outcomeOf(question: Question, answers: readonly (Verdict | undefined)[]): MaybePromise<Outcome> {
    const { rules, charges, mode } = question;
    let complete = true;
    for (let i = 0; i < charges.length; i++) {
      const verdict = answers[i];
      if (verdict === undefined) complete = false;
      else if (mode !== 'peek') this.noteBlock(charges[i]!, verdict.blockedMs);
    }
    if (!complete) return this.degrade(question, answers);
    return new Outcome(rules, charges, answers as Verdict[], mode === 'peek' ? undefined : this.books);
  }

  private degrade(question: Question, answers: readonly (Verdict | undefined)[]): MaybePromise<Outcome> {
    const { visit, rules, costs, charges, mode } = question;
    const judged = charges.filter((_, i) => answers[i] !== undefined);
    const unjudged = charges.filter((_, i) => answers[i] === undefined);
    const verdicts = answers.filter((verdict) => verdict !== undefined);
    const known = new Outcome(rules, judged, verdicts, mode === 'peek' ? undefined : this.books);
    // A healthy store's "no" is final.
    if (!known.allowed) return known;

    const { onStoreError } = this.settings;
    if (onStoreError === 'allow' || unjudged.every(({ counter }) => counter.shadow)) {
      return Object.assign(known, { degraded: true });
    }
    if (onStoreError === 'refuse') {
      void known.refund();
      return Outcome.refusal(rules, 'degraded', UNAVAILABLE_RETRY_MS);
    }

    const blockedMs = (charge: Charge): number => this.knownBlocks.leftMs(charge, this.memory.now());
    const blocked = unjudged.filter((charge) => !charge.counter.shadow && blockedMs(charge) > 0);
    const standIns = blocked.length > 0 ? blocked : (this.rules?.chargesFor(visit, costs) ?? unjudged);
    return after(standIns, (local) => {
      const localVerdicts =
        local === blocked
          ? blocked.map((charge) => blockedVerdict(Math.max(1, blockedMs(charge))))
          : this.memory.decide(local, mode);
      const books = mode === 'peek' ? undefined : this.splitBooks(local);
      const outcome = new Outcome(rules, [...judged, ...local], [...verdicts, ...localVerdicts], books);
      if (!outcome.allowed) void known.refund();
      return Object.assign(outcome, { degraded: true });
    });
  }

  private splitBooks(local: readonly Amendment['charge'][]): Books {
    return async (amendments) => {
      this.memory.amend(amendments.filter(({ charge }) => local.includes(charge)));
      this.onCredit();
      const remote = amendments.filter(({ charge }) => !local.includes(charge));
      if (remote.length > 0) await this.books(remote);
    };
  }

  private noteBlock(charge: Amendment['charge'], blockedMs: number): void {
    if (blockedMs > 0) this.knownBlocks.start(charge, blockedMs, this.memory.now());
    else if (this.knownBlocks.size > 0) this.knownBlocks.lift(charge);
  }
}
