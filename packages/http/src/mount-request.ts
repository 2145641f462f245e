import type { Charge, RuleResult, StoreRule } from 'rate-limiter-core';
import { DecisionRequest, type Kernel, type Outcome } from 'rate-limiter-core/kernel';
import type { RequestContext } from 'rate-limiter-core/keys';
import { platform } from 'rate-limiter-core/platform';
import type { RuleSet } from 'rate-limiter-core/rules';
import { type Admission, isPermit, type NotAdmitted, type Permit } from './admission';
import type { Framework } from './framework';
import { readNote, writeNote } from './request-note';

/** Why a decision rejects when its client leaves while it waits. */
export const CLIENT_LEFT = new Error('The client has left.');

/** The second part of a request whose rules are decided before and after its authentication. */
export interface LatePart {
  readonly early: Outcome | undefined;
  /** Gives the decision on the whole request. */
  conclude(late: Outcome): Outcome;
}

/** One request at one mount. It is noted on the framework's request, so that later mounts know what has been applied. */
export class MountRequest<Req = unknown, Res = unknown> extends DecisionRequest {
  /** The framework's request, once this is noted on it. */
  request: object | undefined = undefined;
  /** The last mount before this one. */
  readonly earlier: MountRequest | undefined;
  permit: Permit | undefined = undefined;
  hasPaused = false;
  outcome: Outcome | undefined = undefined;
  /** The result that the headers show so far. */
  shown: RuleResult | undefined;
  /** The same for each header whose name is not fixed. */
  shownByName: Map<string, RuleResult> | undefined;
  latePart: LatePart | undefined = undefined;

  constructor(
    readonly kernel: Kernel,
    private readonly framework: Framework<Req, Res>,
    context: RequestContext,
    rules: RuleSet,
    readonly response: Res,
  ) {
    super(context, rules, undefined, 'consume');
    this.isEstimate = true;
    this.earlier = MountRequest.lastOn(framework.identity(context.request as Req), framework.hasOwnLayouts);
    this.shown = this.earlier?.shown;
    this.shownByName = this.earlier?.shownByName;
  }

  static lastOn(request: object, hasOwnLayout: boolean = false): MountRequest | undefined {
    return readNote(request, hasOwnLayout) as MountRequest | undefined;
  }

  note(): void {
    const { framework } = this;
    this.request = framework.identity(this.context.request as Req);
    writeNote(this.request, this, framework.hasOwnLayouts === true && this.earlier === undefined);
  }

  /** The latest mount of this limiter. */
  of(kernel: Kernel): MountRequest | undefined {
    return this.kernel === kernel ? this : this.earlier?.of(kernel);
  }

  /** The earlier mounts and this one. A GraphQL field also sees those of its HTTP request, which this leaves out. */
  get mounts(): MountRequest[] {
    const request = this.framework.identity(this.context.request as Req);
    const mounts: MountRequest[] = [this];
    for (let each = this.earlier; each?.request === request; each = each.earlier) mounts.unshift(each);
    return mounts;
  }

  hasPermitOf(admission: Admission): boolean {
    return this.permit?.admission === admission || (this.earlier?.hasPermitOf(admission) ?? false);
  }

  /** A request uses none of its permits while a rule makes it wait. */
  pausePermits(): void {
    this.hasPaused = true;
    for (const { permit } of this.mounts) permit?.pause();
  }

  /** Gives nothing once the request has all of its permits again. */
  async resumePermits(): Promise<NotAdmitted | undefined> {
    for (const { permit } of this.mounts) {
      const result = permit?.isPaused ? await permit.resume(this) : undefined;
      if (result !== undefined && !isPermit(result)) return result;
    }
    return undefined;
  }

  override onWait(): AbortSignal {
    const left = new platform.AbortController();
    this.pausePermits();
    this.framework.onEnd(
      this.context.request as Req,
      this.response,
      async () => left.abort(CLIENT_LEFT),
      false,
    );
    return left.signal;
  }

  /** Frees what the mounts keep until the handler is done, for a request that will not reach its handler. */
  abandon(): void {
    for (const { permit, outcome } of this.mounts) {
      permit?.cancel();
      if (outcome?.charges.some(({ rule }) => rule.outlastsClient)) void outcome.settlement.release();
    }
  }

  includesAll({ rules }: RuleSet): boolean {
    return rules.every(({ stored }) => this.includes(stored));
  }

  /** Whether this mount, or an earlier one of the same limiter, has applied the rule. */
  includes(rule: StoreRule): boolean {
    const names = (charge: Charge): boolean => charge.rule.name === rule.name;
    // In an outage, the decision's charges differ from the planned ones.
    if (this.charges.some(names) || this.outcome!.charges.some(names)) return true;
    return this.earlier?.of(this.kernel)?.includes(rule) ?? false;
  }
}
