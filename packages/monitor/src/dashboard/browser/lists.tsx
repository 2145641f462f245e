import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { counted, formatCount } from 'rate-limiter-report/format';
import { Meter, Note, Table, Text } from 'rate-limiter-report/parts';
import { REASON_WORDS } from '../clients/words';
import { DEFAULT_ROWS, type ListName, MOST_ROWS } from '../protocol';
import { PageContext } from './calls';
import { dayAndTime, Empty, KeyButton } from './names';

const MORE_ROWS = 40;
const LISTS = {
  refused: { title: 'Most refused', tone: 'refused', empty: 'Nobody was refused.' },
  heaviest: { title: 'Heaviest clients', tone: 'admitted', empty: 'No clients yet.' },
  shadow: { title: 'Shadow rules would refuse', tone: 'shadow', empty: 'Nobody would be refused.' },
};

export function ClientList({
  name,
  onResize,
}: {
  name: ListName;
  onResize: (length: number) => void;
}): VNode | null {
  const { clients: lists, rules, traffic } = useContext(PageContext).overview;
  const { rows, available, clients, approximate } = lists[name];
  const { title, tone, empty } = LISTS[name];
  const canFill =
    name === 'refused' || rules.some(({ global, shadow }) => (name === 'shadow' ? shadow : !global));
  if (!canFill && rows.length === 0) return null;

  const list = rows.map(({ key, keyRule, label, shared, rule, reason, count }) => ({
    // A heavy client stands under the rule that counted it most, which can change.
    id: name === 'heaviest' ? key : [key, keyRule, rule, reason],
    cells: [
      <>
        {key === null ? (
          <Text text={label ?? 'Unknown client'} />
        ) : (
          <KeyButton of={{ key, rule: keyRule, label, shared }} />
        )}
        <Note text={[rule, reason && REASON_WORDS[reason]].filter(Boolean).join(' · ')} />
        <Meter share={count / rows[0]!.count} tone={tone} />
      </>,
      formatCount(count),
    ],
  }));
  const left = available - rows.length;
  const longer = Math.min(MOST_ROWS, rows.length + Math.max(MORE_ROWS, rows.length));
  return (
    <div id={name} class="card">
      <h2>{title}</h2>
      <p class="muted">
        {approximate && 'At least '}
        {counted(clients, 'key')} since {dayAndTime(traffic.startMs)}
        {approximate && '; counts may be too low'}
      </p>
      {rows.length > 0 ? <Table headings={['Client', '#Requests']} rows={list} /> : <Empty>{empty}</Empty>}
      {(left > 0 || rows.length > DEFAULT_ROWS) && (
        <button class="link" onClick={() => onResize(left > 0 ? longer : DEFAULT_ROWS)}>
          {left > 0 ? `Show more (${formatCount(left)} left)` : 'Show fewer'}
        </button>
      )}
    </div>
  );
}
