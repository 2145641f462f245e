import type { Policy } from 'rate-limiter-core/kernel';
import type { Need } from '../../logs/entry';
import { needsOfAll } from '../needs';
import type { Recording } from '../recording';
import { unmatchedWarning } from '../wording';
import { doubtsOf } from './doubts';
import { type Fit, fit, type Goal } from './fit';
import { type Backtest, clientNotes, notesOf } from './notes';
import { written } from './rules';
import { fitStartingRules } from './starting-rules';
import { type Study, study } from './study';
import { trial } from './trial';

const LEAST_REQUESTS_TO_TEST = 100;

interface Suggestion {
  /** The content of a rules file. */
  readonly file: object;
  /** The reasons not to deploy it as it stands. */
  readonly doubts: readonly string[];
  /** Lines on how the limits were chosen, and what they refuse. */
  readonly notes: readonly string[];
  /** Lines on whom they refuse. */
  readonly clients: readonly string[];
  /** What makes the figures less than exact. */
  readonly warnings: readonly string[];
}

function warningsOf({ policy, trial }: Fit, { gaps, warnings, matchedRules }: Study): string[] {
  const unmatched = policy.rules.filter(
    ({ name }) => !matchedRules.has(name) && !gaps.some(({ rule, skipped }) => skipped && rule === name),
  );
  return [
    ...gaps.map(({ message }) => message),
    ...warnings,
    ...trial.warnings,
    ...unmatched.map(unmatchedWarning),
  ];
}

export function needsToSuggest(given: Policy | undefined): Need[] {
  return [...new Set([...needsOfAll(given?.rules ?? []), 'path', 'header:user-agent'])];
}

/** The given rules, or a few by address, with limits that suit the traffic. */
export async function suggest(
  given: Policy | undefined,
  recording: Recording,
  goal: Goal,
): Promise<Suggestion> {
  const studies = new Map<Policy, Study>();

  function fitTo(part: 'whole' | 'earlier'): Promise<Fit> {
    async function fitPolicy(policy: Policy): Promise<Fit> {
      if (!studies.has(policy)) studies.set(policy, await study(policy, recording, goal));
      return fit(studies.get(policy)![part], goal);
    }
    return given === undefined ? fitStartingRules(fitPolicy) : fitPolicy(given);
  }

  /** The whole method runs again on the earlier requests, so that nothing of the later ones shapes what is tested. */
  async function backtest(): Promise<Backtest | undefined> {
    if (recording.count < LEAST_REQUESTS_TO_TEST) return undefined;
    const earlier = await fitTo('earlier');
    if (earlier.fittedRules.size === 0) return undefined;
    const { later } = studies.get(earlier.given)!;
    return { earlier, later: await trial(earlier.policy, later, earlier.fittedRules) };
  }

  const whole = await fitTo('whole');
  const { exempt, deny, rules } = whole.policy;
  return {
    file: { version: 1, exempt, deny, rules: rules.map(written) },
    doubts: doubtsOf(whole, goal),
    notes: notesOf(whole, await backtest(), goal),
    clients: clientNotes(whole.trial),
    warnings: warningsOf(whole, studies.get(whole.given)!),
  };
}
