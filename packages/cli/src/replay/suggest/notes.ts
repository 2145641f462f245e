import { allOf, counted, formatCount, formatPercent } from 'rate-limiter-report/format';
import { countText } from '../wording';
import { type Fit, type FittedGroup, type Goal, MARGINS, MOST_STATIC_FILES_REFUSED } from './fit';
import { whyFixed, withMargin } from './rules';
import type { Trial } from './trial';

const MOST_LISTED = 100;

/** Limits that were fitted to the earlier requests, and what they did to the rest. */
export interface Backtest {
  readonly earlier: Fit;
  readonly later: Trial;
}

function refusalText({ requests, refused, staticFiles, hasPaths, clients }: Trial): string {
  if (refused === 0) return `none of ${counted(requests, 'request')}`;
  const count = clients.count();
  const whom = `${countText(count)} client${count.count === 1 ? '' : 's'}`;
  const files = hasPaths
    ? `Static files are ${formatCount(staticFiles)} of those (${formatPercent(staticFiles / refused)})`
    : 'The log has no paths to tell static files by';
  return `${formatCount(refused)} of ${counted(requests, 'request')} (${formatPercent(refused / requests)}), from ${whom}. ${files}`;
}

function marginNotes({ marginPercent, fittedRules }: Fit, goal: Goal): string[] {
  if (fittedRules.size === 0) return [];
  const margin = `Each limit has a margin of ${marginPercent}% over what those clients needed.`;
  if (goal.marginPercent !== undefined || marginPercent === MARGINS[0]) return [margin];
  return [
    margin,
    `With less, over ${MOST_STATIC_FILES_REFUSED * 100}% of ordinary requests were refused static files.`,
  ];
}

function groupNotes({ kind, peaks, heavy, leftOut, needed }: FittedGroup, fit: Fit): string[] {
  const limits = needed.map((peak) => peak && withMargin(peak, fit.marginPercent));
  const clients = counted(peaks.size, 'client');
  const whole = peaks.sampled < 1 ? `a sample of ${clients} (1 in ${1 / peaks.sampled})` : clients;
  const floods = heavy.filter(({ key }) => leftOut.includes(key));
  return [
    `By ${kind}, the new limits leave at least ${formatCount(peaks.size - peaks.countAbove(limits))} of ${whole} untouched.`,
    ...floods.map(
      ({ key, requests }) =>
        `${key} sent ${formatPercent(requests / fit.trial.requests)} of the requests, at least twice as fast as any ordinary client, so it was left out of the fit as a flood.`,
    ),
  ];
}

function backtestNotes(backtest: Backtest | undefined): string[] {
  if (backtest === undefined)
    return ['The limits were not tested on a later part of the log, since it has too few requests for them.'];
  const { policy, fittedRules, marginPercent, trial } = backtest.earlier;
  const tested = policy.rules
    .filter(({ name }) => fittedRules.has(name))
    .map((rule) => `"${rule.name}" at ${formatCount(Number(rule.limit))}`);
  return [
    `As a test, limits were fitted to the first ${counted(trial.requests, 'request')} alone: ${allOf(tested)} (margin ${marginPercent}%).`,
    `In the rest of the log, those refuse ${refusalText(backtest.later)}.`,
    'The limits printed here are fitted to the whole log, so that result tests the method and not these numbers.',
  ];
}

/** How the limits were chosen, and what they do. */
export function notesOf(fit: Fit, backtest: Backtest | undefined, goal: Goal): string[] {
  const { policy, fittedRules, groups, trial } = fit;
  const beyondShare = groups.some(({ peaks, leftOut }) => leftOut.length > peaks.spare(goal.percent / 100));
  const unchanged = policy.rules.filter(({ name }) => !fittedRules.has(name));
  return [
    `Suggested to leave ${goal.percent}% of the log's clients untouched${beyondShare ? ', not counting floods' : ''}.`,
    ...marginNotes(fit, goal),
    ...groups.flatMap((group) => groupNotes(group, fit)),
    ...unchanged.map(
      (rule) =>
        `Rule "${rule.name}" is unchanged, and outside that count: ${whyFixed(rule) ?? 'it could be applied to no request in the log'}.`,
    ),
    '',
    `On this log, these rules refuse ${refusalText(trial)}.`,
    ...(trial.refusedAnyway > 0
      ? [`The deny list and the unchanged rules account for ${counted(trial.refusedAnyway, 'refusal')}.`]
      : []),
    ...(policy.rules.some(({ mode }) => mode === 'shadow')
      ? ['Shadow rules count here as if they were enforced.']
      : []),
    '',
    ...backtestNotes(backtest),
  ];
}

/** Who is refused, so that the reader can tell customers from abusers. */
export function clientNotes({ clients, hasPaths }: Trial): string[] {
  const listed = clients.ranked(MOST_LISTED);
  const total = clients.count();
  if (listed.length === 0) return [];
  const quoted = (texts: readonly string[]): string =>
    texts.map((text) => JSON.stringify(text)).join(', ') || 'none logged';
  return [
    '',
    total.count > listed.length
      ? `The ${listed.length} most refused of ${countText(total)} clients (replay with --rules lists more):`
      : 'The refused clients:',
    ...listed.flatMap(({ key, count, detail }) => [
      `  ${key}: ${total.approximate ? 'at least ' : ''}${formatCount(count)} refused${hasPaths ? `, ${formatCount(detail!.staticFiles)} of them static files` : ''}`,
      `    User agent: ${quoted(detail!.agents.ranked(2).map(({ key }) => key))}`,
      `    Top paths: ${quoted(detail!.paths.ranked(3).map(({ key }) => key))}`,
    ]),
  ];
}
