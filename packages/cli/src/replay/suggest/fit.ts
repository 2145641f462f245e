import type { Policy } from 'rate-limiter-core/kernel';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { namedRules } from '../../named-rules';
import { type HeavyClient, heavyClients } from './heavy-clients';
import type { Recording } from './recording';
import { withLimit } from './rules';
import { type Group, survey } from './survey';
import { type Trial, trial } from './trial';

/** The margins that are tried in turn, in percent. */
export const MARGINS = [50, 100, 200, 400, 900] as const;
/** Most of a page load is static files, so this keeps the loss of ordinary browsing under twice as much. */
export const MOST_STATIC_FILES_REFUSED = 0.01;

export interface Goal {
  /** The least share of the clients to leave untouched. */
  readonly percent: number;
  /** A share that the user asked for holds even if it lets a flood through. */
  readonly isShareGiven: boolean;
  /** Without one, the first of `MARGINS` that spares page loads is taken. */
  readonly marginPercent: number | undefined;
}

export interface FittedGroup extends Group {
  /** For each rule, before the margin. */
  readonly needed: readonly (number | undefined)[];
  readonly heavy: readonly HeavyClient[];
  /** The keys of the floods that had no say in the limits. */
  readonly leftOut: readonly string[];
}

export interface Fit {
  readonly policy: Omit<Policy, 'rules'> & { readonly rules: readonly NamedRule[] };
  readonly fittedRules: ReadonlySet<string>;
  readonly marginPercent: number;
  readonly groups: readonly FittedGroup[];
  readonly spanMs: number;
  /** On the requests that it was fitted to. */
  readonly trial: Trial;
}

function fitGroup(group: Group, requests: number, { percent, isShareGiven }: Goal): FittedGroup {
  const heavy = heavyClients(group, requests);
  const floods = heavy.filter(({ isFlood }) => isFlood).map(({ key }) => key);
  const leftOut = isShareGiven ? floods.slice(0, group.peaks.spare(percent / 100)) : floods;
  return { ...group, heavy, leftOut, needed: group.peaks.limitsFor(percent / 100, leftOut) };
}

function sparesPageLoads({ trial: { ordinary } }: Fit): boolean {
  return ordinary.refusedStaticFiles <= MOST_STATIC_FILES_REFUSED * ordinary.requests;
}

/** The policy with limits that suit the requests. */
export async function fit(given: Policy, recording: Recording, goal: Goal): Promise<Fit> {
  const { groups: surveyed, spanMs } = await survey(given, recording);
  const groups = surveyed.map((group) => fitGroup(group, recording.count, goal));
  const peaks = new Map(
    groups.flatMap(({ rules, needed }) => rules.map(({ name }, i) => [name, needed[i]] as const)),
  );
  const fittedRules = new Set([...peaks.keys()].filter((name) => peaks.get(name) !== undefined));
  const setAside = new Set(groups.flatMap(({ heavy }) => heavy.map(({ key }) => key)));

  async function attempt(marginPercent: number): Promise<Fit> {
    const rules = namedRules(given).map((rule) =>
      fittedRules.has(rule.name) ? withLimit(rule, peaks.get(rule.name)!, marginPercent) : rule,
    );
    const policy = { ...given, rules };
    return {
      policy,
      fittedRules,
      marginPercent,
      groups,
      spanMs,
      trial: await trial(policy, recording, { fittedRules, setAside }),
    };
  }

  const first = await attempt(goal.marginPercent ?? MARGINS[0]);
  if (goal.marginPercent !== undefined || sparesPageLoads(first)) return first;

  // A client that even the widest margin refuses is not browsing, and must not widen the margin for everyone.
  const widest = await attempt(MARGINS.at(-1)!);
  const beyondReach = widest.trial.clients.ranked(Infinity);
  for (const { key } of beyondReach) setAside.add(key);
  for (const marginPercent of MARGINS.slice(beyondReach.length > 0 ? 0 : 1, -1)) {
    const candidate = await attempt(marginPercent);
    if (sparesPageLoads(candidate)) return candidate;
  }
  return widest;
}

/** The heavy clients of which the rules admit more than they refuse. */
export function heavyAndAdmitted({ groups, trial: { clients } }: Fit): HeavyClient[] {
  return groups
    .flatMap(({ heavy }) => heavy)
    .filter(({ key, requests }) => clients.countOf(key) < requests / 2);
}
