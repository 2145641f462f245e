import type * as z from 'zod/mini';
import { toError } from '../errors';
import { type Point, type Reader, RequestContext } from '../keys/request-context';
import type { Outcome } from '../limiter/decision';
import { type Engine, isDecided, type Plan, UNCHECKED } from '../limiter/engine';
import { PendingDecision } from '../limiter/failover';
import { engineOf } from '../limiter/limiter';
import type { RequestHooks } from '../limiter/options';
import { after, attempt, type MaybePromise } from '../maybe-promise';
import { OverloadGuard } from '../overload/guard';
import type { RuleSet } from '../rules/rule-set';
import type { Charge } from '../store';
import type { Limiter } from '../types';
import { AppliedRules } from './applied-rules';
import { ClientAddress } from './client-address';
import { DeferredRules } from './deferred-rules';
import { followResponse, needsFollowing } from './follow-response';
import type { Framework } from './framework';
import { showTightest } from './headers';
import { HeldSlots } from './held-slots';
import { type HttpSettings, readHttpOptions } from './options';
import { OverloadSteps } from './overload-steps';
import { writeRefusal } from './refusal';
import { addressInHeaders } from './subject-address';

/** The decisions that an admitted early part has, and those that a late part joins, by the part's context. */
const earlyOutcomes = new WeakMap<RequestContext, Outcome>();
const lateParts = new WeakMap<RequestContext, Pick<DeferredRules<unknown, unknown>, 'conclude' | 'early'>>();

/** Arranges the calls that `deferred` needs. */
export type OnDeferred<Req, Res> = (deferred: DeferredRules<Req, Res>, request: Req, response: Res) => void;

function rethrow(error: unknown): never {
  throw toError(error);
}

/** One mount of a limiter in a framework. It takes a request through the steps that are alike in all of them. */
export class HttpLimiter<Req, Res> {
  readonly engine: Engine;
  private readonly hooks: RequestHooks;
  private readonly reader: Reader<Req>;
  private readonly overloadSteps: OverloadSteps<Req, Res> = new OverloadSteps(this);

  /** `scope` holds a route's rules, which replace the limiter's. */
  constructor(
    readonly framework: Framework<Req, Res>,
    readonly limiter: Limiter<Req>,
    readonly settings: HttpSettings,
    private readonly scope?: RuleSet,
    readonly overload?: OverloadGuard,
  ) {
    const engine = (this.engine = engineOf(limiter)!);
    const client = new ClientAddress(framework, settings, engine.events);
    this.hooks = {
      attrs: settings.attrs ?? engine.settings.attrs,
      skip: settings.skip ?? engine.settings.skip,
    };
    // Of several mounts, one that knows the proxies reads a request that has passed none.
    if (scope === undefined && (settings.trustProxy !== undefined || !engine.subjectReaders.has(framework)))
      engine.subjectReaders.set(framework, this.readSubject);
    if (scope === undefined) engine.addressInHeaders ??= addressInHeaders(settings);
    this.reader = {
      address: (request): ReturnType<typeof client.of> => client.of(request),
      whyAddressIsLost: (request): string | undefined => framework.whyAddressIsLost?.(request),
      method: framework.method,
      paths: framework.paths,
      header: framework.header,
    };
  }

  get rules(): RuleSet {
    return this.scope ?? this.engine.activeRules.main;
  }

  /** Whether the request goes on to its handler. What it throws or rejects with is always an object. */
  pass(request: Req, response: Res): MaybePromise<boolean> {
    return this.run(new RequestContext(request, this.reader), response);
  }

  /** As `pass`, where authentication may be yet to run. The rules that lack their key so far go to `onDeferred`. */
  passEarly(request: Req, response: Res, onDeferred: OnDeferred<Req, Res>): MaybePromise<boolean> {
    const context = new RequestContext(request, this.reader);
    context.point = 'early';
    const passed = this.run(context, response);
    return passed === true && !context.isSplit ? true : this.deferRest(passed, context, response, onDeferred);
  }

  passDeferred(
    request: Req,
    response: Res,
    point: Point,
    deferred: Pick<DeferredRules<unknown, unknown>, 'conclude' | 'early'>,
  ): MaybePromise<boolean> {
    const context = new RequestContext(request, this.reader);
    context.point = point;
    context.isSplit = true;
    lateParts.set(context, deferred);
    return this.run(context, response);
  }

