import type { RequestContext } from '../keys/request-context';
import type { Outcome } from '../limiter/decision';
import type { Engine } from '../limiter/engine';
import type { OverloadController } from '../overload/controller';
import type { Charge, StoreRule } from '../store';
import type { RuleResult } from '../types';

/** A registered symbol, so that the ESM and CommonJS builds see each other's mounts. */
const APPLIED = Symbol.for('rate-limiter-kit.applied');

/** What one mount applied to a request. `earlier` leads to the mounts before it. */
export class AppliedRules {
  constructor(
    readonly engine: Engine,
    readonly context: RequestContext,
    /** In an outage these differ from the decision's own charges. */
    private readonly planned: readonly Charge[],
    readonly outcome: Outcome,
    /** The result that the headers show so far. */
    readonly shown: RuleResult | undefined,
    private readonly earlier: AppliedRules | undefined,
  ) {}

  static on(request: object): AppliedRules | undefined {
    return Reflect.get(request, APPLIED) as AppliedRules | undefined;
  }

  keepOn(request: object): void {
    (request as { [APPLIED]?: AppliedRules })[APPLIED] = this;
  }

  /** The latest mount of this limiter. */
  of(engine: Engine): AppliedRules | undefined {
    return this.engine === engine ? this : this.earlier?.of(engine);
  }

  /** Whether the request has a slot of this controller from this mount or an earlier one. */
  hasSlotOf(controller: OverloadController): boolean {
    return (
      this.context.admission?.controller === controller || (this.earlier?.hasSlotOf(controller) ?? false)
    );
  }

  /** Gives back what this mount and the earlier ones have charged. */
  refund(): void {
    void this.outcome.refund();
    this.earlier?.refund();
  }

  /** Whether this mount, or an earlier one of the same limiter, has applied the rule. */
  includes(rule: StoreRule): boolean {
    const names = (charge: Charge): boolean => charge.rule.name === rule.name;
    if (this.planned.some(names) || this.outcome.charges.some(names)) return true;
    return this.earlier?.of(this.engine)?.includes(rule) ?? false;
  }
}
