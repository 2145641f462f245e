import { RateLimiterError } from '../errors';
import { embeddedIPv4 } from '../keys/address';
import { type Visit, visitOf } from '../keys/visit';
import { adopt, after, type MaybePromise } from '../maybe-promise';
import { MemoryStore } from '../memory/store';
import type { RuleCharge } from '../rules/compiled-rule';
import type { Costs, RuleSet } from '../rules/rule-set';
import type { ParsedRule } from '../rules/schema';
import { show } from '../rules/validate';
import type { Amendment, Mode, StoreContract, Verdict } from '../store';
import type { Attrs, Stats, Subject } from '../types';
import { Outcome } from './decision';
import { Events } from './events';
import { Failover, Question } from './failover';
import { Holds } from './holds';
import type { Policy, RulesFeed, Screen, Settings } from './options';
import { RecentResets } from './recent-resets';
import { RuleWarnings } from './rule-warnings';
import { Rulebook } from './rulebook';
import { Wakeups } from './wakeups';

/** The charges that a request incurs, or its decision if the store need not be asked. */
export type Plan = readonly RuleCharge[] | Outcome;

/** The one decision path, behind `consume`, `peek`, `wait` and every adapter. */
export class Engine {
  readonly events = new Events();
  readonly holds = new Holds();
  readonly wakeups = new Wakeups();
  /** For each framework that this limiter is mounted in: reads its request, and nothing else. */
  readonly subjectReaders = new Map<object, (visit: Visit) => Visit | undefined>();
  readonly store: StoreContract;
  readonly rulebook: Rulebook;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments));
  private readonly failover: Failover | undefined;
  private readonly closers: (() => MaybePromise<void>)[];

  constructor(
    rules: readonly ParsedRule[] | RulesFeed,
    readonly settings: Settings,
  ) {
    const { emit } = this.events;
    this.store = settings.store ?? new MemoryStore();
    this.rulebook = new Rulebook(
      'watch' in rules ? rules.current() : { rules },
      this.store,
      settings,
      this.events,
    );
    const fallbackWarnings = new RuleWarnings(this.events, 'fallback rule');
    fallbackWarnings.review(settings.fallbackRules ?? []);
    this.closers = [(): void => this.rulebook.close(), this.store.open(emit)];
    if (this.store.kind !== 'memory') {
      // Failover compiles the fallback rules with these settings.
      const monitored = { ...settings, monitorKey: fallbackWarnings.monitorKey };
      this.failover = new Failover(this.store, monitored, emit, this.wakeups);
      this.closers.push(this.failover.close);
    }
    if ('watch' in rules) {
      const reload = (policy: Policy): void => {
        this.rulebook.apply(policy);
        this.wakeups.wakeAll();
      };
      this.closers.push(rules.watch(reload, emit));
    }
  }

  visitOf(subject: Subject): Visit {
    const visit = visitOf(subject);
    if (visit.bare) return visit;
    for (const read of this.subjectReaders.values()) {
      const own = read(visit);
      if (own !== undefined) return own;
    }
    return visit;
  }

  decide(
    visit: Visit,
    rules: RuleSet,
    screen: Screen,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    const plan = this.plan(visit, rules, screen, costs);
    if (plan instanceof Promise) return plan.then((known) => this.ask(known, visit, rules, costs, mode));
    return this.ask(plan, visit, rules, costs, mode);
  }

  plan(visit: Visit, rules: RuleSet, screen: Screen, costs: Costs | undefined): MaybePromise<Plan> {
    const { deny, exempt } = this.rulebook;
    if (deny !== undefined && (deny.has(visit.address) || deny.has(embeddedIPv4(visit.address))))
      return Outcome.refusal(rules, 'denied', Infinity);
    if (exempt?.has(visit.address)) return [];
    const { attrs, skip } = screen;
    if ((attrs === undefined && skip === undefined) || visit.bare) return rules.chargesFor(visit, costs);
    return after(this.describe(visit, screen), () =>
      after(adopt(skip?.(visit.request, visit.attrs)), (skipped) =>
        skipped ? [] : rules.chargesFor(visit, costs),
      ),
    );
  }

  /** Calls `attrs`, unless the subject brought its own. */
  describe(visit: Visit, { attrs }: Screen): MaybePromise<void> {
    if (attrs === undefined || visit.bare || visit.described) return;
    return after(adopt(attrs(visit.request)), (result) => {
      if (result === undefined || result === null) return;
      if (typeof result !== 'object') {
        const message = `The result of "attrs" must be an object such as { user, plan }; got ${show(result)}.`;
        throw new RateLimiterError('INVALID_RESULT', message, { option: 'attrs' });
      }
      visit.attrs = result as Attrs;
    });
  }

  ask(plan: Plan, visit: Visit, rules: RuleSet, costs: Costs | undefined, mode: Mode): MaybePromise<Outcome> {
    if (plan instanceof Outcome) return this.announce(plan, mode);
    if (plan.length === 0) return this.announce(new Outcome(rules, plan, []), mode);
    const answers = this.store.decide(plan, mode, this.settings.storeTimeout);
    const { failover } = this;
    if (failover === undefined) {
      const books = mode === 'peek' ? undefined : this.resets.books;
      return this.announce(new Outcome(rules, plan, answers as Verdict[], books), mode);
    }
    return this.conclude(failover, new Question(visit, rules, costs, plan, mode), answers);
  }

  /** Rejects if the store cannot be reached. */
  async amend(amendments: readonly Amendment[]): Promise<void> {
    if (this.failover !== undefined) return this.failover.amend(amendments);
    this.resets.note(amendments);
    await this.store.amend(amendments, this.settings.storeTimeout);
    this.wakeups.wakeFor(amendments);
  }

  /** The time of day at a decision just made. Reading the clock again would add a tenth to its cost. */
  epochMs(): number {
    const { store } = this;
    return this.failover === undefined && store.clock === undefined
      ? (store as MemoryStore).decidedAtMs
      : Date.now();
  }

  stats(): Stats {
    const stats = this.store.stats();
    if (this.failover === undefined) return stats;
    const { keys, evictions } = this.failover.memory.stats();
    return { ...stats, keys: stats.keys + keys, evictions: stats.evictions + evictions };
  }

  async close(): Promise<void> {
    await Promise.all(this.closers.splice(0).map(async (close) => close()));
  }

  private conclude(
    failover: Failover,
    question: Question,
    answers: MaybePromise<(Verdict | undefined)[]>,
  ): MaybePromise<Outcome> {
    return after(answers, (verdicts) => {
      const outcome = failover.outcomeOf(question, verdicts);
      return outcome instanceof Promise
        ? outcome.then((known) => this.announce(known, question.mode))
        : this.announce(outcome, question.mode);
    });
  }

  /** A peek is no decision, and `wait` announces the one attempt that ends the wait. */
  private announce(outcome: Outcome, mode: Mode): Outcome {
    if (this.events.listeners.decision.length > 0 && mode === 'consume')
      this.events.emit('decision', outcome);
    return outcome;
  }
}
