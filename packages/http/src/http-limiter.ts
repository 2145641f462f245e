import {
  after,
  type Charge,
  type Limiter,
  type MaybePromise,
  type RuleResult,
  toError,
} from 'rate-limiter-core';
import { DENIED, type Kernel, type Outcome, type RequestHooks, UNCHECKED } from 'rate-limiter-core/kernel';
import { type Reader, RequestContext } from 'rate-limiter-core/keys';
import { held } from 'rate-limiter-core/platform';
import type { RuleSet } from 'rate-limiter-core/rules';
import type { Waiting } from 'rate-limiter-waiting';
import { type Admission, isPermit, type NotAdmitted } from './admission';
import { ClientAddress } from './client-address';
import { planAtPoint } from './early-plan';
import { followResponse, followsResponse } from './follow-response';
import type { Framework } from './framework';
import { showTightest } from './headers';
import { CLIENT_LEFT, MountRequest } from './mount-request';
import { showNamedHeaders } from './named-headers';
import type { HttpSettings } from './options';
import { writeRefusal } from './refusal';
import { addressInHeaders } from './subject-address';

export interface MountSetup {
  readonly limiter: Limiter<unknown>;
  readonly kernel: Kernel;
  readonly waiting: Waiting;
  readonly settings: HttpSettings;
  readonly admission: Admission | undefined;
  /** A route's rules, which replace the limiter's. */
  readonly scope?: RuleSet;
}

function rethrow(error: unknown): never {
  throw toError(error);
}

function stopIfLeft(error: unknown): false {
  return error === CLIENT_LEFT ? false : rethrow(error);
}

/** One mount of a limiter in a framework. It takes a request through the steps that are alike in all of them. */
export class HttpLimiter<Req, Res> {
  readonly limiter: Limiter<Req>;
  readonly kernel: Kernel;
  readonly settings: HttpSettings;
  readonly admission: Admission | undefined;
  private readonly hooks: RequestHooks;
  private readonly reader: Reader<Req>;

  constructor(
    readonly framework: Framework<Req, Res>,
    readonly setup: MountSetup,
  ) {
    const { kernel, settings, scope } = setup;
    this.limiter = setup.limiter as Limiter<Req>;
    this.kernel = kernel;
    this.settings = settings;
    this.admission = setup.admission;
    const client = new ClientAddress(framework, settings, kernel.events);
    this.hooks = {
      attrs: settings.attrs ?? kernel.settings.attrs,
      skip: settings.skip ?? kernel.settings.skip,
    };
    this.reader = {
      address: (request): ReturnType<typeof client.of> => client.of(request),
      whyAddressIsLost: (request): string | undefined => framework.whyAddressIsLost?.(request),
      method: framework.method,
      paths: framework.paths,
      header: framework.header,
    };
    if (scope !== undefined) return;
    const { subjects } = kernel;
    // Of several mounts, one that knows the proxies reads a request that has passed none.
    if (settings.trustProxy !== undefined || !subjects.readers.has(framework))
      subjects.readers.set(framework, this.readSubject);
    subjects.addressInHeaders ??= addressInHeaders(settings);
  }

  get rules(): RuleSet {
    return this.setup.scope ?? this.kernel.activeRules.main;
  }

  /** The same rules and settings in another framework. */
  in<OtherReq, OtherRes>(
    framework: Framework<OtherReq, OtherRes>,
    settings: HttpSettings = this.settings,
  ): HttpLimiter<OtherReq, OtherRes> {
    return new HttpLimiter(framework, { ...this.setup, settings });
  }

  /** Whether the request goes on to its handler. What it throws or rejects with is always an object. */
  pass(request: Req, response: Res): MaybePromise<boolean> {
    return held(this.run(this.requestOf(request, response)));
  }

  requestOf(request: Req, response: Res, rules: RuleSet = this.rules): MountRequest<Req, Res> {
    const context = new RequestContext(request, this.reader);
    return new MountRequest(this.kernel, this.framework, context, rules, response);
  }

  /** As `pass`. */
  run(request: MountRequest<Req, Res>): MaybePromise<boolean> {
    const { context, earlier } = request;
    const applied = (context.applied = earlier?.of(this.kernel));
    // A late part may have no rule left, and still has to call the `attrs` that failed in the early one.
    if (applied?.includesAll(request.rules) === true && !context.isSplit && !this.needsPermit(request))
      return true;
    try {
      const charges = planAtPoint(this.kernel, request, this.hooks);
      const passed =
        charges instanceof Promise ? this.admitLater(request, charges) : this.admit(request, charges, false);
      return passed === true ? true : this.finish(request, passed);
    } catch (error) {
      rethrow(error);
    }
  }

  /** Reads a subject that is this framework's request as the middleware does. */
  private readonly readSubject = (context: RequestContext): RequestContext | undefined => {
    const { kernel, framework } = this;
    const { request } = context;
    if (!framework.isRequest(request as object)) return undefined;
    const mounted = MountRequest.lastOn(framework.identity(request as Req))?.of(kernel)?.context;
    const own = new RequestContext(request, mounted?.reader ?? this.reader);
    // The limiter cannot call the `attrs` of a mount, so it takes what that gave.
    own.attrs =
      context.described || kernel.settings.attrs !== undefined ? context.attrs : (mounted ?? context).attrs;
    return own;
  };

