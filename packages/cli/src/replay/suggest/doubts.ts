import { counted, durationText, formatCount, formatPercent, timeLeft } from 'rate-limiter-report/format';
import { type Fit, type FittedGroup, type Goal, heavyAndAdmitted } from './fit';

const DAY_MS = 86_400_000;
const PERIODS_MS: Record<string, number> = { day: DAY_MS, week: 7 * DAY_MS, month: 28 * DAY_MS };
const MOST_REFUSED = 0.02;

function fewClients({ kind, peaks }: FittedGroup, percent: number): string[] {
  if (kind === 'global' || peaks.sampled < 1) return [];
  if (peaks.size === 1) {
    const advice = kind === 'ip' ? ' If that client is a proxy, see --trust-proxy.' : '';
    return [
      `By ${kind}, the log has a single client, so it cannot support a suggestion: the limits describe only that client.${advice}`,
    ];
  }
  if (percent === 100 || peaks.spare(percent / 100) > 0) return [];
  const enough = Math.ceil(100 / (100 - percent) - 1e-6);
  return [
    `By ${kind}, the log has ${counted(peaks.size, 'client')}, too few for a share of ${percent}%, which takes ${formatCount(enough)}. The limits rest on the busiest ones alone. Use a longer log, or a lower --share.`,
  ];
}

function shortLog({ policy, fittedRules, spanMs }: Fit): string[] {
  return policy.rules.flatMap(({ name, window }) => {
    const [windowMs, text] =
      typeof window === 'number'
        ? [window, durationText(window)]
        : [PERIODS_MS[String(window)]!, `a ${String(window)}`];
    if (!fittedRules.has(name) || spanMs >= windowMs) return [];
    return `The log covers ${timeLeft(spanMs)}, less than the window of rule "${name}" (${text}), so that limit is likely too low. Use a longer log, or remove the rule.`;
  });
}

function admittedFloods(fit: Fit): string[] {
  const { requests: all, clients } = fit.trial;
  return heavyAndAdmitted(fit).map(
    ({ key, requests }) =>
      `${key} sent ${formatPercent(requests / all)} of the requests, and these rules refuse only ${formatCount(clients.countOf(key))} of its ${formatCount(requests)}. If it is a flood, lower --share or --margin, or put it on the deny list.`,
  );
}

function manyRefusals({ groups, trial }: Fit): string[] {
  const heavy = groups
    .flatMap((group) => group.heavy)
    .reduce((sum, { key }) => sum + trial.clients.countOf(key), 0);
  if (trial.refused - trial.refusedAnyway - heavy < MOST_REFUSED * trial.requests) return [];
  return [
    `These rules refuse ${formatPercent(trial.refused / trial.requests)} of the requests. Read the list of refused clients before you deploy them, and raise --share or --margin if those are customers.`,
  ];
}

/** The reasons not to deploy a suggestion as it stands. */
export function doubtsOf(fit: Fit, { percent }: Goal): string[] {
  if (fit.trial.requests === 1)
    return ['The log has a single request, so it cannot support a suggestion. Do not deploy these limits.'];
  return [
    ...fit.groups.flatMap((group) => fewClients(group, percent)),
    ...shortLog(fit),
    ...admittedFloods(fit),
    ...manyRefusals(fit),
  ];
}
