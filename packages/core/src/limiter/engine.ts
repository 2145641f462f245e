import { RateLimiterError } from '../errors';
import {
  type AddressInHeaders,
  type RequestContext,
  type SubjectReader,
  contextOf,
} from '../keys/request-context';
import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import { MemoryStore } from '../memory/store';
import type { OverloadController } from '../overload/controller';
import { Overrides } from '../overrides/overrides';
import { overrideUserOf } from '../overrides/user';
import type { Costs, RuleSet } from '../rules/rule-set';
import type { ParsedRule } from '../rules/schema';
import { show } from '../rules/validate';
import { shared } from '../shared';
import type { Amendment, Answers, Mode, StoreContract, ChargeResult, Charge } from '../store';
import type { Attrs, Stats, Subject } from '../types';
import { Outcome } from './decision';
import { Events } from './events';
import { Failover, PendingDecision } from './failover';
import { Holds } from './holds';
import type { Policy, RulesFeed, RequestHooks, Settings } from './options';
import { RecentResets } from './recent-resets';
import { RuleWarnings } from './rule-warnings';
import { ActiveRules } from './active-rules';
import { SlotQueues } from './slot-queues';
import { Subjects } from './subjects';
import { Thresholds } from './thresholds';
import { LockoutIndex } from './unlock';
import { Wakeups } from './wakeups';

/** The charges that a request incurs, or its decision if the store need not be asked. */
export type Plan = readonly Charge[] | Outcome;

/** Not `instanceof`, because the limiter may come from another copy of the package than its adapter. */
export function isDecided(plan: Plan): plan is Outcome {
  return !Array.isArray(plan);
}

/** The plan of a request that is exempt or skipped. Another may have no charges too, but `overload` covers that one. */
export const UNCHECKED: readonly Charge[] = shared('unchecked', () => []);

const NOT_LOADED =
  'A request was decided before the overrides could be loaded, so it may have had the wrong limit. Such decisions are ' +
  'marked as degraded. If the store is well and this happens at each start, remove or raise "storeTimeout".';

/** The one decision path, behind `consume`, `peek`, `wait` and every adapter. */
export class Engine {
  readonly events = new Events();
  readonly holds = new Holds();
  readonly wakeups = new Wakeups();
  readonly slotQueues = new SlotQueues(this);
  /** For each framework that this limiter is mounted in: reads its request, and nothing else. */
  readonly subjectReaders = new Map<object, SubjectReader>();
  /** Reads the address of a subject that has only headers, once a mount has said which proxies to believe. */
  addressInHeaders: AddressInHeaders | undefined;
  /** The store stays open until each of these is over. None may reject. */
  readonly closeHooks: (() => Promise<void>)[] = [];
  /** One for each middleware with the `overload` option. */
  readonly overloadControllers: OverloadController[] = [];
  readonly store: StoreContract;
  readonly overrides: Overrides | undefined;
  readonly subjects = new Subjects(this);
  readonly activeRules: ActiveRules;
  private readonly resets = new RecentResets((amendments) => this.amend(amendments));
  private readonly lockoutIndex: LockoutIndex | undefined;
  private readonly thresholds: Thresholds;
  private readonly failover: Failover | undefined;
  private readonly closers: (() => MaybePromise<void>)[];

  constructor(
    rules: readonly ParsedRule[] | RulesFeed,
    readonly settings: Settings,
  ) {
    const { emit } = this.events;
    this.store = settings.store ?? new MemoryStore();
    this.thresholds = new Thresholds(this.store, settings.storeTimeout, this.events);
    this.overrides = settings.overrides ? Overrides.of(this.store) : undefined;
    this.lockoutIndex = settings.hashKeys === true ? new LockoutIndex() : undefined;
    const ruleSettings = { ...settings, noteCombinedKey: this.lockoutIndex?.noteCombinedKey };
    this.activeRules = new ActiveRules(
      'watch' in rules ? rules.current() : { rules },
      this.store,
      ruleSettings,
      this.events,
      this.overrides,
    );
    const fallbackWarnings = new RuleWarnings(this.events, 'fallback rule');
    const closeStore = this.store.open(emit);
    this.closers = [
      (): void => this.activeRules.close(),
      (): void => this.slotQueues.close(),
      (): void => this.overloadControllers.forEach((controller) => controller.close()),
      (): MaybePromise<void> =>
        after(
          mapAll([(): MaybePromise<void> => this.failover?.close(), ...this.closeHooks], (close) => close()),
          closeStore,
        ),
    ];
    if (this.store.remote) {
      // Failover compiles the fallback rules with these settings.
      const { monitorKey, warnOnce } = fallbackWarnings;
      this.failover = new Failover(
        this.store,
        { ...settings, monitorKey, warnOnce },
        emit,
        this.wakeups,
        this.thresholds,
        this.indexLockouts,
      );
    }
    if (this.overrides !== undefined) this.closers.push(this.overrides.open(overrideUserOf(this)));
    if ('watch' in rules) {
      const reload = (policy: Policy): void => {
        this.activeRules.apply(policy);
        this.wakeups.wakeAll();
      };
      this.closers.push(rules.watch(reload, emit));
    }
  }

