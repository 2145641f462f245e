// The blocks, overrides and rules in force.
import type { VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import { counted, formatCount, roughly } from 'rate-limiter-report/format';
import { Badge, Note, Table, Text } from 'rate-limiter-report/parts';
import type { Overrides, Report } from '../protocol';
import { PageContext, type Polled, useAction, usePoll } from './calls';
import { ActionDialog } from './dialog';
import { Empty, KeyButton, OutcomeLine, overrideAmount, OverrideMark, PLAIN_TEXT, RuleName } from './names';
import { ask } from './server';

/** Reading an index is cheap. Any other listing walks every block, and may scan a remote store. */
const BLOCKS_POLL_MS = { index: 4000, memory: 10_000, scan: 60_000, failed: 10_000 };
const OVERRIDES_POLL_MS = 4000;
const TYPING_PAUSE_MS = 200;

async function scan(): Promise<Report> {
  const { total } = await ask({ action: 'blocks', scan: true });
  return { tone: 'good', text: `The search found ${counted(total, 'block')} in the whole store.` };
}

function BlockList(): VNode {
  const { overview, revision, changed } = useContext(PageContext);
  const version = `${revision} ${overview.store.healthy}`;
  const { answer, fault } = usePoll(
    { action: 'blocks' },
    version,
    (last) => BLOCKS_POLL_MS[last?.source ?? 'failed'],
  );
  const outcome = useAction();
  const { total = 0, atLeast, rows = [], source } = answer ?? {};
  const list = rows.map((row) => ({
    id: [row.rule, row.key],
    cells: [
      <>
        <KeyButton of={row} />
        <p class="muted">
          <RuleName name={row.rule} /> · <Text text={row.covers} />
        </p>
      </>,
      roughly(row.retryAfterMs),
      <button
        class="small"
        onClick={() => void outcome.run({ action: 'unblock', rule: row.rule, key: row.key })}
      >
        Unblock
      </button>,
    ],
  }));
  return (
    <div id="blocks" class="card stack">
      <div class="row">
        <h2>Blocked now</h2>
        <span class="controls">
          {source === 'index' && (
            <button
              class="link"
              title="Also finds blocks that are not in the index"
              onClick={() => void outcome.run(scan)}
            >
              Search the whole store
            </button>
          )}
          <button class="link" onClick={changed}>
            Refresh
          </button>
        </span>
      </div>
      <OutcomeLine id="blocks-outcome" outcome={outcome} />
      {total > rows.length && (
        <p class="muted">
          The {rows.length} longest of {atLeast && 'at least '}
          {formatCount(total)}
        </p>
      )}
      {fault ? (
        <Empty>Blocks cannot be listed. {fault}</Empty>
      ) : total > 0 ? (
        <Table headings={['Client and rule', '#Ends in', '#']} rows={list} />
      ) : (
        answer && <Empty>Nobody is blocked.</Empty>
      )}
    </div>
  );
}

function OverrideList({
  answer,
  fault,
  onSearch,
}: Polled<Overrides> & { onSearch: (text: string) => void }): VNode {
  const { overridesEnabled } = useContext(PageContext).overview;
  const outcome = useAction();
  const [isAdding, setAdding] = useState(false);
  const [typed, setTyped] = useState('');
  useEffect(() => {
    const timer = setTimeout(() => onSearch(typed.trim()), TYPING_PAUSE_MS);
    return (): void => clearTimeout(timer);
  }, [typed]);
  if (!overridesEnabled) {
    return (
      <div id="overrides" class="card">
        <h2>Overrides</h2>
        <Empty>
          To change a limit from this page, give the limiter the option overrides: true in every process.
        </Empty>
      </div>
    );
  }
  const { total = 0, matched = 0, rows = [] } = answer ?? {};
  const list = rows.map((row) => {
    const { rule, key, note, endsInMs } = row;
    return {
      id: [rule, key],
      cells: [
        <>
          {key === null ? <b>All clients</b> : <KeyButton of={{ ...row, key }} />}
          <Note text={note ? `${rule} · ${note}` : rule} />
        </>,
        <>
          {overrideAmount(row)}
          <p class="muted">{endsInMs === null ? 'no end' : `for ${roughly(endsInMs)}`}</p>
        </>,
        <button class="small" onClick={() => void outcome.run({ action: 'removeOverride', rule, key })}>
          Remove
        </button>,
      ],
    };
  });
  return (
    <div id="overrides" class="card stack">
      <div class="row">
        <h2>Overrides</h2>
        <button class="link" onClick={() => setAdding(true)}>
          Override for all clients…
        </button>
      </div>
      <input
        type="search"
        aria-label="Search the overrides"
        placeholder="Search by client, rule or note"
        maxLength={2000}
        {...PLAIN_TEXT}
        onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      />
      <OutcomeLine id="overrides-outcome" outcome={outcome} />
      {total > 0 && (
        <p class="muted">
          {formatCount(total)} in force{matched < total && `, ${formatCount(matched)} found`}
          {rows.length < matched && `; the newest ${rows.length} are shown, so search to find the others`}
        </p>
      )}
      {fault ? (
        <Empty>Overrides cannot be listed. {fault}</Empty>
      ) : rows.length > 0 ? (
        <Table headings={['Client and rule', '#Limit', '#']} rows={list} />
      ) : (
        answer &&
        total === 0 && <Empty>Every limit is as configured. Look up a client to change its limit.</Empty>
      )}
      {isAdding && (
        <ActionDialog intent={{ action: 'override' }} outcome={outcome} onClose={() => setAdding(false)} />
      )}
    </div>
  );
}

export function Manage(): VNode {
  const { overview, revision } = useContext(PageContext);
  const [search, setSearch] = useState('');
  const call = overview.overridesEnabled ? ({ action: 'overrides', search } as const) : undefined;
  const overrides = usePoll(call, revision, () => OVERRIDES_POLL_MS);
  const rows = overview.rules.map(({ name, limit, notes, algorithm, key, match = 'all requests' }) => {
    const { allClients, clients = 0 } = overrides.answer?.byRule.find(({ rule }) => rule === name) ?? {};
    const limitCell = (
      <div>
        {limit}
        <p class="muted">{notes.join(' · ')}</p>
        {allClients && (
          <p class="muted">
            <OverrideMark of={allClients} />
          </p>
        )}
        {clients > 0 && (
          <p class="muted">
            <Badge tone="delayed">Overridden</Badge> for {counted(clients, 'client')}
          </p>
        )}
      </div>
    );
    return {
      id: name,
      cells: [
        <b>
          <RuleName name={name} />
        </b>,
        limitCell,
        algorithm,
        key,
        match,
      ],
    };
  });
  return (
    <>
      <section id="manage" class="grid">
        <BlockList />
        <OverrideList {...overrides} onSearch={setSearch} />
      </section>
      <section id="rules" class="card">
        <h2>Rules</h2>
        <Table stacks headings={['Rule', 'Limit', 'Algorithm', 'Counted by', 'Applies to']} rows={rows} />
      </section>
    </>
  );
}
