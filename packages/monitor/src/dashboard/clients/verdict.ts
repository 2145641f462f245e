import { quoted, roughly } from 'rate-limiter-report/format';
import type { Resolution } from './resolve';
import type { CounterRow, Statement } from './types';

export function refusing(rows: readonly CounterRow[]): CounterRow[] {
  return rows.filter(({ state, shadow }) => !shadow && (state === 'blocked' || state === 'refused'));
}

/** A rule for only some requests, of which the client has sent none, says nothing about it. */
export function undecided(readings: Resolution['readings']): CounterRow[] {
  return readings
    .filter(({ row, exists }) => row.state === 'unknown' && (exists || row.match === undefined))
    .map(({ row }) => row);
}

function causeOf({ rule, state, relation, match }: CounterRow): string {
  const scope = [relation === 'global' && 'shared by everyone', match].filter(Boolean).join('; ');
  return `${state === 'blocked' ? 'a block under ' : ''}"${rule}"${scope ? ` (${scope})` : ''}`;
}

/** Such as `by "api". A request passes in 40 s.` */
export function refusalOf(rows: readonly CounterRow[]): string {
  const waitMs = Math.max(...rows.map((row) => (row.waitMs === 'never' ? Infinity : row.waitMs)));
  const isKnown = rows.every(({ limit }) => limit !== undefined);
  const wait =
    waitMs === Infinity
      ? 'No wait helps, because a request costs more than the limit.'
      : `${isKnown ? 'A request passes' : 'The block ends'} in ${roughly(waitMs)}.`;
  return `by ${[...new Set(rows.map(causeOf))].join(' and ')}. ${wait}`;
}

/** One answer to "is this client refused, and for how long?" */
export function verdictOf({ readings, list, isRange, storeDown }: Resolution): Statement {
  const rows = readings.map(({ row }) => row);
  const own = rows.filter(({ relation }) => relation === 'own');
  if (isRange) {
    const text =
      'This is a range of addresses. The rules count each address apart, so a range cannot be looked up or blocked. ' +
      "To refuse it, add it to the limiter's deny list.";
    return { tone: 'delayed', text };
  }
  if (list === 'deny')
    return { tone: 'refused', text: 'This address is on the deny list, so it is always refused.' };
  if (list === 'exempt')
    return { tone: 'good', text: 'This address is on the exempt list, so no rule or block applies to it.' };
  if (storeDown)
    return { tone: 'refused', text: 'The store is unreachable, so the counts and blocks cannot be read.' };

  const refusals = refusing(rows);
  if (own.every(({ state }) => state === 'unused')) {
    const nothing = own.length === 0 ? ', so there is nothing to block, reset or override' : '';
    const others = refusals.length > 0 ? ` Every client is refused ${refusalOf(refusals)}` : '';
    return { tone: others ? 'refused' : 'delayed', text: `No counter matches this text${nothing}.${others}` };
  }
  if (refusals.length > 0) {
    const who = refusals.every(({ relation }) => relation === 'request')
      ? 'A request like its last one is refused'
      : 'Refused';
    return { tone: 'refused', text: `${who} ${refusalOf(refusals)}` };
  }
  const unknown = undecided(readings)
    .filter(({ shadow }) => !shadow)
    .map(({ rule }) => rule);
  if (unknown.length > 0) {
    const text = `Not blocked. The store alone cannot tell whether a request passes ${quoted(unknown)}.`;
    return { tone: 'delayed', text };
  }
  return { tone: 'good', text: 'Within its limits. A request passes now.' };
}
