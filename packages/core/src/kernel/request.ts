import type { RequestContext } from '../keys/request-context';
import type { Costs, RuleSet } from '../rules/rule-set';
import { shared } from '../shared';
import type { Charge, Mode } from '../store';

/** The charges of a request that is exempt or skipped. Another may have none too, but admission covers that one. */
export const UNCHECKED: readonly Charge[] = shared('unchecked', () => []);
/** Those of a request whose address is on the deny list. */
export const DENIED: readonly Charge[] = shared('denied', () => []);

/** One request on its way through the kernel and its stages. */
export class DecisionRequest {
  /** What the rules ask for, once the kernel has planned it. */
  charges: readonly Charge[] = UNCHECKED;
  /** The store has already had its time for this request, so it is not asked. */
  isStoreSilent = false;
  /** A `settle` may follow, for the rules that declare `cost` or that `costs` names. */
  isEstimate = false;

  constructor(
    readonly context: RequestContext,
    readonly rules: RuleSet,
    readonly costs: Costs | undefined,
    readonly mode: Mode,
  ) {}

  /** A stage passes on a copy, because the request may come through it again. */
  with(charges: readonly Charge[], mode: Mode = this.mode): DecisionRequest {
    const copy = new DecisionRequest(this.context, this.rules, this.costs, mode);
    copy.charges = charges;
    copy.isStoreSilent = this.isStoreSilent;
    copy.isEstimate = this.isEstimate;
    return copy;
  }

  /** Is called if the request has to wait. If the signal aborts, the decision rejects with its reason. */
  onWait?(): AbortSignal;
}