  contextOf(subject: Subject): RequestContext {
    return contextOf(subject, this.subjectReaders, this.addressInHeaders);
  }

  decide(
    context: RequestContext,
    rules: RuleSet,
    hooks: RequestHooks,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    const plan = this.plan(context, rules, hooks, costs);
    if (plan instanceof Promise)
      return plan.then((known) => this.askOrQueue(known, context, rules, costs, mode));
    return this.askOrQueue(plan, context, rules, costs, mode);
  }

  plan(
    context: RequestContext,
    rules: RuleSet,
    hooks: RequestHooks,
    costs: Costs | undefined,
  ): MaybePromise<Plan> {
    const list = this.activeRules.listOf(context);
    if (list !== undefined)
      return list === 'deny' ? Outcome.refusal(context, rules, 'denied', Infinity) : UNCHECKED;
    return (hooks.attrs === undefined && hooks.skip === undefined) || context.bare
      ? rules.chargesFor(context, costs)
      : this.planWithHooks(context, rules, hooks, costs);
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

  /** Decides at once, also under a rule whose requests may wait for a slot. */
  ask(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    if (isDecided(plan)) return this.announce(plan, mode);
    if (this.overrides !== undefined) return this.askWithOverrides(plan, context, rules, costs, mode, true);
    if (rules.notifies) return this.askAndNotify(plan, context, rules, costs, mode, true);
    return this.failover === undefined
      ? this.announce(this.askLocalStore(plan, context, rules, mode), mode)
      : this.askStore(plan, context, rules, costs, mode, true);
  }

  /** As `ask`, with no `'decision'` event. */
  askQuietly(
    charges: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    return this.overrides === undefined
      ? this.askAndNotify(charges, context, rules, costs, mode, false)
      : this.askWithOverrides(charges, context, rules, costs, mode, false);
  }

  /** A peek is no decision, and `wait` announces the one attempt that ends the wait. */
  announce(outcome: Outcome, mode: Mode): Outcome {
    if (this.events.listeners.decision.length > 0 && mode === 'consume' && !outcome.context.isSplit)
      this.events.emit('decision', outcome);
    return outcome;
  }

  /** Rejects if the store cannot be reached. */
  async amend(amendments: readonly Amendment[]): Promise<void> {
    if (this.failover !== undefined) return this.failover.amend(amendments);
    this.resets.note(amendments);
    this.indexLockouts(amendments, this.store.amend(amendments, this.settings.storeTimeout) as number[]);
    await this.thresholds.afterAmending(amendments);
    this.wakeups.wakeFor(amendments);
  }

  private readonly indexLockouts = (amendments: readonly Amendment[], blockedMs: readonly number[]): void => {
    const markers = this.lockoutIndex?.markersFor(amendments, blockedMs) ?? [];
    // A lockout that has no marker still ends on time.
    if (markers.length > 0) void Promise.allSettled([this.store.amend(markers, this.settings.storeTimeout)]);
  };

  async resetAll(): Promise<void> {
    const rules = this.activeRules.all.map(({ stored }) => stored);
    this.resets.noteAll();
    this.failover?.forgetAll();
    await this.store.forget([...rules, ...this.thresholds.forget(rules)], this.settings.storeTimeout);
    this.wakeups.wakeAll();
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
    const { keys, evictions } = this.failover.fallback.memory.stats();
    return { ...stats, keys: stats.keys + keys, evictions: stats.evictions + evictions };
  }

  async close(): Promise<void> {
    await Promise.all(this.closers.splice(0).map(async (close) => close()));
  }

  // Closures stay out of `plan` and `ask`, because V8 allocates their variables even on a call that makes none.
  private planWithHooks(
    context: RequestContext,
    rules: RuleSet,
    hooks: RequestHooks,
    costs: Costs | undefined,
  ): MaybePromise<Plan> {
    const { skip } = hooks;
    return after(this.describe(context, hooks), () =>
      after(adopt(skip?.(context.request, context.attrs)), (skipped) =>
        skipped ? UNCHECKED : rules.chargesFor(context, costs),
      ),
    );
  }

  private askOrQueue(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
  ): MaybePromise<Outcome> {
    if (!rules.waitsForSlots || mode !== 'consume' || isDecided(plan))
      return this.ask(plan, context, rules, costs, mode);
    const request = new PendingDecision(context, rules, costs, plan, mode);
    return this.slotQueues.admit(request) as MaybePromise<Outcome>;
  }

  /** Overrides are applied at each attempt, so a change reaches those who wait too. */
  private askWithOverrides(
    configured: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
    announces: boolean,
  ): MaybePromise<Outcome> {
    const overrides = this.overrides!;
    if (!overrides.ready && configured.length > 0)
      return this.askOnceLoaded(new PendingDecision(context, rules, costs, configured, mode), announces);
    const charges = overrides.applyAll(configured);
    return rules.notifies
      ? this.askAndNotify(charges, context, rules, costs, mode, announces)
      : this.askStore(charges, context, rules, costs, mode, announces);
  }

  private async askOnceLoaded(request: PendingDecision, announces: boolean): Promise<Outcome> {
    const { context, rules, costs, mode } = request;
    const waited = await this.overrides!.freshness.wait(this.settings.storeTimeout);
    const charges = this.overrides!.applyAll(request.charges);
    // A silent store has had its `storeTimeout`, and asking it would double the request's wait.
    const outcome = await (waited === 'silent'
      ? this.failover!.outcomeOf(
          new PendingDecision(context, rules, costs, charges, mode),
          charges.map(() => undefined),
        )
      : this.askAndNotify(charges, context, rules, costs, mode, false));
    if (waited !== 'loaded') {
      Object.assign(outcome, { degraded: true });
      this.events.warnOnce('OVERRIDES_NOT_LOADED', NOT_LOADED);
    }
    return announces ? this.announce(outcome, mode) : outcome;
  }

  private askAndNotify(
    charges: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
    announces: boolean,
  ): MaybePromise<Outcome> {
    const ask = (): MaybePromise<Outcome> => this.askStore(charges, context, rules, costs, mode, announces);
    return rules.notifies && mode !== 'peek' ? this.thresholds.aroundDecision(ask) : ask();
  }

  private askStore(
    charges: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    costs: Costs | undefined,
    mode: Mode,
    announces: boolean,
  ): MaybePromise<Outcome> {
    const { failover } = this;
    if (failover === undefined || charges.length === 0) {
      const outcome = this.askLocalStore(charges, context, rules, mode);
      return announces ? this.announce(outcome, mode) : outcome;
    }
    const answers = this.store.decide(charges, mode, this.settings.storeTimeout);
    return this.conclude(
      failover,
      new PendingDecision(context, rules, costs, charges, mode),
      answers,
      announces,
    );
  }

  /** Also decides a request that incurs no charge, for which no store is asked. */
  private askLocalStore(
    charges: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    mode: Mode,
  ): Outcome {
    const answers = charges.length === 0 ? [] : this.store.decide(charges, mode, this.settings.storeTimeout);
    const amendCharges = mode === 'peek' ? undefined : this.resets.amendCharges;
    return new Outcome(context, rules, charges, answers as ChargeResult[], amendCharges);
  }

  private conclude(
    failover: Failover,
    pending: PendingDecision,
    answers: MaybePromise<Answers>,
    announces: boolean,
  ): MaybePromise<Outcome> {
    return after(answers, (chargeResults) => {
      const outcome = failover.outcomeOf(pending, chargeResults);
      if (!announces) return outcome;
      return outcome instanceof Promise
        ? outcome.then((known) => this.announce(known, pending.mode))
        : this.announce(outcome, pending.mode);
    });
  }
}
