import { MAX_LIMIT, type ParsedRule, type Policy, traitsOf } from 'rate-limiter-core/internal';
import { durationText } from '../duration';
import { type NamedRule, namedRules } from '../named-rules';
import { counted, figure } from '../numbers';
import { Peaks } from './peaks';
import type { Traffic } from '../logs/traffic';
import { Player } from './player';

/** Clients followed exactly, times the rules that follow them. */
const MOST_PEAKS = 600_000;
const MOST_CLIENTS = 200_000;

const STARTING_POLICY: Policy = {
  rules: Object.entries({ burst: 10_000, minute: 60_000, hour: 3_600_000 }).map(([name, window]) => {
    return { name, algorithm: 'sliding-window', limit: 1, window };
  }),
};

interface Suggestion {
  /** The content of a rules file. */
  readonly file: object;
  /** How the limits were chosen. */
  readonly notes: readonly string[];
  readonly warnings: readonly string[];
}

function whyFixed({ algorithm, limit }: NamedRule): string | undefined {
  if (traitsOf(algorithm).holdsSlots) return 'replay cannot run a concurrency rule';
  if (traitsOf(algorithm).delays) return 'a queue delays clients at any limit';
  if (limit === 'unlimited') return 'it is unlimited on purpose';
  if (typeof limit === 'string') return 'its limit is an attribute';
  if (typeof limit !== 'number') return 'its limit is a table';
  return limit === 0 ? 'it refuses everything on purpose' : undefined;
}

/**
 * The rule with no limit, so that what it has in use is the least limit that admits the request. What a bucket uses
 * depends on its limit, but it admits all that a sliding window of the same limit does.
 */
function gauge(rule: NamedRule): NamedRule {
  const { name, window, key, cost, match, count, resetOnSuccess, align, timeZone, anchor } = rule;
  const algorithm = traitsOf(rule.algorithm).refills ? 'sliding-window' : rule.algorithm;
  return {
    name,
    algorithm,
    limit: MAX_LIMIT,
    window,
    key,
    cost,
    match,
    count,
    resetOnSuccess,
    align,
    timeZone,
    anchor,
  };
}

function withLimit(rule: NamedRule, peak: number): NamedRule {
  // With `count`, a block starts on reaching the limit, not on passing it.
  const blocksEarly = (rule.blockFor ?? rule.lockout) !== undefined && (rule.count ?? 'all') !== 'all';
  return { ...rule, limit: Math.min(MAX_LIMIT, peak + Number(blocksEarly)), burst: undefined };
}

function written({ name, algorithm, limit, window, ...rest }: ParsedRule): object {
  const text = (value: unknown): unknown => (typeof value === 'number' ? durationText(value) : value);
  const soft = rest.soft && { ...rest.soft, window: text(rest.soft.window) };
  const lockout = Array.isArray(rest.lockout) ? rest.lockout.map(text) : text(rest.lockout);
  const durations = { soft, lockout, blockFor: text(rest.blockFor), maxWait: text(rest.maxWait) };
  return { name, algorithm, limit, window: text(window), ...rest, ...durations };
}

function keyKind({ key = 'ip' }: NamedRule): string {
  return [key]
    .flat()
    .map((part) => String(part).replace(/^header:.*/, (header) => header.toLowerCase()))
    .join(' and ');
}

/** The policy's rules, or three by address, with limits that leave `share` (0 to 1) of the clients untouched. */
export async function suggest(
  given: Policy | undefined,
  traffic: Traffic,
  share: number,
): Promise<Suggestion> {
  const policy = given ?? STARTING_POLICY;
  const rules = namedRules(policy);
  const tunable = rules.filter((rule) => whyFixed(rule) === undefined);
  const mostClients = Math.min(MOST_CLIENTS, MOST_PEAKS / tunable.length);
  const groups = [...new Set(tunable.map(keyKind))].map((kind) => {
    const members = tunable.filter((rule) => keyKind(rule) === kind);
    return { kind, members, peaks: new Peaks(members.length, mostClients) };
  });
  const seats = new Map(
    groups.flatMap(({ members, peaks }) =>
      members.map(({ name }, place) => [name, { peaks, place }] as const),
    ),
  );

  const player = new Player({ ...policy, rules: tunable.map(gauge) }, traffic);
  await player.play(({ results }) => {
    for (const { rule, key, limit, remaining } of results) {
      const { peaks, place } = seats.get(rule)!;
      peaks.note(key, place, limit - remaining);
    }
  });

  const tuned = new Map<string, NamedRule>();
  const notes: string[] = [];
  for (const { kind, members, peaks } of groups) {
    if (peaks.size === 0) continue;
    const { limits, touched } = peaks.limitsFor(share);
    members.forEach((rule, i) => limits[i] !== undefined && tuned.set(rule.name, withLimit(rule, limits[i])));
    const clients = counted(peaks.size, 'client');
    const whole = peaks.sampled < 1 ? `a sample of ${clients} (1 in ${1 / peaks.sampled})` : clients;
    notes.push(
      `By ${kind}, the new limits leave at least ${figure(peaks.size - touched)} of ${whole} untouched.`,
    );
  }
  for (const rule of rules.filter(({ name }) => !tuned.has(name))) {
    const reason = whyFixed(rule) ?? 'it could be applied to no request in the log';
    notes.push(`Rule "${rule.name}" is unchanged, and outside that count: ${reason}.`);
  }
  const { exempt, deny } = policy;
  return {
    file: { version: 1, exempt, deny, rules: rules.map((rule) => written(tuned.get(rule.name) ?? rule)) },
    notes,
    warnings: [...player.needs.gaps().map(({ message }) => message), ...player.warnings()],
  };
}
