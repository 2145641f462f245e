import type { Policy } from 'rate-limiter-core/kernel';
import type { NamedRule } from 'rate-limiter-limiter/admin';
import { namedRules } from '../../named-rules';
import { type HeavyClient, heavyClients } from './heavy-clients';
import { withLimit } from './rules';
import type { Group, Survey } from './survey';
import { type Sample, type Trial, trial } from './trial';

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

/** What the clients needed, up to some point of the log. */
export interface Demand {
  readonly requests: number;
  readonly spanMs: number;
  readonly groups: readonly FittedGroup[];
  /** For each rule that can be fitted, before the margin. */
  readonly needed: ReadonlyMap<string, number>;
}

/** All that is known of the requests that a policy is to be fitted to. */
export interface Part extends Demand {
  readonly given: Policy;
  readonly sample: Sample;
}

export interface Fit extends Part {
  readonly policy: Omit<Policy, 'rules'> & { readonly rules: readonly NamedRule[] };
  readonly fittedRules: ReadonlySet<string>;
  readonly marginPercent: number;
  /** On the requests that it was fitted to. */
  readonly trial: Trial;
}

function fitGroup(group: Group, requests: number, { percent, isShareGiven }: Goal): FittedGroup {
  const heavy = heavyClients(group, requests);
  const floods = heavy.filter(({ isFlood }) => isFlood).map(({ key }) => key);
  const leftOut = isShareGiven ? floods.slice(0, group.peaks.spare(percent / 100)) : floods;
  return { ...group, heavy, leftOut, needed: group.peaks.limitsFor(percent / 100, leftOut) };
}

export function demandOf({ requests, spanMs, groups: surveyed }: Survey, goal: Goal): Demand {
  const groups = surveyed.map((group) => fitGroup(group, requests, goal));
  const peaks = groups.flatMap(({ rules, needed }) =>
    needed.flatMap((peak, i) => (peak === undefined ? [] : [[rules[i]!.name, peak] as const])),
  );
  return { requests, spanMs, groups, needed: new Map(peaks) };
}

function sparesPageLoads({ trial: { ordinary } }: Fit): boolean {
  return ordinary.refusedStaticFiles <= MOST_STATIC_FILES_REFUSED * ordinary.requests;
}

/** The policy with limits that suit the requests. */
export async function fit(part: Part, goal: Goal): Promise<Fit> {
  const { given, groups, needed, sample } = part;
  const fittedRules = new Set(needed.keys());
  const setAside = new Set(groups.flatMap(({ heavy }) => heavy.map(({ key }) => key)));

  async function attempt(marginPercent: number): Promise<Fit> {
    const rules = namedRules(given).map((rule) =>
      fittedRules.has(rule.name) ? withLimit(rule, needed.get(rule.name)!, marginPercent) : rule,
    );
    const policy = { ...given, rules };
    return {
      ...part,
      policy,
      fittedRules,
      marginPercent,
      trial: await trial(policy, sample, fittedRules, setAside),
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
