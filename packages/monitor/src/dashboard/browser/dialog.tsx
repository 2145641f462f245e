import type { VNode } from 'preact';
import { useContext, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { formatLimit } from 'rate-limiter-report/format';
import { Text } from 'rate-limiter-report/parts';
import type { Client, CounterRow, Limit } from '../protocol';
import { type Action, type Outcome, PageContext } from './calls';
import { KeyName, PLAIN_TEXT } from './names';

/** Without a row, it is an override for all clients of a rule. */
export interface Intent {
  readonly action: 'block' | 'reset' | 'override';
  readonly row?: CounterRow;
  readonly client?: Client;
}

const VERBS = { block: 'Block', reset: 'Reset', override: 'Override' };
const DURATIONS = { '5m': '5 minutes', '1h': '1 hour', '1d': '1 day', '7d': '7 days', '30d': '30 days' };
const LIMIT = {
  pattern: ' *([0-9]+(,[0-9]{3})*|[Uu]nlimited) *',
  title: 'A whole number, or unlimited',
  ...PLAIN_TEXT,
};

/** The field's `pattern` has checked the text. */
function limitIn(text: string): Limit {
  return /\d/.test(text) ? Number(text.replace(/\D/g, '')) : 'unlimited';
}

/** Says whom an action covers, and asks for its terms. It acts on the row that it was opened with. */
export function ActionDialog({
  intent,
  outcome,
  onClose,
}: {
  intent: Intent;
  outcome: Outcome;
  onClose: () => void;
}): VNode {
  const { action, row, client } = intent;
  const { rules } = useContext(PageContext).overview;
  const dialog = useRef<HTMLDialogElement>(null);
  const [name, setName] = useState(row?.rule ?? rules[0]!.name);
  const [fault, setFault] = useState('');
  const rule = rules.find((each) => each.name === name);
  useLayoutEffect(() => dialog.current!.showModal(), []);

  async function submit(form: HTMLFormElement): Promise<void> {
    const {
      limit = '',
      burst,
      duration,
      note,
    } = Object.fromEntries(new FormData(form)) as Record<string, string | undefined>;
    const call: Action =
      action === 'override'
        ? {
            action,
            client,
            rule: name,
            key: row === undefined || rule?.global ? null : row.key,
            limit: limitIn(limit),
            burst: burst ? limitIn(burst) : undefined,
            duration: duration || undefined,
            note: note?.trim() || undefined,
          }
        : { action, client, rule: name, key: row!.key, duration: duration! };
    const report = await outcome.run(call);
    // After a failure the dialog stays open, with what was entered.
    if (report?.tone === 'refused') setFault(report.text);
    else if (report !== undefined) dialog.current?.close();
  }

  return (
    <dialog ref={dialog} class="card" aria-labelledby="dialog-title" onClose={onClose}>
      <form
        class="stack"
        onSubmit={(event) => {
          event.preventDefault();
          void submit(event.currentTarget);
        }}
      >
        <h2 id="dialog-title">
          {VERBS[action]}{' '}
          {row ? (
            <>
              under <Text text={`"${name}"`} />
            </>
          ) : (
            'a limit for all clients'
          )}
        </h2>
        {row && (
          <div class={`notice ${row.shared ? 'delayed' : 'admitted'}`}>
            {!rule?.global && (
              <p>
                <KeyName of={row} />
              </p>
            )}
            <p>
              This covers{' '}
              <b>
                <Text text={row.covers} />
              </b>
              {rule?.match && <Text text={` (${rule.match})`} />}.
              {row.users.length > 0 && <Text text={` Seen here: ${row.users.join(', ')}.`} />}
            </p>
          </div>
        )}
        {!row && (
          <label>
            Rule
            <select value={name} onChange={({ currentTarget }) => setName(currentTarget.value)}>
              {rules.map((each) => (
                <option value={each.name}>{each.name}</option>
              ))}
            </select>
          </label>
        )}
        {action === 'reset' && <p>The count starts again from zero, and any block is lifted.</p>}
        {action === 'override' && (
          <label>
            Limit
            <input name="limit" required autofocus placeholder="A number, or unlimited" {...LIMIT} />
            <span class="muted">
              {row?.limit !== undefined && `Now ${formatLimit(row.limit)}. `}The rule: {rule?.limit}.
            </span>
          </label>
        )}
        {action === 'override' && rule?.takesBurst && (
          <label>
            Burst <input name="burst" placeholder="In proportion to the limit" {...LIMIT} />
          </label>
        )}
        {action !== 'reset' && (
          <label>
            Ends after
            <select name="duration">
              {Object.entries(DURATIONS).map(([value, text]) => (
                <option value={value} selected={value === '1h'}>
                  {text}
                </option>
              ))}
              {action === 'override' && <option value="">No end</option>}
            </select>
          </label>
        )}
        {action === 'override' && (
          <label>
            Note{' '}
            <input
              name="note"
              maxLength={200}
              placeholder="Optional; every operator can read it"
              autocomplete="off"
            />
          </label>
        )}
        {fault && (
          <p class="notice refused" role="alert">
            {fault}
          </p>
        )}
        <div class="controls">
          <button
            class={action === 'block' ? 'danger' : 'primary'}
            aria-disabled={outcome.line?.tone === 'busy' || undefined}
          >
            {VERBS[action]}
          </button>
          <button
            type="button"
            autofocus={action === 'reset' && row?.shared}
            onClick={() => dialog.current!.close()}
          >
            Cancel
          </button>
        </div>
      </form>
    </dialog>
  );
}
