import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatCount, roughly } from 'rate-limiter-report/format';
import { Badge, Meter, Note, Table, Text } from 'rate-limiter-report/parts';
import { REASON_WORDS } from '../clients/words';
import type { Client, CounterRow, SeenRow } from '../protocol';
import { PageContext, useAction, usePoll } from './calls';
import { ActionDialog, type Intent } from './dialog';
import { ago, KeyButton, KeyName, OutcomeLine, OverrideMark, PLAIN_TEXT, RuleName } from './names';

const POLL_MS = 2000;
const STATES = {
  blocked: ['Blocked', 'refused'],
  refused: ['Refuses', 'refused'],
  within: ['Has room', 'good'],
  unknown: ['Cannot tell', 'delayed'],
} as const;

function button(text: string, onClick: () => void, kind = ''): VNode {
  return (
    <button class={`small ${kind}`} onClick={onClick}>
      {text}
    </button>
  );
}

function SeenTable({ seen }: { seen: readonly SeenRow[] }): VNode {
  const rows = seen.map(({ label, counter, agoMs, refusals, verdict }, i) => ({
    id: [label, counter ?? i],
    cells: [
      <>
        {counter ? (
          <KeyButton of={{ ...counter, label }} />
        ) : (
          <Text text={label ?? 'No name or key of its own'} kind="label" />
        )}
        <p class="muted">last request {ago(agoMs)}</p>
      </>,
      refusals.length === 0 ? (
        <p class="muted">No refusal is remembered</p>
      ) : (
        refusals.map(({ reason, rule, agoMs }) => (
          <p>
            <Text text={`${rule === null ? '' : `${rule} · `}${REASON_WORDS[reason]}, ${ago(agoMs)}`} />
          </p>
        ))
      ),
      ...(seen.length > 1
        ? [
            <p class={`dot ${verdict.tone}`}>
              <Text text={verdict.text} />
            </p>,
          ]
        : []),
    ],
  }));
  return <Table stacks headings={['Client', 'Refusals', ...(seen.length > 1 ? ['Now'] : [])]} rows={rows} />;
}

function Stored({ row, shadow }: { row: CounterRow; shadow: boolean }): VNode {
  const { state, used, limit, remaining, blockedMs, waitMs, details, override } = row;
  const [word, tone] = shadow && STATES[state][1] === 'refused' ? ['Would refuse', 'shadow'] : STATES[state];
  const hasLimit = typeof limit === 'number' && remaining !== undefined;
  const amounts = [
    hasLimit && `${formatCount(remaining)} of ${formatCount(limit)} left`,
    used !== undefined && (!hasLimit || used > limit) && `${formatCount(used)} used`,
    limit === 'unlimited' && limit,
  ];
  return (
    <>
      <p>
        <Badge tone={tone}>{word}</Badge> {amounts.filter(Boolean).join(', ')}
      </p>
      {hasLimit && <Meter share={remaining / limit} tone="admitted" />}
      {blockedMs > 0 && <p class="muted">The block ends in {roughly(blockedMs)}.</p>}
      {waitMs === 'never' ? (
        <p class="muted">No request fits this limit.</p>
      ) : (
        waitMs > blockedMs && <p class="muted">It has room in {roughly(waitMs)}.</p>
      )}
      {details.map((detail) => (
        <p class="muted">{detail}</p>
      ))}
      {override && (
        <p class="muted">
          <OverrideMark of={override} />
        </p>
      )}
    </>
  );
}

