import { type Amendment, amendResult, type AmendResult, type Charge } from 'rate-limiter-core';
import type { Stage } from 'rate-limiter-core/kernel';
import { reservationRuleOf } from './reservations';

/** A reset takes the estimates in flight out of the usage, so they must not be subtracted from it any longer. */
function reservationsResetBy({ action, charge: { rule, key } }: Amendment): Amendment | [] {
  if (action !== 'reset' || rule.notifyAt === undefined) return [];
  return { action, charge: { rule: reservationRuleOf(rule), key }, amount: 0 };
}

function estimateEndedBy(amendment: Amendment): Charge | undefined {
  return 'ref' in amendment ? amendment.charge.reservation?.estimate : undefined;
}

/** Whether a refund of what the store holds got no answer, and no reconciler will make up for it. */
function isLostRefund(amendment: Amendment, { keptHere }: AmendResult): boolean {
  const isRefund = amendment.action === 'refund' || amendment.action === 'forgive';
  return isRefund && !amendment.ref.keptHere && keptHere?.isReconciled === false;
}

/**
 * A reservation must not end before its estimate has been corrected. A store may let a call pass one that waits for a
 * lock, so the ends are sent only once the other changes have been answered.
 */
export async function amendInSteps(next: Stage, amendments: readonly Amendment[]): Promise<AmendResult[]> {
  const results = new Map<Amendment, AmendResult>();
  const send = async (step: readonly Amendment[]): Promise<void> => {
    (await next.amend(step)).forEach((result, i) => results.set(step[i]!, result));
  };
  const resultOf = (amendment: Amendment): AmendResult => results.get(amendment) ?? amendResult(0);

  const changes = amendments.filter((amendment) => estimateEndedBy(amendment) === undefined);
  if (changes.length > 0) await send([...changes, ...changes.flatMap(reservationsResetBy)]);
  // An estimate that stays too high keeps its reservation, which then runs out by itself.
  const tooHigh = changes.filter((change) => isLostRefund(change, resultOf(change)));
  const ends = amendments.filter((amendment) => {
    const estimate = estimateEndedBy(amendment);
    return estimate !== undefined && !tooHigh.some(({ charge }) => charge.rule.name === estimate.rule.name);
  });
  if (ends.length > 0) await send(ends);
  return amendments.map(resultOf);
}
