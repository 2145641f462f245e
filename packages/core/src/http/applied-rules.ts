import type { RequestContext } from '../keys/request-context';
import type { Outcome } from '../limiter/decision';
import type { Engine } from '../limiter/engine';
import type { OverloadGuard } from '../overload/guard';
import type { RuleSet } from '../rules/rule-set';
import type { Charge, StoreRule } from '../store';
import type { RuleResult } from '../types';
import { readNote, writeNote } from './request-note';

/** What one mount applied to a request. `earlier` leads to the mounts before it. */
export class AppliedRules {
  request: object | undefined = undefined;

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

  static on(request: object, hasOwnLayout: boolean = false): AppliedRules | undefined {
    return readNote(request, hasOwnLayout) as AppliedRules | undefined;
  }

  keepOn(request: object, hasOwnLayout: boolean = false): void {
    this.request = request;
    writeNote(request, this, hasOwnLayout && this.earlier === undefined);
  }

  /** The latest mount of this limiter. */
  of(engine: Engine): AppliedRules | undefined {
    return this.engine === engine ? this : this.earlier?.of(engine);
  }

  /** Whether this mount or an earlier one has taken a slot from the guard. */
  hasSlotOf(guard: OverloadGuard): boolean {
    return this.context.admission?.guard === guard || (this.earlier?.hasSlotOf(guard) ?? false);
  }

  /** This mount and the earlier ones. A GraphQL field also sees those of its HTTP request, which this leaves out. */
  mountsOn(request: object): AppliedRules[] {
    return this.request === request ? [...(this.earlier?.mountsOn(request) ?? []), this] : [];
  }

  /** Frees what this mount keeps until the handler is done, for a request that will not reach its handler. */
  abandon(): void {
    const { context, outcome } = this;
    context.admission?.cancel();
    if (outcome.charges.some(({ rule }) => rule.outlastsClient)) void outcome.settlement.release();
  }

  includesAll({ rules }: RuleSet): boolean {
    return rules.every(({ stored }) => this.includes(stored));
  }

  /** Whether this mount, or an earlier one of the same limiter, has applied the rule. */
  includes(rule: StoreRule): boolean {
    const names = (charge: Charge): boolean => charge.rule.name === rule.name;
    if (this.planned.some(names) || this.outcome.charges.some(names)) return true;
    return this.earlier?.of(this.engine)?.includes(rule) ?? false;
  }
}
