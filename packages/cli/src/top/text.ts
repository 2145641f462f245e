import {
  type ClientRow,
  type LimiterSnapshot,
  type ListName,
  type OverloadSummary,
  type Ranking,
  type Reason,
  summarizeOverload,
} from 'rate-limiter-monitor/internal';
import { counted, formatCount, formatTime } from 'rate-limiter-report/format';
import { printable, table } from '../terminal';

const TITLES: Record<ListName, string> = { heaviest: 'Heaviest', refused: 'Refused', shadow: 'Would refuse' };

const REASONS: Record<Reason, string> = {
  limit: 'over its limit',
  blocked: 'blocked',
  global: 'global limit',
  denied: 'deny list',
  store: 'store unavailable',
  overload: 'overload',
};

function rankingText(name: ListName, { rows, available, clients, approximate }: Ranking): string {
  if (rows.length === 0) return `${TITLES[name]}: ${approximate ? 'too many clients to list' : 'nobody'}\n`;
  const hasLabels = rows.some(({ label }) => label !== null);
  const hasRules = rows.some(({ rule }) => rule !== null);
  const hasReasons = name !== 'heaviest';
  const cells = ({ key, label, rule, reason, count }: ClientRow): (string | number)[] => [
    ...(hasLabels ? [label ?? '-'] : []),
    key ?? '(unknown)',
    ...(hasRules ? [rule ?? '-'] : []),
    ...(reason === null ? [] : [REASONS[reason]]),
    count,
  ];
  const head = [
    ...(hasLabels ? ['Client'] : []),
    'Key',
    ...(hasRules ? ['Rule'] : []),
    ...(hasReasons ? ['Reason'] : []),
    'Requests',
  ];
  const size = approximate
    ? `at least ${counted(clients, 'client')}, and the counts may be too low`
    : counted(clients, 'client');
  const more = available > rows.length ? `Add --rows ${available} for the rest.\n` : '';
  return `${TITLES[name]}: ${size}\n${table(head, rows.map(cells))}${more}`;
}

function reportingText(count: number): string {
  if (count === 0) return 'No process is reporting.';
  return count === 1 ? '1 process is reporting.' : `${formatCount(count)} processes are reporting.`;
}

function overloadLines({ now, processes, shed, shedTotal }: OverloadSummary): string[] {
  const priorities = Object.entries(shed).map(([priority, count]) => `${formatCount(count)} ${priority}`);
  const lines = shedTotal > 0 ? [`Shed under overload, by priority: ${priorities.join(', ')}.`] : [];
  if (now === undefined) return lines;
  const limit = now.limit > 0 ? `a limit of ${formatCount(now.limit)} at once` : 'no concurrency limit';
  return [
    ...lines,
    `Overloaded processes: ${formatCount(processes.overloaded)} of ${formatCount(processes.all)}, with ` +
      `${formatCount(now.inFlight)} in flight, ${formatCount(now.queued)} queued and ${limit}.`,
  ];
}

function limiterText(snapshot: LimiterSnapshot): string {
  const { rules, coverage, traffic, clients } = snapshot;
  const overload = summarizeOverload(snapshot);
  const { admitted, delayed, refused, shadow } = traffic.totals;
  const since = `${formatTime(traffic.startMs)} UTC`;
  const lines = [
    `Rules: ${rules.join(', ') || 'none'}`,
    reportingText(coverage.processes.length),
    `${counted(admitted + delayed + refused, 'request')} since ${since}: ${formatCount(admitted)} admitted, ` +
      `${delayed > 0 ? `${formatCount(delayed)} delayed, ` : ''}${formatCount(refused)} refused.`,
    ...(shadow > 0 ? [`Shadow rules would refuse ${formatCount(shadow)} more.`] : []),
    ...(overload === undefined ? [] : overloadLines(overload)),
    ...coverage.notes,
  ];
  const lists = (Object.keys(TITLES) as ListName[])
    // Only rules fill the other two lists.
    .filter((name) => name === 'refused' || rules.length > 0 || clients[name].rows.length > 0)
    .map((name) => rankingText(name, clients[name]));
  return [`${lines.map(printable).join('\n')}\n`, ...lists].join('\n');
}

export function topText(limiters: readonly LimiterSnapshot[]): string {
  return limiters.map(limiterText).join('\n\n');
}
