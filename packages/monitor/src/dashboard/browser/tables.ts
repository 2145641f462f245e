import { formatCount } from '../format';
import type { Blocks, Overview, Ranking } from '../protocol';
import {
  byId,
  clockTime,
  element,
  empty,
  fill,
  keyButton,
  meter,
  muted,
  roughly,
  ruleName,
  table,
} from './elements';

function showRanking(id: string, tone: string, ranking: Ranking, sinceMs: number, ifEmpty: string): void {
  const { rows, approximate } = ranking;
  const caption = `Since ${clockTime(sinceMs)}${approximate ? ' · approximate: counts may be low' : ''}`;
  const cells = rows.map(({ key, keyRule, rule, reason, count }) => [
    element(
      'div',
      '',
      key === null ? 'Unknown' : keyButton(key, keyRule ?? ''),
      meter(count / rows[0]!.count, tone),
    ),
    element('span', 'muted name', rule ?? reason ?? ''),
    formatCount(count),
  ]);
  fill(
    byId(id),
    muted(caption),
    rows.length > 0 ? table(['Client', 'Rule', '#Requests'], cells) : empty(ifEmpty),
  );
}

export function showClients({ clients, rules, traffic }: Overview): void {
  const sinceMs = traffic.startMs;
  const noShadow = rules.some(({ shadow }) => shadow)
    ? 'Nobody would be refused.'
    : "To try a rule without refusing anyone, set its mode to 'shadow'.";
  showRanking('heaviest', 'admitted', clients.heaviest, sinceMs, 'No clients yet.');
  showRanking('refused', 'refused', clients.refused, sinceMs, 'Nobody was refused.');
  showRanking('shadow', 'shadow', clients.shadow, sinceMs, noShadow);
}

export function showRules({ rules }: Overview): void {
  const cells = rules.map(({ name, shadow, limit, notes, algorithm, key, match }) => [
    element('b', '', ruleName(name, shadow)),
    element('div', '', limit, muted(notes.join(' · '))),
    algorithm,
    key,
    match,
  ]);
  const headings = ['Rule', 'Limit', 'Algorithm', 'Counted by', 'Applies to'];
  const list = table(headings, cells);
  // At phone width the rows become blocks, and each cell shows its own heading.
  list.querySelectorAll('td').forEach((cell) => (cell.dataset.heading = headings[cell.cellIndex]));
  fill(byId('rules'), rules.length > 0 ? list : empty('There are no rules.'));
}

export function showBlocks(blocks: Blocks | Error): void {
  if (blocks instanceof Error)
    return fill(byId('blocks'), empty(`Blocks cannot be listed. ${blocks.message}`));
  const { total, rows } = blocks;
  const cells = rows.map(({ key, rule, retryAfterMs }) => [
    keyButton(key, rule),
    element('span', 'muted name', rule),
    roughly(retryAfterMs),
  ]);
  const shown =
    total > rows.length ? `The ${rows.length} longest of ${formatCount(total)}` : formatCount(total);
  fill(
    byId('blocks'),
    muted(`${shown} in the store at ${clockTime(Date.now(), true)}`),
    total > 0
      ? element('div', 'scroll', table(['Client', 'Rule', '#Ends in'], cells))
      : empty('Nobody is blocked.'),
  );
}