  private deferRest(
    passed: MaybePromise<boolean>,
    context: RequestContext,
    response: Res,
    onDeferred: OnDeferred<Req, Res>,
  ): MaybePromise<boolean> {
    return after(passed, (goesOn) => {
      if (!goesOn || !context.isSplit) return goesOn;
      const request = context.request as Req;
      // A socket forgets its address when it closes, unless it was asked before.
      this.framework.peer(request);
      onDeferred(new DeferredRules(this, request, response, earlyOutcomes.get(context)), request, response);
      return true;
    });
  }

  /** `attrs`, `skip` and `match` may fail only because nobody has signed in. Just before the handler, that is an error. */
  private planForgivingly(context: RequestContext, rules: RuleSet): MaybePromise<Plan> {
    return attempt(
      () => this.engine.plan(context, rules, this.hooks, undefined),
      () => this.planWithoutHooks(context, rules),
    );
  }

  private planWithoutHooks(context: RequestContext, rules: RuleSet): MaybePromise<Plan> {
    context.isSplit = true;
    if (context.point === 'early' && this.hooks.skip !== undefined) return [];
    return attempt<Plan>(
      () => rules.chargesFor(context, undefined),
      () => [],
    );
  }

  private mayFailTooSoon({ point }: RequestContext, rules: RuleSet): boolean {
    if (point === undefined || point === 'late') return false;
    return rules.deferral !== undefined || this.hooks.attrs !== undefined || this.hooks.skip !== undefined;
  }

  /** The decision to show for one part of a request's rules. */
  private concludePart(outcome: Outcome, context: RequestContext): Outcome {
    if (context.point !== 'early') return lateParts.get(context)!.conclude(outcome);
    if (outcome.allowed) earlyOutcomes.set(context, outcome);
    else this.engine.events.emit('decision', outcome);
    return outcome;
  }

  private run(context: RequestContext, response: Res): MaybePromise<boolean> {
    const { engine, framework, rules } = this;
    const request = context.request as Req;
    const earlier = AppliedRules.on(framework.identity(request), framework.hasOwnLayouts);
    const applied = (context.applied = earlier?.of(engine));
    // A late part may have no rule left, and still has to call the `attrs` that failed in the early one.
    if (applied?.includesAll(rules) === true && !context.isSplit && !this.needsSlot(earlier)) return true;
    try {
      const plan = this.mayFailTooSoon(context, rules)
        ? this.planForgivingly(context, rules)
        : engine.plan(context, rules, this.hooks, undefined);
      let passed =
        plan instanceof Promise
          ? this.decideLater(plan, context, rules, response, earlier)
          : this.decide(plan, context, rules, response, earlier, false);
      if (earlier !== undefined && passed !== true)
        passed = this.overloadSteps.abandonUnless(passed, request);
      if (!(passed instanceof Promise)) return passed;
      // A socket forgets its address when it closes, unless it was asked before.
      framework.peer(request);
      return passed.catch(rethrow);
    } catch (error) {
      rethrow(error);
    }
  }

  /** The same rules and settings in another framework. */
  in<OtherReq, OtherRes>(
    framework: Framework<OtherReq, OtherRes>,
    settings: HttpSettings = this.settings,
  ): HttpLimiter<OtherReq, OtherRes> {
    return new HttpLimiter(
      framework,
      this.limiter as Limiter<unknown> as Limiter<OtherReq>,
      settings,
      this.scope,
      this.overload,
    );
  }

  /** Reads a subject that is this framework's request as the middleware does. */
  readonly readSubject = (context: RequestContext): RequestContext | undefined => {
    const { engine, framework } = this;
    const { request } = context;
    if (!framework.isRequest(request as object)) return undefined;
    const mounted = AppliedRules.on(framework.identity(request as Req))?.of(engine)?.context;
    const own = new RequestContext(request, mounted?.reader ?? this.reader);
    // The limiter cannot call the `attrs` of a mount, so it takes what that gave.
    own.attrs =
      context.described || engine.settings.attrs !== undefined ? context.attrs : (mounted ?? context).attrs;
    return own;
  };

  private decide(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
    hasWaited: boolean,
  ): MaybePromise<boolean> {
    return this.needsSlot(earlier) && plan !== UNCHECKED && !isDecided(plan)
      ? this.overloadSteps.admit(plan, context, rules, response, earlier, hasWaited)
      : this.askRules(plan, context, rules, response, earlier);
  }

