import { counted, formatCount } from 'rate-limiter-report/format';
import {
  type ClientRow,
  DEFAULT_ROWS,
  type ListName,
  LISTS,
  MOST_ROWS,
  type Overview,
  type Reason,
} from '../protocol';
import { actionButton, byId, clockTime, element, empty, meter, muted, onAction, table } from './elements';
import { fill } from './fill';
import { keyButton } from './keys';

const MORE_ROWS = 40;
const TONES: Record<ListName, string> = { heaviest: 'admitted', refused: 'refused', shadow: 'shadow' };
const REASONS: Record<Reason, string> = {
  limit: 'over the limit',
  blocked: 'blocked',
  global: 'the limit for everyone is spent',
  denied: 'on the deny list',
  store: 'the store was down',
  overload: 'shed under overload',
};

/** How many rows of each list the page asks for. */
export const listLengths: Record<ListName, number> = {
  heaviest: DEFAULT_ROWS,
  refused: DEFAULT_ROWS,
  shadow: DEFAULT_ROWS,
};

function clientCell({ key, keyRule, label, rule, reason }: ClientRow, bar: HTMLElement): HTMLElement {
  const who =
    key === null ? element('p', 'name', label ?? 'Unknown client') : keyButton({ key, rule: keyRule, label });
  const why = [rule, reason && REASONS[reason]].filter(Boolean).join(' · ');
  return element('div', '', who, muted(element('span', 'name', why)), bar);
}

function emptyText(name: ListName, { rules }: Overview): string {
  if (name === 'heaviest')
    return rules.length > 0 && rules.every(({ global }) => global)
      ? 'No rule counts single clients.'
      : 'No clients yet.';
  if (name === 'refused') return 'Nobody was refused.';
  return rules.some(({ shadow }) => shadow)
    ? 'Nobody would be refused.'
    : "To try a rule without refusing anyone, set its mode to 'shadow'.";
}

function showList(name: ListName, overview: Overview): void {
  const { rows, available, clients, approximate } = overview.clients[name];
  // Only rules fill the other two lists.
  byId(name).parentElement!.hidden = name !== 'refused' && overview.rules.length === 0 && rows.length === 0;
  const { startMs, stepMs, steps } = overview.traffic;
  const day =
    stepMs * steps >= 86_400_000 ? `${new Date(startMs).toLocaleDateString([], { weekday: 'short' })} ` : '';
  const caption = `${approximate ? 'At least ' : ''}${counted(clients, 'client')} since ${day}${clockTime(startMs)}`;
  const list = rows.map((row) => ({
    // A heavy client stands under the rule that counted it most, which can change.
    id: name === 'heaviest' ? row.key : [row.key, row.rule, row.reason],
    cells: [clientCell(row, meter(row.count / rows[0]!.count, TONES[name])), formatCount(row.count)],
  }));
  const canGrow = available > rows.length;
  const more = actionButton(
    'more',
    name,
    'link',
    canGrow ? `Show more (${formatCount(available - rows.length)} left)` : 'Show fewer',
  );
  fill(
    byId(name),
    muted(`${caption}${approximate ? '; counts may be too low' : ''}`),
    rows.length > 0
      ? element('div', 'scroll', table(['Client', '#Requests'], list))
      : empty(emptyText(name, overview)),
    ...(canGrow || rows.length > DEFAULT_ROWS ? [more] : []),
  );
}

let shown: Overview | undefined;

export function showClients(overview: Overview): void {
  shown = overview;
  for (const name of LISTS) showList(name, overview);
}

export function onListLengthChange(refresh: () => void): void {
  onAction<ListName>('more', (name) => {
    const { rows, available } = shown!.clients[name];
    const longer = Math.min(MOST_ROWS, rows.length + Math.max(MORE_ROWS, rows.length));
    listLengths[name] = available > rows.length ? longer : DEFAULT_ROWS;
    refresh();
  });
}
