import { counted, formatCount, formatPercent, formatTime, timeLeft } from 'rate-limiter-report/format';
import type { RefusedClients, Report, RuleReport } from '../replay/report';
import { countText, listedText, sizeText } from '../replay/wording';
import type { ClientsView, ComparisonView, FigureView, SectionView, Tone, View } from './view';

const MOST_FILES_NAMED = 10;

function percent(part: number, whole = 1): string {
  return formatPercent(whole === 0 ? 0 : part / whole);
}

function figure(label: string, value: string | number, note: string, tone?: Tone): FigureView {
  return { label, value, note, tone };
}

function refusedList(
  title: string,
  column: string,
  refused: RefusedClients,
  tone: Tone,
): ClientsView | undefined {
  return refused.total.count > 0
    ? { title, column, tone, note: listedText(refused), clients: refused.clients }
    : undefined;
}

function comparisonOf(rule: RuleReport): ComparisonView | undefined {
  const rows = rule.comparison?.map(({ algorithm, admitted, peak, differingShare, estimatedBytes }) => ({
    algorithm,
    mark: algorithm !== rule.algorithm ? '' : admitted === rule.admitted ? 'this rule' : 'this rule, alone',
    admitted,
    peak,
    differs: percent(differingShare),
    memory: sizeText(estimatedBytes),
  }));
  return rows && { rows, notes: rule.comparisonNotes ?? [] };
}

function detailsOf(rule: RuleReport): SectionView {
  const { shadow, requests, admitted, refused, refusedByOthers, delayed, soft, clients, clientsAffected } =
    rule;
  const [refusal, tone] = shadow
    ? (['Would be refused', 'shadow'] as const)
    : (['Refused', 'refused'] as const);
  const share = (part: number): string => `${percent(part, requests)} of ${formatCount(requests)}`;
  const figures = [
    figure('Admitted', admitted, share(admitted), 'admitted'),
    figure(refusal, refused, share(refused), tone),
    refusedByOthers > 0 && figure('Refused by other rules', refusedByOthers, share(refusedByOthers)),
    delayed > 0 &&
      figure(
        shadow ? 'Would be delayed' : 'Delayed',
        delayed,
        `for up to ${timeLeft(rule.longestDelayMs)}`,
        'delayed',
      ),
    soft > 0 && figure('On the overdraft', soft, share(soft)),
    figure(
      'Clients affected',
      countText(clientsAffected),
      `${percent(clientsAffected.count, clients.count)} of ${countText(clients)}`,
    ),
  ];
  return {
    figures: figures.filter((each) => each !== false),
    chart: { ...rule.series, shadow },
    comparison: comparisonOf(rule),
    refused: refusedList(
      shadow ? 'Clients that would be refused' : 'Refused clients',
      refusal,
      rule.refusedClients,
      tone,
    ),
    heaviest: {
      title: 'Heaviest clients',
      column: 'Requests',
      tone: 'admitted',
      note: rule.topRequested.approximate
        ? 'There were too many clients to follow, so these counts may be low.'
        : '',
      clients: rule.topRequested.clients,
    },
  };
}

export function viewOf(report: Report): View {
  const { requests, admitted, refused, delayed, denied, exempt, series, rules } = report;
  const note = (part: number, listed = 0, list = ''): string =>
    percent(part, requests) + (listed > 0 ? `, with ${formatCount(listed)} ${list}` : '');
  // A lone rule that sees every request has the same chart.
  const isRepeated = rules.length === 1 && !rules[0]!.shadow && rules[0]!.requests === requests;
  const files = report.files.map(({ name }) => (name === '-' ? 'standard input' : name));
  const sources = files.length > MOST_FILES_NAMED ? counted(files.length, 'file') : files.join(', ');
  return {
    subtitle: `${formatTime(report.fromMs)} to ${formatTime(report.toMs)} UTC, from ${sources}`,
    totals: {
      figures: [
        figure('Requests', requests, `through ${counted(rules.length, 'rule')}`),
        figure('Admitted', admitted, note(admitted, exempt, 'exempt'), 'admitted'),
        figure('Refused', refused, note(refused, denied, 'denied'), 'refused'),
        figure('Delayed', delayed, note(delayed), 'delayed'),
      ],
      chart: isRepeated ? undefined : { ...series, shadow: false },
      refused: refusedList('Denied clients', 'Refused', report.deniedClients, 'refused'),
    },
    cautions: [...report.gaps.map(({ message }) => message), ...report.warnings],
    rules: rules.map((rule) => {
      const { name, algorithm, shadow, summary } = rule;
      return { name, algorithm, shadow, summary, details: rule.requests > 0 ? detailsOf(rule) : undefined };
    }),
  };
}
