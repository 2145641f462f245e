import { counted } from 'rate-limiter-report/format';
import type { Overrides, RuleSummary } from '../protocol';
import { badge, byId, element, empty, muted, ruleName, table } from './elements';
import { fill } from './fill';
import { overrideMark } from './override-mark';

function limitCell({ name, limit, notes }: RuleSummary, overrides: Overrides['byRule']): HTMLElement {
  const cell = element('div', '', limit, muted(notes.join(' · ')));
  const { allClients, clients = 0 } = overrides.find(({ rule }) => rule === name) ?? {};
  if (allClients !== undefined) cell.append(muted(...overrideMark(allClients)));
  if (clients > 0) cell.append(muted(badge('Overridden', 'delayed'), ` for ${counted(clients, 'client')}`));
  return cell;
}

export function showRules(rules: readonly RuleSummary[], overrides: Overrides['byRule']): void {
  const rows = rules.map((rule) => ({
    id: rule.name,
    cells: [
      element('b', '', ruleName(rule.name, rule.shadow)),
      limitCell(rule, overrides),
      rule.algorithm,
      rule.key,
      rule.match,
    ],
  }));
  const headings = ['Rule', 'Limit', 'Algorithm', 'Counted by', 'Applies to'];
  const list = table(headings, rows);
  // At phone width the rows become blocks, and each cell shows its own heading.
  list.querySelectorAll('td').forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex]));
  fill(byId('rules'), rules.length > 0 ? list : empty('There are no rules.'));
}
