import type { Admin } from 'rate-limiter-limiter/admin';
import { describeRule } from 'rate-limiter-report';
import { quoted } from 'rate-limiter-report/format';
import type { Resolution } from './resolve';
import { MOST_COUNTERS } from './types';
import { undecided } from './verdict';

const MOST_SUGGESTIONS = 5;

/** The ways that a dashboard has to learn about a client. */
export interface Sources {
  /** Whether it knows the requests of every process that shares the store. */
  readonly seesAll: boolean;
  readonly hasLookup: boolean;
}

function onNoMatch(
  admin: Admin,
  { readings, found }: Resolution,
  { hasLookup }: Sources,
  wasShed: boolean,
): (string | false)[] {
  const rules = admin.rules().filter((rule) => !rule.global);
  if (rules.length === 0) return ['No rule counts single clients.'];
  const kinds = new Set(rules.map(({ definition }) => describeRule(definition).key));
  const labels = [...new Set(found.clients.flatMap(({ label }) => label ?? []))].slice(0, MOST_SUGGESTIONS);
  const canAct = readings.some(({ row }) => row.relation === 'own');
  return [
    labels.length > 0 && `These names are like it: ${quoted(labels)}. Type one in full.`,
    `The rules count by ${[...kinds].join(', and by ')}. No such client has a count or a block${wasShed ? '' : ', or was seen lately'}.`,
    canAct &&
      'You can still block it or override its limit. That applies to the counters below, if a request ever has such a key.',
    !hasLookup &&
      rules.some(({ keyParts }) => keyParts.some((part) => part !== 'ip' && !part.startsWith('header:'))) &&
      'Text that no request has used is never stored in clear, because it may be a secret. To find an idle account, or an account by its API key, give the dashboard a lookup function.',
  ];
}

/** What a look-up could not find out, and what would help. */
export function notesOf(admin: Admin, resolution: Resolution, sources: Sources, wasShed: boolean): string[] {
  const { readings, list, isRange, storeDown, lookupFailed, more, found } = resolution;
  if (isRange || list !== undefined) return [];
  if (admin.rules().length === 0)
    return ['The limiter has no rules, so a client cannot be blocked, reset or given another limit here.'];
  const rows = readings.map(({ row }) => row);
  const isUnmatched = rows.every(({ relation, state }) => relation !== 'own' || state === 'unused');
  const unseen = admin
    .rules()
    .filter(({ keyParts, name }) => keyParts.length > 1 && !rows.some(({ rule }) => rule === name))
    .map(({ name }) => name);
  const lacksLimit = undecided(readings).some(({ limit }) => limit === undefined);
  const remedies = [!sources.seesAll && 'fleet: true', !sources.hasLookup && 'a lookup function'].filter(
    Boolean,
  );
  const notes = [
    lookupFailed &&
      "The app's lookup function failed, so the text was matched without it. The process has logged a warning.",
    rows.length > MOST_COUNTERS &&
      `Only ${MOST_COUNTERS} of its ${rows.length} counters are shown. An action on all of its own counters covers the others too.`,
    more && 'Only its latest requests were looked at, so it may have more counters than these.',
  ];
  if (!storeDown)
    notes.push(
      ...(isUnmatched ? onNoMatch(admin, resolution, sources, wasShed) : []),
      found.partial &&
        "The other processes' recent requests could not be read, so some counters may be missing.",
      lacksLimit &&
        `The store holds counts but not limits, and no recent request of this client is known ${sources.seesAll ? 'to the dashboard' : 'to this process'}.` +
          (remedies.length > 0 ? ` With ${remedies.join(' or ')}, the dashboard can find the limit.` : ''),
      !sources.seesAll &&
        unseen.length > 0 &&
        `The combined keys of ${quoted(unseen)} are found only if they are blocked or this process has seen them. With fleet: true, it finds those of every process.`,
    );
  return notes.filter((note) => note !== false);
}
