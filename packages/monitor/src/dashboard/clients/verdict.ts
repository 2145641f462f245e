import type { RuleInfo } from 'rate-limiter-limiter/admin';
import { allOf, quoted, roughly } from 'rate-limiter-report/format';
import { coverageOf, type Reading } from './stored';
import type { SeenRow, Statement } from './types';
import { REASON_WORDS, sentences, shortKey } from './words';

/** A bucket has room again a moment after each refusal, so a refusal this recent still tells how a client fares. */
export const RECENT_MS = 60_000;

export function refuses({ rule, stored: { state } }: Reading): boolean {
  return !rule.shadow && (state === 'blocked' || state === 'refused');
}

function causeOf({ rule, stored }: Reading): string {
  const scope = [rule.global && 'shared by everyone', coverageOf(rule.definition)].filter(Boolean).join('; ');
  return `${stored.state === 'blocked' ? 'a block under ' : ''}"${rule.name}"${scope ? ` (${scope})` : ''}`;
}

/** Such as `by "api" for another 40s.` It is empty if none of the counters refuses. */
export function refusalOf(readings: readonly Reading[]): string {
  const refusing = readings.filter(refuses);
  if (refusing.length === 0) return '';
  const waitMs = Math.max(
    ...refusing.map(({ stored }) => (stored.waitMs === 'never' ? Infinity : stored.waitMs)),
  );
  const wait =
    waitMs === Infinity
      ? ', and no wait helps: a request costs more than the limit'
      : ` for another ${roughly(waitMs)}`;
  const isAssumed = refusing.every(({ isAssumed, stored }) => isAssumed && stored.state === 'refused');
  return `by ${allOf([...new Set(refusing.map(causeOf))])}${wait}${isAssumed ? ', unless its limit has changed since its last request' : ''}.`;
}

function lately(refusals: SeenRow['refusals']): string {
  const each = refusals.map(({ reason, rule, agoMs }) => {
    const what =
      reason === 'overload'
        ? 'Shed under overload'
        : rule === null
          ? `Refused (${REASON_WORDS[reason]})`
          : `Refused by "${rule}"`;
    return `${what} ${roughly(agoMs)} ago.`;
  });
  return sentences(...each);
}

/**
 * One answer to "is this client refused, and for how long?" It is good only if every rule was checked.
 * `doubts` are whatever else may refuse the client, and could not be checked.
 */
export function verdictOf(
  rules: readonly RuleInfo[],
  readings: readonly Reading[],
  refusals: SeenRow['refusals'],
  doubts: readonly string[],
): Statement {
  const recent = refusals.filter(({ agoMs }) => agoMs <= RECENT_MS);
  const shed = recent.filter(({ reason }) => reason === 'overload');
  const refusal = refusalOf(readings);
  if (refusal) return { tone: 'refused', text: sentences(`Refused ${refusal}`, lately(shed)) };
  if (readings.some(({ storeDown }) => storeDown)) {
    const text = 'The store is unreachable, so the counts and blocks cannot be read.';
    const isRefused = recent.some(({ reason }) => reason === 'store' || reason === 'overload');
    return { tone: isRefused ? 'refused' : 'delayed', text: sentences(lately(recent), text) };
  }

  const enforced = rules.filter(({ shadow }) => !shadow).map(({ name }) => name);
  const having = (test: (reading: Reading) => boolean): string[] =>
    enforced.filter((name) => readings.some((each) => each.rule.name === name && test(each)));
  const unread = enforced.filter((name) => !having(() => true).includes(name));
  const unsure = having(({ stored }) => stored.limit === undefined);
  const assumed = having(({ isAssumed }) => isAssumed);
  const priced = having(({ rule }) => typeof (rule.definition.cost ?? 1) !== 'number');
  const checked = enforced.filter((name) => !unread.includes(name) && !unsure.includes(name));
  const unknown = [
    unread.length > 0 && `its key under ${quoted(unread)}`,
    unsure.length > 0 && `its limit under ${quoted(unsure)}`,
    priced.length > 0 && `what its next request costs under ${quoted(priced)}`,
    assumed.length > 0 && `whether its limit under ${quoted(assumed)} has changed since its last request`,
    ...doubts,
  ].filter((each) => each !== false);
  const text = sentences(
    lately(recent),
    unknown.length === 0 &&
      (enforced.length > 0 ? 'Every rule was checked, and has room now.' : 'No rule can refuse it.'),
    unknown.length > 0 && checked.length > 0 && `It has room now under ${quoted(checked)}.`,
    unknown.length > 0 && `Unknown: ${unknown.join('; ')}.`,
  );
  return {
    tone: shed.length > 0 ? 'refused' : unknown.length + recent.length > 0 ? 'delayed' : 'good',
    text,
  };
}

export function verdictOfMany(
  clients: readonly SeenRow[],
  more: boolean,
  readings: readonly Reading[],
): Statement {
  const refused = clients.filter(({ verdict }) => verdict.tone === 'refused');
  const own = refusalOf(readings.filter(({ isDirect }) => isDirect));
  const isWell = !more && clients.every(({ verdict }) => verdict.tone === 'good');
  const [first] = refused;
  const name = first?.label ?? (first?.counter ? shortKey(first.counter.key) : 'One of them');
  const text = sentences(
    `Shared: ${more ? 'more than ' : ''}${clients.length} clients were seen here.`,
    own ? `Refused ${own}` : first ? `${name}: ${first.verdict.text}` : 'Each is listed below.',
    !own &&
      refused.length > 1 &&
      `${refused.length - 1} more of them ${refused.length > 2 ? 'are' : 'is'} refused or shed too.`,
  );
  return { tone: own || first ? 'refused' : isWell ? 'good' : 'delayed', text };
}
