import { durationText, formatCount, formatPercent, formatTime } from 'rate-limiter-report/format';
import { printable, table } from '../terminal';
import type { RefusedClients, Report, RuleReport, TopClients } from './report';
import { countText, listedText, sizeText } from './wording';

function indented(text: string): string {
  return text.replace(/^(?=.)/gm, '  ');
}

function asides(counts: Record<string, number>): string {
  const parts = Object.entries(counts).filter(([, count]) => count > 0);
  return parts.map(([what, count]) => `, ${formatCount(count)} ${what}`).join('');
}

function topText(title: string, unit: string, { clients, approximate }: TopClients): string {
  if (clients.length === 0) return '';
  const rows = clients.map(({ key, count }) => [key, count]);
  return `\n${table([title, approximate ? `${unit}, at least` : unit], rows)}`;
}

function refusedText(title: string, refused: RefusedClients): string {
  if (refused.total.count === 0) return '';
  const rows = refused.clients.map(({ key, count, firstMs, lastMs }) => [
    key,
    count,
    formatTime(firstMs),
    formatTime(lastMs),
  ]);
  return `\n${table([title, 'Refused', 'First (UTC)', 'Last (UTC)'], rows)}${listedText(refused)}\n`;
}

function comparisonText({ comparison, comparisonNotes = [] }: RuleReport): string {
  if (comparison === undefined) return '';
  const head = ['Algorithm', 'Admitted', 'Peak in a window', 'Differs from exact log', 'Memory (estimated)'];
  const rows = comparison.map(({ algorithm, admitted, peak, differingShare, estimatedBytes }) => {
    return [algorithm, admitted, peak, formatPercent(differingShare), sizeText(estimatedBytes)];
  });
  return `\n${table(head, rows)}${comparisonNotes.map((note) => `${printable(note)}\n`).join('')}`;
}

function ruleText(rule: RuleReport): string {
  const { shadow, requests, admitted, refused, delayed } = rule;
  const mode = shadow ? ' (shadow: what it would do; it refuses nobody)' : '';
  const longest = delayed > 0 ? ` (up to ${durationText(rule.longestDelayMs)})` : '';
  const body = [
    `${formatCount(requests)} requests: ${formatCount(admitted)} admitted, ${formatCount(refused)} refused`,
    asides({ 'refused by other rules': rule.refusedByOthers }),
    `\nOf the admitted: ${formatCount(delayed)} delayed${longest}${asides({ 'on the soft limit': rule.soft })}`,
    `\n${countText(rule.clientsAffected)} of ${countText(rule.clients)} clients affected\n`,
    refusedText('Most refused', rule.refusedClients),
    topText('Busiest', 'Requests', rule.topRequested),
    comparisonText(rule),
  ];
  return `\n${printable(`Rule "${rule.name}", ${rule.algorithm}${mode}: ${rule.summary}`)}\n${indented(requests > 0 ? body.join('') : 'It applied to no request in the log.\n')}`;
}

export function warningLines(warnings: readonly string[]): string {
  return warnings.map((warning) => `warning: ${printable(warning)}\n`).join('');
}

/** The report for a terminal. What limits the figures comes last, where it is seen. */
export function reportText(report: Report): string {
  const { requests, admitted, refused, delayed, exempt, denied } = report;
  const warnings = [...report.gaps.map(({ message }) => message), ...report.warnings];
  return [
    `${formatCount(requests)} requests from ${formatTime(report.fromMs)} to ${formatTime(report.toMs)} UTC\n`,
    `${formatCount(admitted)} admitted${asides({ 'of them delayed': delayed, 'of them exempt': exempt })}\n`,
    `${formatCount(refused)} refused (${formatPercent(refused / requests)})${asides({ 'of them by the deny list': denied })}\n`,
    indented(refusedText('Denied', report.deniedClients)),
    ...report.rules.map(ruleText),
    warnings.length > 0 ? `\n${warningLines(warnings)}` : '',
  ].join('');
}