/** The typed text is never repeated here, because it may be a secret. */
function Standing({ client }: { client: Client }): VNode {
  const { overview, revision } = useContext(PageContext);
  const { answer, fault } = usePoll({ action: 'lookup', client }, revision, () => POLL_MS);
  const outcome = useAction();
  const [intent, setIntent] = useState<Intent>();
  if (answer === undefined)
    return fault ? (
      <p class="verdict notice refused">The look-up failed. {fault}</p>
    ) : (
      <p class="notice busy">Looking up…</p>
    );

  const rows = answer.rows.map((row) => {
    const { key, rule: name, covers, users, isCause, refusedAgoMs } = row;
    const rule = overview.rules.find((each) => each.name === name);
    const open = (action: Intent['action']) => (): void => setIntent({ action, row, client });
    const run = (action: 'unblock' | 'removeOverride') => (): void =>
      void outcome.run({ action, client, rule: name, key });
    return {
      id: [name, key],
      kind: isCause ? 'cause' : '',
      cells: [
        <>
          <b>
            <RuleName name={name} />
          </b>
          {rule?.match && <Note text={rule.match} />}
          {refusedAgoMs !== undefined && <p class="muted">seen refusing {ago(refusedAgoMs)}</p>}
        </>,
        <>
          {rule?.global ? <b>Everyone together</b> : <KeyName of={row} />}
          {users.length > 0 && <Note text={`Seen here: ${users.join(', ')}`} />}
        </>,
        <Stored row={row} shadow={rule?.shadow === true} />,
        <>
          <div class="controls">
            {overview.overridesEnabled && button('Override…', open('override'))}
            {button('Reset…', open('reset'))}
            {!rule?.shadow && button('Block…', open('block'), 'danger')}
            {(row.blockedMs > 0 || !overview.store.healthy) && button('Unblock', run('unblock'))}
            {row.override?.key === key && button('Remove override', run('removeOverride'))}
          </div>
          <Note text={`Covers ${covers}`} />
        </>,
      ],
    };
  });
  return (
    <div id="standing" class="stack">
      <p class={`verdict notice ${fault ? 'refused' : answer.verdict.tone}`}>
        <Text
          text={fault ? `The look-up failed, so what follows is not current. ${fault}` : answer.verdict.text}
        />
      </p>
      <OutcomeLine id="outcome" outcome={outcome} />
      {answer.notes.map((note) => (
        <p>
          <Text text={note} />
        </p>
      ))}
      {answer.seen.length > 0 && (
        <div id="seen">
          <h3>
            Seen{' '}
            <span class="muted">
              in recent requests{overview.coverage.scope === 'fleet' ? '' : ' to this process'}
            </span>
          </h3>
          <SeenTable seen={answer.seen} />
        </div>
      )}
      {rows.length > 0 && (
        <div id="stored">
          <h3>
            Stored <span class="muted">in the counters now</span>
          </h3>
          <Table stacks headings={['Rule', 'Counter', 'State', 'Actions']} rows={rows} />
        </div>
      )}
      {intent && <ActionDialog intent={intent} outcome={outcome} onClose={() => setIntent(undefined)} />}
    </div>
  );
}

export function LookUp({ client, onClose }: { client: Client | undefined; onClose: () => void }): VNode {
  const { lookUp } = useContext(PageContext);
  const section = useRef<HTMLElement>(null);
  const input = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => {
    if (client === undefined || 'text' in client) return;
    section.current!.focus({ preventScroll: true });
    section.current!.scrollIntoView();
  }, [client]);

  function search(event: Event): void {
    event.preventDefault();
    const text = input.current!.value.trim();
    // It may be a secret, and screens are shared in an incident.
    input.current!.value = '';
    if (text !== '') lookUp({ text });
  }
  return (
    <section id="lookup" ref={section} class="card stack" tabIndex={-1} aria-labelledby="lookup-title">
      <form class="controls" onSubmit={search}>
        <h2 id="lookup-title">Look up a client</h2>
        <input
          id="client"
          ref={input}
          aria-label="Client"
          placeholder="Address, API key, account or name"
          required
          {...PLAIN_TEXT}
        />
        <button class="primary">Look up</button>
        {client && (
          <button
            type="button"
            onClick={() => {
              onClose();
              input.current!.focus();
            }}
          >
            Close
          </button>
        )}
      </form>
      {/* With a new key, no row or result of the last client stays. */}
      {client && <Standing key={JSON.stringify(client)} client={client} />}
    </section>
  );
}
