import type { Policy } from 'rate-limiter-core/kernel';
import type { Traffic } from '../../logs/traffic';
import { needsOfAll } from '../needs';
import { requestsOf } from '../requests';
import { unmatchedWarning } from '../wording';
import { doubtsOf } from './doubts';
import { type Fit, fit, type Goal } from './fit';
import { type Backtest, clientNotes, notesOf } from './notes';
import { Recording } from './recording';
import { written } from './rules';
import { Spool } from './spool';
import { fitStartingRules } from './starting-rules';
import { trial } from './trial';

const EARLIER_SHARE = 0.7;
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

type Fitter = (recording: Recording) => Promise<Fit>;

/** The whole method runs again on the earlier requests, so that nothing of the later ones shapes what is tested. */
async function backtest(fitTo: Fitter, recording: Recording): Promise<Backtest | undefined> {
  if (recording.count < LEAST_REQUESTS_TO_TEST) return undefined;
  const warmUp = Math.round(recording.count * EARLIER_SHARE);
  const earlier = await fitTo(recording.first(warmUp));
  const { policy, fittedRules } = earlier;
  if (fittedRules.size === 0) return undefined;
  return { earlier, later: await trial(policy, recording, { fittedRules, warmUp }) };
}

function warningsOf({ policy, trial: { gaps, warnings, matchedRules } }: Fit): string[] {
  const unmatched = policy.rules.filter(
    ({ name }) => !matchedRules.has(name) && !gaps.some(({ rule, skipped }) => skipped && rule === name),
  );
  return [...gaps.map(({ message }) => message), ...warnings, ...unmatched.map(unmatchedWarning)];
}

/** The given rules, or a few by address, with limits that suit the traffic. */
export async function suggest(
  given: Policy | undefined,
  traffic: Traffic,
  goal: Goal,
  announce: (stage: string) => void,
): Promise<Suggestion> {
  const needs = [...new Set([...needsOfAll(given?.rules ?? []), 'path', 'header:user-agent'])];
  const fitTo: Fitter = (part) =>
    given === undefined ? fitStartingRules(part, goal) : fit(given, part, goal);
  const spool = new Spool();
  try {
    const recording = await Recording.of(requestsOf(traffic, needs), spool);
    announce('fitting limits');
    const whole = await fitTo(recording);
    announce('testing on the later ones');
    const { exempt, deny, rules } = whole.policy;
    return {
      file: { version: 1, exempt, deny, rules: rules.map(written) },
      doubts: doubtsOf(whole, goal),
      notes: notesOf(whole, await backtest(fitTo, recording), goal),
      clients: clientNotes(whole.trial),
      warnings: [...traffic.warnings(), ...warningsOf(whole)],
    };
  } finally {
    await spool.close();
  }
}
