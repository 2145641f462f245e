import { formatCount, roughly } from 'rate-limiter-report/format';
import type { Lookup, CounterRow, State } from '../clients/types';
import { actionButton, badge, byId, type Content, element, meter, muted, ruleName, table } from './elements';
import { fill } from './fill';
import { clientName } from './keys';
import { overrideMark } from './override-mark';

const BADGES: Record<State, [text: string, tone: string]> = {
  blocked: ['Blocked', 'refused'],
  refused: ['Refused', 'refused'],
  within: ['Within limit', 'good'],
  unknown: ['Cannot tell', 'delayed'],
  unused: ['No counter', ''],
};

function amounts({ used, limit, remaining }: CounterRow): Content[] {
  const usedText = used === undefined ? '' : `${formatCount(used)} used`;
  if (limit === 'unlimited') return [`${usedText}, unlimited`];
  if (limit === undefined || remaining === undefined) return [usedText];
  const debt = (used ?? 0) > limit ? `, ${usedText}` : '';
  const left = `${formatCount(remaining)} of ${formatCount(limit)} left${debt}`;
  return [left, meter(limit === 0 ? 0 : remaining / limit, 'admitted')];
}

function allowance(row: CounterRow): HTMLElement {
  const { override, details } = row;
  const cell = element('div', '', ...amounts(row), ...details.map((detail) => muted(detail)));
  if (override === undefined) return cell;
  const target = { rule: override.rule, key: override.key };
  const remove =
    override.key === null ? [] : [' ', actionButton('remove-override', target, 'link', 'Remove')];
  cell.append(muted(...overrideMark(override), ...remove));
  return cell;
}

function status({ state, shadow, blockedMs, waitMs }: CounterRow): HTMLElement {
  const refuses = state === 'blocked' || state === 'refused';
  const cell = element(
    'div',
    '',
    shadow && refuses ? badge('Would refuse', 'shadow') : badge(...BADGES[state]),
  );
  if (blockedMs > 0) cell.append(muted(`The block ends in ${roughly(blockedMs)}`));
  if (waitMs === 'never') cell.append(muted('No request fits this limit'));
  else if (waitMs > blockedMs) cell.append(muted(`A request passes in ${roughly(waitMs)}`));
  return cell;
}

function counter(row: CounterRow): HTMLElement {
  if (row.global) return muted('Everyone together');
  const origin = row.relation === 'request' ? ', from its last request' : '';
  return element('div', '', ...clientName(row), muted(`by ${row.by}${origin}`));
}

/** The typed text is never repeated here, because it may be a secret. */
export function showStanding({ verdict, notes, rows }: Lookup): void {
  const list = rows.map((row) => ({
    id: [row.rule, row.key],
    cells: [
      element('div', '', element('b', '', ruleName(row.rule, row.shadow)), muted(row.match ?? '')),
      counter(row),
      allowance(row),
      status(row),
    ],
  }));
  fill(
    byId('standing'),
    element('p', `verdict notice ${verdict.tone}`, verdict.text),
    element('div', 'notes', ...notes.map((note) => element('p', '', note))),
    ...(rows.length > 0 ? [table(['Rule', 'Counter', 'Allowance', 'Status'], list)] : []),
  );
}

export function showStandingFault(message: string): void {
  fill(byId('standing'), element('p', 'verdict notice refused', `The look-up failed. ${message}`));
}

export function showStandingProgress(): void {
  fill(byId('standing'), element('p', 'notice busy', 'Looking up…'));
}