  // Closures stay out of the common path, because V8 allocates their variables even on a call that makes none.
  private decideLater(
    plan: Promise<Plan>,
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
  ): Promise<boolean> {
    return plan.then((known) => this.decide(known, context, rules, response, earlier, true));
  }

  private applyLater(
    outcome: Promise<Outcome>,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): Promise<boolean> {
    return outcome.then((known) => this.apply(known, planned, context, response, earlier));
  }

  private needsSlot(earlier: AppliedRules | undefined): boolean {
    return this.overload !== undefined && earlier?.hasSlotOf(this.overload) !== true;
  }

  /** Decides on a request by its rules. */
  askRules(
    plan: Plan,
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    // With nothing left to apply there is no second decision to announce.
    if (context.applied !== undefined && !isDecided(plan) && plan.length === 0) {
      if (context.admission !== undefined) this.overloadSteps.noteSlot(context, earlier!);
      return true;
    }
    const planned = isDecided(plan) ? [] : plan;
    if (rules.waitsForSlots && planned.length > 0)
      return this.queue(planned, context, rules, response, earlier);
    const outcome = this.engine.ask(plan, context, rules, undefined, 'consume');
    return outcome instanceof Promise
      ? this.applyLater(outcome, planned, context, response, earlier)
      : this.apply(outcome, planned, context, response, earlier);
  }

  private queue(
    planned: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    const { engine, framework } = this;
    const slots = HeldSlots.of(context, earlier, framework.identity(context.request as Req));
    const onLeave = (leave: () => void): void => {
      // Only a request that has to wait comes here.
      slots?.pause();
      framework.onEnd(context.request as Req, response, () => Promise.resolve(leave()), false);
    };
    const passed = after(
      engine.slotQueues.admit(new PendingDecision(context, rules, undefined, planned, 'consume'), onLeave),
      (outcome) => outcome !== undefined && this.apply(outcome, planned, context, response, earlier),
    );
    return slots === undefined
      ? passed
      : this.overloadSteps.resume(slots, passed, planned, context, response, earlier);
  }

  /** Writes a decision to the response, and answers whether the request goes on. */
  apply(
    outcome: Outcome,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    const { engine, framework } = this;
    const request = context.request as Req;
    const started = framework.headersSent(response);
    const style = started ? false : this.settings.headers;
    const sameLimiter = earlier?.of(engine);
    if (sameLimiter !== undefined) outcome.alsoSettle(sameLimiter.outcome);
    const whole = context.isSplit ? this.concludePart(outcome, context) : outcome;
    // The headers of a whole decision replace those of its early part.
    const isOwn = whole !== outcome && earlier?.shown === lateParts.get(context)!.early!.tightest;
    const shown = showTightest(framework, response, engine, whole, style, isOwn ? undefined : earlier?.shown);

    if (planned.length > 0 || context.admission !== undefined)
      new AppliedRules(engine, context, planned, outcome, shown, earlier).keepOn(
        framework.identity(request),
        framework.hasOwnLayouts,
      );
    // The decision of a mount that applied no rule must not hide an earlier one.
    if (earlier === undefined || outcome.results.length > 0 || !outcome.allowed)
      framework.attach(request, whole);

    if (!outcome.allowed) {
      context.admission?.cancel();
      return after(writeRefusal(framework, this.settings, whole, request, response), () => false);
    }
    if (needsFollowing(engine, outcome)) return this.follow(outcome, planned, context, response, earlier);
    return !started || !framework.hasEnded(response);
  }

  private follow(
    outcome: Outcome,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    const { engine, framework } = this;
    const request = context.request as Req;
    const slots = engine.holds.applyTo(outcome)
      ? HeldSlots.of(context, earlier, framework.identity(request))
      : undefined;
    slots?.pause();
    const passed = followResponse(framework, engine, outcome, request, response);
    return slots === undefined
      ? passed
      : this.overloadSteps.resume(slots, passed, planned, context, response, earlier);
  }
}

/** `ownShape` holds the adapter's own options. */
export function createHttpLimiter<Req, Res>(
  framework: Framework<Req, Res>,
  options: unknown,
  ownShape: z.core.$ZodShape = {},
): HttpLimiter<Req, Res> {
  const { limiter, settings } = readHttpOptions(options, ownShape);
  const overload = settings.overload && new OverloadGuard(settings.overload, engineOf(limiter)!);
  return new HttpLimiter(framework, limiter as Limiter<Req>, settings, undefined, overload);
}
