import { adopt, after, mapAll, type MaybePromise } from '../maybe-promise';
import { held, platform } from '../platform/platform';
import type { RuleSettings } from '../rules/compiled-rule';
import type { Amendment, AmendResult, Charge, StoreContract } from '../store';
import type { Stats } from '../types';
import { ActiveRules } from './active-rules';
import { Events } from './events';
import { Outcome } from './outcome';
import { RecentResets } from './recent-resets';
import { type DecisionRequest, DENIED, UNCHECKED } from './request';
import type { Policy, RequestHooks, Settings } from './settings';
import type { Stage, StoreStage } from './stage';
import { readAttrs, Subjects } from './subjects';

/** Turns a request into charges, and sends them through the stages. It knows no feature. */
export class Kernel {
  readonly events = new Events();
  readonly activeRules: ActiveRules;
  readonly subjects: Subjects;
  readonly resets = new RecentResets({
    amend: (amendments): Promise<AmendResult[]> => this.track(held(this.first.amend(amendments))),
    track: (work): void => void this.track(work),
    epochMs: (): number => Math.floor(this.store.clock?.() ?? platform.epochMs()),
  });
  /** The store stays open until each of these is over. None may reject. */
  readonly closeHooks: (() => MaybePromise<void>)[] = [];
  /** Settlements that are under way, or wait for an earlier one of their request. */
  private readonly settling = new Set<Promise<unknown>>();
  private stages: readonly Stage[] = [];
  private last!: StoreStage;
  private first!: Stage;
  private closeStore: (() => MaybePromise<void>) | undefined;

  constructor(
    policy: Policy,
    readonly store: StoreContract,
    readonly settings: Settings & RuleSettings,
  ) {
    this.activeRules = new ActiveRules(policy, store, settings, this.events, () => this.linkStages());
    this.subjects = new Subjects(store, settings, this.activeRules);
  }

  /** Call it once, before the first request. */
  open(stages: readonly Stage[], last: StoreStage): void {
    [this.stages, this.last] = [stages, last];
    this.linkStages();
    this.closeStore = this.store.open(this.events.emit);
  }

  /** Puts together the list of the stages that are used. */
  linkStages(): void {
    if (this.last === undefined) return;
    const rules = this.activeRules.sets.flatMap((set) => set.rules.map(({ stored }) => stored));
    this.first = this.stages.reduceRight<Stage>((next, stage) => {
      stage.next = next;
      return stage.isUsedBy(rules) ? stage : next;
    }, this.last);
  }

  /** Applies `deny`, `exempt`, `attrs` and `skip`, and gives the charges of the rules that match. */
  plan(request: DecisionRequest, hooks: RequestHooks = this.settings): MaybePromise<readonly Charge[]> {
    const { context, rules, costs } = request;
    const list = this.activeRules.listOf(context, rules);
    if (list !== undefined) return list === 'deny' ? DENIED : UNCHECKED;
    return (hooks.attrs === undefined && hooks.skip === undefined) || context.bare
      ? rules.chargesFor(context, costs)
      : planWithHooks(request, hooks);
  }

  planAndDecide(request: DecisionRequest): MaybePromise<Outcome> {
    const charges = this.plan(request);
    if (charges instanceof Promise) return this.decideLater(request, charges);
    request.charges = charges;
    return this.decide(request);
  }

  /** The one way to a decision, behind `consume`, `peek`, `wait` and every adapter. */
  decide(request: DecisionRequest): MaybePromise<Outcome> {
    const outcome = request.charges.length > 0 ? this.first.decide(request) : withoutCharges(request);
    // A peek is no decision, and `wait` announces the one attempt that ends the wait.
    if (this.events.listeners.decision.length === 0 || request.mode !== 'consume') return outcome;
    return after(outcome, this.announce);
  }

  /** A mount announces the two parts of a split request as one. */
  readonly announce = (outcome: Outcome): Outcome => {
    if (!outcome.context.isSplit) this.events.emit('decision', outcome);
    return outcome;
  };

  /** Rejects if the store cannot be reached. */
  async amend(amendments: readonly Amendment[]): Promise<void> {
    this.resets.note(amendments);
    await held(this.first.amend(amendments));
  }

  resetAll(): Promise<void> {
    this.resets.noteAll();
    return this.first.forget(this.activeRules.all.map(({ stored }) => stored));
  }

  stats(): Stats {
    return this.last.stats();
  }

  async close(): Promise<void> {
    const { closeStore } = this;
    if (closeStore === undefined) return;
    this.closeStore = undefined;
    this.activeRules.close();
    while (this.settling.size > 0) await Promise.all(this.settling);
    // In order, because a stage that closes may still send amendments through those after it.
    const closeStages = (): MaybePromise<unknown> =>
      [...this.stages, this.last].reduce<MaybePromise<unknown>>(
        (before, stage) => after(before, () => stage.close()),
        undefined,
      );
    await after(
      mapAll([closeStages, ...this.closeHooks], (close) => close()),
      closeStore,
    );
  }

  private track<T>(work: Promise<T>): Promise<T> {
    this.settling.add(work);
    void work.then(() => this.settling.delete(work));
    return work;
  }

  // Closures stay out of the common path, because V8 allocates their variables even on a call that makes none.
  private decideLater(request: DecisionRequest, charges: Promise<readonly Charge[]>): Promise<Outcome> {
    return charges.then((known) => this.decide(request.with(known)));
  }
}

function planWithHooks(
  { context, rules, costs }: DecisionRequest,
  hooks: RequestHooks,
): MaybePromise<readonly Charge[]> {
  return after(readAttrs(context, hooks), () =>
    after(adopt(hooks.skip?.(context.request, context.attrs)), (skipped) =>
      skipped ? UNCHECKED : rules.chargesFor(context, costs),
    ),
  );
}

function withoutCharges({ context, rules, charges }: DecisionRequest): Outcome {
  return charges === DENIED
    ? Outcome.refusal(context, rules, 'denied', Infinity)
    : new Outcome(context, rules, charges, []);
}
