import type { RequestContext } from '../keys/request-context';
import { Outcome } from '../limiter/decision';
import { after, type MaybePromise } from '../maybe-promise';
import { Admission } from '../overload/admission';
import type { Verdict } from '../overload/guard';
import type { Claim } from '../overload/priority';
import type { RuleSet } from '../rules/rule-set';
import type { Charge } from '../store';
import { AppliedRules } from './applied-rules';
import type { HeldSlots } from './held-slots';
import type { HttpLimiter } from './http-limiter';

/** The steps that `overload` adds to a request. A mount without the option needs some too, for an earlier mount's slot. */
export class OverloadSteps<Req, Res> {
  constructor(private readonly mount: HttpLimiter<Req, Res>) {}

  /** The slot comes before the rules, so that a request that is shed has been charged nothing. */
  admit(
    planned: readonly Charge[],
    context: RequestContext,
    rules: RuleSet,
    response: Res,
    earlier: AppliedRules | undefined,
    hasWaited: boolean,
  ): MaybePromise<boolean> {
    const askRules = (): MaybePromise<boolean> =>
      this.mount.askRules(planned, context, rules, response, earlier);
    return after(
      this.mount.overload!.admit(this.mount.framework, context, response, hasWaited),
      (verdict: Verdict) => {
        if (verdict instanceof Admission) return (context.admission = verdict).runIf(askRules);
        if (verdict === 'not covered') return askRules();
        return verdict !== 'left' && this.shed(verdict, planned, context, response, earlier);
      },
    );
  }

  /** Takes back the slots that a request gave up while a rule made it wait. */
  resume(
    slots: HeldSlots,
    waited: MaybePromise<boolean>,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    return after(waited, (passed) => {
      if (!passed || !slots.arePaused) return passed;
      const resumed = slots.resume().then((refusal) => {
        if (refusal === undefined) return true;
        return refusal !== 'left' && this.shed(refusal, planned, context, response, earlier);
      });
      return this.abandonUnless(resumed, context.request as Req);
    });
  }

  /** An earlier mount would otherwise wait for the end of a handler that never starts. */
  abandonUnless(passed: MaybePromise<boolean>, request: Req): MaybePromise<boolean> {
    return after(passed, (goesOn) => {
      if (!goesOn) for (const mount of this.mountsOn(request)) mount.abandon();
      return goesOn;
    });
  }

  /** Records the slot of a mount that has no rule left to apply, so that the request takes no second one there. */
  noteSlot(context: RequestContext, earlier: AppliedRules): void {
    const { engine, framework } = this.mount;
    const mount = new AppliedRules(engine, context, [], earlier.of(engine)!.outcome, earlier.shown, earlier);
    mount.keepOn(framework.identity(context.request as Req));
  }

  private shed(
    claim: Claim,
    planned: readonly Charge[],
    context: RequestContext,
    response: Res,
    earlier: AppliedRules | undefined,
  ): MaybePromise<boolean> {
    const { engine } = this.mount;
    for (const { outcome } of this.mountsOn(context.request as Req)) void outcome.refund();
    const shed = Outcome.shed(context, this.mount.rules, planned, claim);
    return this.mount.apply(engine.announce(shed, 'consume'), [], context, response, earlier);
  }

  private mountsOn(request: Req): AppliedRules[] {
    const identity = this.mount.framework.identity(request);
    return AppliedRules.on(identity)?.mountsOn(identity) ?? [];
  }
}
