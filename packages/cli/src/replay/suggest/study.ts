// The two passes over the whole log. The first finds what clients need. The second picks out the requests that limits
// of that size could refuse, so that the many trials which follow need play only those.
import type { Charge } from 'rate-limiter-core';
import type { Policy } from 'rate-limiter-core/kernel';
import { namedRules } from '../../named-rules';
import { Player } from '../player';
import type { Recording } from '../recording';
import type { Gap } from '../report';
import { type Demand, demandOf, type Goal, MARGINS, type Part } from './fit';
import { gauge, isMonotonic, whyFixed, withMargin } from './rules';
import { Survey } from './survey';
import type { Sample } from './trial';

const EARLIER_SHARE = 0.7;

export interface Study {
  readonly whole: Part;
  /** The first requests alone, and the rest to test their limits on. */
  readonly earlier: Part;
  readonly later: Sample;
  readonly matchedRules: ReadonlySet<string>;
  readonly gaps: readonly Gap[];
  readonly warnings: readonly string[];
}

interface Demands {
  readonly earlier: Demand;
  readonly whole: Demand;
}

async function demandsOf(given: Policy, recording: Recording, goal: Goal): Promise<Demands> {
  const rules = namedRules(given).filter((rule) => whyFixed(rule) === undefined);
  const survey = new Survey(rules);
  const earlierRequests = Math.round(recording.count * EARLIER_SHARE);
  const pathPlace = recording.needs.indexOf('path');
  let earlier: Demand;
  const player = new Player({ ...given, rules: rules.map(gauge) }, recording);
  await player.play(({ results }, _context, _status, { timeMs, facts }) => {
    survey.add(results, timeMs, facts[pathPlace]);
    if (survey.requests === earlierRequests) earlier = demandOf(survey, goal);
  });
  return { earlier: earlier!, whole: demandOf(survey, goal) };
}

/** A key that stayed within the lowest limits that will be tried is never refused, whatever happens to the others. */
function riskTest({ earlier, whole }: Demands, goal: Goal): (charges: readonly Charge[]) => boolean {
  // A trial must see these, to tell their requests from ordinary ones.
  const heavy = [...earlier.groups, ...whole.groups].flatMap((group) => group.heavy.map(({ key }) => key));
  const tests = new Map<string, (key: string) => boolean>();
  for (const { rules, ceilings } of whole.groups) {
    const limits = rules.map((rule) => {
      const least = Math.min(earlier.needed.get(rule.name) ?? 0, whole.needed.get(rule.name) ?? 0);
      return isMonotonic(rule) ? withMargin(least, goal.marginPercent ?? MARGINS[0]) : 0;
    });
    const test = (key: string): boolean => ceilings.mayExceed(key, limits) || heavy.includes(key);
    for (const [i, { name }] of rules.entries()) if (limits[i]! > 0) tests.set(name, test);
  }
  return (charges) => {
    let last: unknown;
    for (const { rule, key } of charges) {
      const test = tests.get(rule.name);
      // The rules of a group have one key and one test.
      if (test === undefined || (test !== last && test(key))) return true;
      last = test;
    }
    return false;
  };
}

export async function study(given: Policy, recording: Recording, goal: Goal): Promise<Study> {
  const demands = await demandsOf(given, recording, goal);
  const { earlier, whole } = demands;
  const isAtRisk = riskTest(demands, goal);
  const player = new Player(given, recording);
  const pathPlace = recording.needs.indexOf('path');
  const matchedRules = new Set<string>();
  let hasPaths = false;
  let seen = 0;
  let earlierAtRisk = 0;
  const atRisk = await player.filter((charges, isDenied, { facts }) => {
    hasPaths ||= typeof facts[pathPlace] === 'string';
    for (const { rule } of charges) matchedRules.add(rule.name);
    const isKept = isDenied || isAtRisk(charges);
    if (seen++ < earlier.requests && isKept) earlierAtRisk++;
    return isKept;
  });
  return {
    whole: {
      ...whole,
      given,
      sample: { requests: whole.requests, atRisk, warmUp: 0, hasPaths, listsClients: true },
    },
    earlier: {
      ...earlier,
      given,
      sample: { requests: earlier.requests, atRisk: atRisk.first(earlierAtRisk), warmUp: 0, hasPaths },
    },
    later: { requests: whole.requests - earlier.requests, atRisk, warmUp: earlierAtRisk, hasPaths },
    matchedRules,
    gaps: player.needs.gaps(),
    warnings: player.warnings(),
  };
}
