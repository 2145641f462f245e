import { after, attempt, type MaybePromise } from 'rate-limiter-core';
import { Outcome } from 'rate-limiter-core/kernel';
import type { Point } from 'rate-limiter-core/keys';
import type { RuleSet } from 'rate-limiter-core/rules';
import { HeldResponse } from './held-response';
import type { HttpLimiter } from './http-limiter';
import type { LatePart, MountRequest } from './mount-request';

/** One decision that stands for both. `late` must already settle `early` too. */
function joined(early: Outcome, late: Outcome, rules: RuleSet): Outcome {
  // A refusal that comes from no rule has no results to join.
  if (early.results.length === 0 || (!late.allowed && late.rule === null)) return late;
  const parts = [early, late];
  const whole = new Outcome(
    late.context,
    rules,
    parts.flatMap(({ charges, results }) => charges.slice(0, results.length)),
    parts.flatMap(({ chargeResults, results }) => chargeResults.slice(0, results.length)),
  );
  whole.alsoSettle(late);
  return Object.assign(whole, { degraded: early.degraded || late.degraded });
}

/** The rules that a request had no key for yet. Its adapter says when they are due, by the first of these calls. */
export class DeferredRules<Req, Res> implements LatePart {
  private answered: MaybePromise<HeldResponse<Req, Res>> | undefined = undefined;
  private hasPassed = false;
  private isAnnounced = false;

  /** `early` is the decision of the other rules, unless an earlier mount had applied them all. */
  constructor(
    private readonly mount: HttpLimiter<Req, Res>,
    private readonly request: Req,
    private readonly response: Res,
    readonly early: Outcome | undefined,
    /** Those of the early part, even if the limiter has newer ones by now. */
    private readonly rules: RuleSet,
  ) {}

  get isDue(): boolean {
    return !this.hasPassed && this.answered === undefined;
  }

  /** Call it just before the handler, to learn whether the request goes on. */
  pass(point: 'late' | 'notFound' = 'late'): MaybePromise<boolean> {
    if (this.hasPassed) return true;
    this.hasPassed = true;
    if (this.answered === undefined) return this.decide(this.mount, this.response, point);
    // It seemed to have been stopped, so it has been counted. It still needs its slots.
    return after(
      this.answered,
      ({ refusal }) => refusal === undefined && this.mount.pass(this.request, this.response),
    );
  }

  /**
   * Counts a request that something else has answered, such as its authentication. A response that has yet to be sent
   * can then be turned into a refusal. Never rejects.
   */
  countAnswered(): MaybePromise<HeldResponse<Req, Res>> {
    if (this.answered !== undefined) return this.answered;
    const { mount, response } = this;
    const held = new HeldResponse(mount.framework, response);
    const counted = attempt(
      () => this.decide(HeldResponse.mountFor(mount), held, 'answered'),
      () => false,
    );
    return (this.answered = after(counted, () => held));
  }

  /** Counts the request once its response is over, if nothing has by then. */
  countAtEnd(): void {
    const onEnd = async (status?: number): Promise<unknown> =>
      // When a client leaves, its request still goes on to its handler or to an answer.
      status !== undefined && this.isDue && this.countAnswered();
    this.mount.framework.onEnd(this.request, this.response, onEnd, false);
  }

  /** Takes the decision on the deferred rules, and announces the one on the whole request. */
  conclude(late: Outcome): Outcome {
    const { early } = this;
    // An answered request has had its turn at authentication, which the other rules are there to limit.
    if (!late.allowed && late.context.point !== 'answered') void early?.refund();
    const whole = early === undefined ? late : joined(early, late, this.rules);
    this.announce(whole);
    return whole;
  }

  private decide<To>(mount: HttpLimiter<Req, To>, response: To, point: Point): MaybePromise<boolean> {
    const request = mount.requestOf(this.request, response, this.rules);
    request.context.point = point;
    request.context.isSplit = true;
    request.latePart = this;
    return after(mount.run(request), (passed) => {
      // It may turn out that no rule was left to apply.
      if (this.early !== undefined) this.announce(this.early);
      return passed;
    });
  }

  private announce(outcome: Outcome): void {
    if (!this.isAnnounced) this.mount.kernel.events.emit('decision', outcome);
    this.isAnnounced = true;
  }
}

/** Arranges the calls that `deferred` needs. */
export type OnDeferred<Req, Res> = (deferred: DeferredRules<Req, Res>, request: Req, response: Res) => void;

/** As the mount's `pass`, where authentication may be yet to run. The rules that lack their key so far go to `onDeferred`. */
export function passEarly<Req, Res>(
  mount: HttpLimiter<Req, Res>,
  request: Req,
  response: Res,
  onDeferred: OnDeferred<Req, Res>,
): MaybePromise<boolean> {
  const early = mount.requestOf(request, response);
  early.context.point = 'early';
  const passed = mount.run(early);
  return passed === true && !early.context.isSplit ? true : deferRest(mount, early, passed, onDeferred);
}

function deferRest<Req, Res>(
  mount: HttpLimiter<Req, Res>,
  early: MountRequest<Req, Res>,
  passed: MaybePromise<boolean>,
  onDeferred: OnDeferred<Req, Res>,
): MaybePromise<boolean> {
  return after(passed, (goesOn) => {
    const { context, response, outcome } = early;
    if (!goesOn || !context.isSplit) return goesOn;
    const request = context.request as Req;
    // A socket forgets its address when it closes, unless it was asked before.
    mount.framework.peer(request);
    const own = outcome?.context === context ? outcome : undefined;
    onDeferred(new DeferredRules(mount, request, response, own, early.rules), request, response);
    return true;
  });
}