  private needsPermit({ earlier }: MountRequest): boolean {
    return this.admission !== undefined && earlier?.hasPermitOf(this.admission) !== true;
  }

  private admit(
    request: MountRequest<Req, Res>,
    charges: readonly Charge[],
    hasWaited: boolean,
  ): MaybePromise<boolean> {
    request.charges = charges;
    return this.needsPermit(request) && charges !== UNCHECKED && charges !== DENIED
      ? this.decideWithPermit(request, hasWaited)
      : this.decide(request);
  }

  private decide(request: MountRequest<Req, Res>): MaybePromise<boolean> {
    const { charges, context } = request;
    if (context.applied === undefined || charges.length > 0 || charges === DENIED) {
      const outcome = this.kernel.decide(request);
      return outcome instanceof Promise ? this.applyLater(request, outcome) : this.apply(request, outcome);
    }
    // With nothing left to apply there is no second decision to announce, but later mounts must see the permit.
    request.outcome = request.earlier!.of(this.kernel)!.outcome;
    if (request.permit !== undefined) request.note();
    return true;
  }

  /** Writes a decision to the response, and answers whether the request goes on. */
  private apply(request: MountRequest<Req, Res>, outcome: Outcome): MaybePromise<boolean> {
    const { kernel, framework } = this;
    const { context, response, earlier, latePart } = request;
    const raw = context.request as Req;
    const started = framework.headersSent(response);
    const sameLimiter = earlier?.of(kernel);
    if (sameLimiter !== undefined) outcome.alsoSettle(sameLimiter.outcome!);
    request.outcome = outcome;
    // The kernel does not announce a part, and no late part follows a refusal.
    if (context.isSplit && latePart === undefined && !outcome.allowed)
      kernel.events.emit('decision', outcome);
    const whole = latePart?.conclude(outcome) ?? outcome;
    // The headers of a whole decision replace those of its early part.
    const shown =
      whole !== outcome && latePart!.early!.results.includes(earlier?.shown as RuleResult)
        ? undefined
        : earlier?.shown;
    const style = started ? false : this.settings.headers;
    if (style === 'openai' || typeof style === 'function') showNamedHeaders(framework, request, whole, style);
    else request.shown = showTightest(framework, response, kernel.store, whole, style, shown);

    if (request.charges.length > 0 || request.permit !== undefined) request.note();
    // The decision of a mount that applied no rule must not hide an earlier one.
    if (earlier === undefined || outcome.results.length > 0 || !outcome.allowed) framework.attach(raw, whole);

    if (!outcome.allowed) return this.refuse(request, whole);
    if (this.setup.waiting.holds(outcome)) request.pausePermits();
    if (request.hasPaused || followsResponse(outcome)) return this.follow(request, outcome);
    return !started || !framework.hasEnded(response);
  }

  // Closures stay out of the common path, because V8 allocates their variables even on a call that makes none.
  private admitLater(request: MountRequest<Req, Res>, charges: Promise<readonly Charge[]>): Promise<boolean> {
    return charges.then((known) => this.admit(request, known, true));
  }

  private decideWithPermit(request: MountRequest<Req, Res>, hasWaited: boolean): MaybePromise<boolean> {
    return after(this.admission!.admit(this.framework, request, request.response, hasWaited), (result) => {
      if (result === undefined) return this.decide(request);
      return isPermit(result)
        ? (request.permit = result).runIf(() => this.decide(request))
        : this.turnAway(request, result);
    });
  }

  private applyLater(request: MountRequest<Req, Res>, outcome: Promise<Outcome>): Promise<boolean> {
    return outcome.then((known) => this.apply(request, known), stopIfLeft);
  }

  private refuse(request: MountRequest<Req, Res>, outcome: Outcome): MaybePromise<boolean> {
    request.permit?.cancel();
    const raw = request.context.request as Req;
    return after(writeRefusal(this.framework, this.settings, outcome, raw, request.response), () => false);
  }

  private follow(request: MountRequest<Req, Res>, outcome: Outcome): MaybePromise<boolean> {
    const raw = request.context.request as Req;
    return after(followResponse(this.framework, this.setup, outcome, raw, request.response), (passed) => {
      if (!passed || !request.mounts.some(({ permit }) => permit?.isPaused)) return passed;
      return request.resumePermits().then((result) => result === undefined || this.turnAway(request, result));
    });
  }

  private turnAway(request: MountRequest<Req, Res>, result: NotAdmitted): MaybePromise<boolean> {
    if (result === 'left') return false;
    for (const { outcome } of request.mounts) void outcome?.refund();
    return this.apply(request, this.kernel.announce(result));
  }

  /** For a request that does not go on at once. */
  private finish(request: MountRequest<Req, Res>, passed: MaybePromise<boolean>): MaybePromise<boolean> {
    const abandonUnless = (goesOn: boolean): boolean => {
      if (!goesOn && (request.earlier !== undefined || request.permit !== undefined)) request.abandon();
      return goesOn;
    };
    if (!(passed instanceof Promise)) return abandonUnless(passed);
    // A socket forgets its address when it closes, unless it was asked before.
    this.framework.peer(request.context.request as Req);
    return passed.then(abandonUnless, rethrow);
  }
}
