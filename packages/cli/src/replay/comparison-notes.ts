import type { ParsedRule } from 'rate-limiter-core/rules';
import { allOf, formatCount } from 'rate-limiter-report/format';
import type { AlgorithmReport, RuleReport } from './report';

const LEFT_OUT = ['blockFor', 'lockout', 'soft', 'resetOnSuccess'] as const;

function verdicts(rows: readonly AlgorithmReport[], requests: number): string[] {
  const held = rows.filter(({ heldLimit }) => heldLimit).map(({ algorithm }) => algorithm);
  const over = rows
    .filter(({ heldLimit }) => !heldLimit)
    .map(({ algorithm, peak }) => `${algorithm} (${formatCount(peak)})`);
  if (over.length === 0 && rows.every(({ admitted }) => admitted === requests))
    return ['No client went over the limit, so this log does not tell the algorithms apart.'];
  if (over.length === 0) return ['Every algorithm held the limit in every span of one window.'];
  return [
    `${allOf(held)} held the limit in every span of one window.`,
    `${allOf(over)} let a client have more than the limit within one window.`,
  ];
}

function difference(rule: ParsedRule, report: RuleReport, alone: number): string {
  const fields = LEFT_OUT.filter((field) => rule[field]).map((field) => `its ${field}`);
  const others = report.refusedByOthers > 0 || fields.length === 0 ? ['the other rules'] : [];
  return `The rule admitted ${formatCount(report.admitted)}, but its ${rule.algorithm} row says ${formatCount(alone)}, because each row runs the algorithm alone, without ${allOf([...fields, ...others])}.`;
}

/** What the rows of a comparison come to, in words. */
export function comparisonNotes(
  rule: ParsedRule,
  report: RuleReport,
  rows: readonly AlgorithmReport[],
): string[] {
  if (report.requests === 0) return [];
  const alone = rows.find(({ algorithm }) => algorithm === rule.algorithm)?.admitted ?? report.admitted;
  return [
    ...verdicts(rows, report.requests),
    ...(alone === report.admitted ? [] : [difference(rule, report, alone)]),
  ];
}
