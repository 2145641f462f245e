import { RateLimiterError } from '../errors';
import { embeddedIPv4 } from '../keys/address';
import { type RequestContext, type SubjectReader, contextOf } from '../keys/request-context';
import { adopt, after, type MaybePromise } from '../maybe-promise';
import { MemoryStore } from '../memory/store';
import type { Costs, RuleSet } from '../rules/rule-set';
import type { ParsedRule } from '../rules/schema';
import { show } from '../rules/validate';
import type { Amendment, Mode, StoreContract, ChargeResult, Charge } from '../store';
import type { Attrs, Stats, Subject } from '../types';
import { Outcome } from './decision';
import { Events } from './events';
import { Failover, PendingDecision } from './failover';
import { Holds } from './holds';
import type { Policy, RulesFeed, RequestHooks, Settings } from './options';
import { RecentResets } from './recent-resets';
import { RuleWarnings } from './rule-warnings';
import { ActiveRules } from './active-rules';
import { Wakeups } from './wakeups';

/** The charges that a request incurs, or its decision if the store need not be asked. */
export type Plan = readonly Charge[] | Outcome;

/** The one decision path, behind `consume`, `peek`, `wait` and every adapter. */
export class Engine {
  readonly events = new Events();
  readonly holds = new Holds();
  readonly wakeups = new Wakeups();
  /** For each framework that this limiter is mounted in: reads its request, and nothing else. */
  readonly subjectReaders = new Map<object, SubjectReader>();
  readonly store: StoreContract;
  readonly activeRules: ActiveRules;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments));
  private readonly failover: Failover | undefined;
  private readonly closers: (() => MaybePromise<void>)[];

  constructor(
    rules: readonly ParsedRule[] | RulesFeed,
    readonly settings: Settings,
  ) {
    const { emit } = this.events;
    this.store = settings.store ?? new MemoryStore();
    this.activeRules = new ActiveRules(
      'watch' in rules ? rules.current() : { rules },
      this.store,
      settings,
      this.events,
    );
    const fallbackWarnings = new RuleWarnings(this.events, 'fallback rule');
    fallbackWarnings.review(settings.fallbackRules ?? []);
    this.closers = [(): void => this.activeRules.close(), this.store.open(emit)];
    if (this.store.remote) {
      // Failover compiles the fallback rules with these settings.
      const monitored = { ...settings, monitorKey: fallbackWarnings.monitorKey };
      this.failover = new Failover(this.store, monitored, emit, this.wakeups);
      this.closers.push(this.failover.close);
    }
    if ('watch' in rules) {
      const reload = (policy: Policy): void => {
        this.activeRules.apply(policy);
        this.wakeups.wakeAll();
      };
      this.closers.push(rules.watch(reload, emit));
    }
  }

  contextOf(subject: Subject): RequestContext {
    return contextOf(subject, this.subjectReaders);
  }

  decide(
    context: RequestContext,
    rules: RuleSet,
    hooks: RequestHooks,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    const plan = this.plan(context, rules, hooks, costs);
    if (plan instanceof Promise) return plan.then((known) => this.ask(known, context, rules, costs, mode));
    return this.ask(plan, context, rules, costs, mode);
  }

  plan(
    context: RequestContext,
    rules: RuleSet,
    hooks: RequestHooks,
    costs: Costs | undefined,
  ): MaybePromise<Plan> {
    const { deny, exempt } = this.activeRules;
    if (deny !== undefined && (deny.has(context.address) || deny.has(embeddedIPv4(context.address))))
      return Outcome.refusal(rules, 'denied', Infinity);
    if (exempt?.has(context.address)) return [];
    const { attrs, skip } = hooks;
    if ((attrs === undefined && skip === undefined) || context.bare) return rules.chargesFor(context, costs);
    return after(this.describe(context, hooks), () =>
      after(adopt(skip?.(context.request, context.attrs)), (skipped) =>
        skipped ? [] : rules.chargesFor(context, costs),
      ),
    );
  }

  /** Calls `attrs`, unless the subject brought its own. */
  describe(context: RequestContext, { attrs }: RequestHooks): MaybePromise<void> {
    if (attrs === undefined || context.bare || context.described) return;
    return after(adopt(attrs(context.request)), (result) => {
      if (result === undefined || result === null) return;
      if (typeof result !== 'object') {
        const message = `The result of "attrs" must be an object such as { user, plan }; got ${show(result)}.`;
        throw new RateLimiterError('INVALID_RESULT', message, { option: 'attrs' });
      }
      context.attrs = result as Attrs;
    });
  }

  ask(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    if (plan instanceof Outcome) return this.announce(plan, mode);
    if (plan.length === 0) return this.announce(new Outcome(rules, plan, []), mode);
    const answers = this.store.decide(plan, mode, this.settings.storeTimeout);
    const { failover } = this;
    if (failover === undefined) {
      const amendCharges = mode === 'peek' ? undefined : this.resets.amendCharges;
      return this.announce(new Outcome(rules, plan, answers as ChargeResult[], amendCharges), mode);
    }
    return this.conclude(failover, new PendingDecision(context, rules, costs, plan, mode), answers);
  }

  /** Rejects if the store cannot be reached. */
  async amend(amendments: readonly Amendment[]): Promise<void> {
    if (this.failover !== undefined) return this.failover.amend(amendments);
    this.resets.note(amendments);
    await this.store.amend(amendments, this.settings.storeTimeout);
    this.wakeups.wakeFor(amendments);
  }

  /** The time of day at a decision just made. Reading the clock again would add a tenth to its cost. */
  epochMs({ chargeResults }: Outcome): number {
    const { remote, clock } = this.store;
    // Another machine's clock, or an injected one, need not agree with the response's Date header.
    return remote || clock !== undefined ? Date.now() : chargeResults[0]!.decidedAt;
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
    pending: PendingDecision,
    answers: MaybePromise<(ChargeResult | undefined)[]>,
  ): MaybePromise<Outcome> {
    return after(answers, (chargeResults) => {
      const outcome = failover.outcomeOf(pending, chargeResults);
      return outcome instanceof Promise
        ? outcome.then((known) => this.announce(known, pending.mode))
        : this.announce(outcome, pending.mode);
    });
  }

  /** A peek is no decision, and `wait` announces the one attempt that ends the wait. */
  private announce(outcome: Outcome, mode: Mode): Outcome {
    if (this.events.listeners.decision.length > 0 && mode === 'consume')
      this.events.emit('decision', outcome);
    return outcome;
  }
}
