import { formatCount, roughly } from 'rate-limiter-report/format';
import type { OverrideRow } from '../clients/types';
import type { Overrides } from '../protocol';
import { actionButton, byId, element, empty, muted, onAction, type Row, table, userText } from './elements';
import { fill } from './fill';
import { keyButton } from './keys';
import { onChange, Outcome } from './outcome';
import { type OverrideForm, OVERRIDES_OFF } from './override-form';
import { overrideAmount } from './override-mark';
import { ask } from './server';

const POLL_MS = 4000;
const TYPING_PAUSE_MS = 200;

function rowOf(override: OverrideRow): Row {
  const { rule, key, label, endsInMs, note } = override;
  const who = key === null ? element('b', '', 'All clients') : keyButton({ rule, key, label });
  return {
    id: [rule, key],
    cells: [
      element('div', '', who, muted(userText(rule), ...(note ? [' · ', userText(note)] : []))),
      element(
        'div',
        '',
        overrideAmount(override),
        muted(endsInMs === null ? 'no end' : `for ${roughly(endsInMs)}`),
      ),
      actionButton('remove-override', { rule, key }, 'small', 'Remove'),
    ],
  };
}

function show({ total, matched, rows }: Overrides, searched: boolean): void {
  const shown =
    rows.length < matched ? `; the newest ${rows.length} are shown, so search to find the others` : '';
  const caption = `${formatCount(total)} in force${searched ? `, ${formatCount(matched)} found` : ''}${shown}`;
  fill(
    byId('overrides'),
    muted(caption),
    rows.length > 0
      ? element('div', 'scroll', table(['Client and rule', '#Limit', '#'], rows.map(rowOf)))
      : empty(
          total > 0
            ? 'No override matches.'
            : 'Every limit is as configured. Look up a client to change its limit.',
        ),
  );
}

/** The list of overrides. */
export class OverridesPanel {
  /** What the rules table marks. */
  byRule: Overrides['byRule'] = [];
  private readonly outcome = new Outcome('overrides-outcome');
  private search = '';
  private typing: ReturnType<typeof setTimeout> | undefined;
  private dueMs = 0;
  private latestCall = 0;

  constructor(
    private readonly form: OverrideForm,
    lookupOutcome: Outcome,
    private readonly onLoad: () => void,
  ) {
    const input = byId<HTMLInputElement>('override-search');
    input.addEventListener('input', () => {
      this.search = input.value.trim();
      clearTimeout(this.typing);
      this.typing = setTimeout(() => void this.load(), TYPING_PAUSE_MS);
    });
    byId('override-all').addEventListener('click', () => form.openForAll(this.outcome));
    onAction<Pick<OverrideRow, 'rule' | 'key'>>('remove-override', (target, button) => {
      const outcome = byId('lookup').contains(button) ? lookupOutcome : this.outcome;
      void outcome.run(button, 'Removing…', () => ask({ action: 'removeOverride', ...target }));
    });
    onChange(() => void this.load());
  }

  async refresh(): Promise<void> {
    const { enabled } = this.form;
    byId('override-search').hidden = byId('override-all').hidden = !enabled;
    if (!enabled) fill(byId('overrides'), empty(OVERRIDES_OFF));
    else if (performance.now() >= this.dueMs) await this.load();
  }

  private async load(): Promise<void> {
    if (!this.form.enabled) return;
    const { search } = this;
    const call = ++this.latestCall;
    this.dueMs = Infinity;
    const overrides = await ask({ action: 'overrides', search }).catch((error: Error) => error);
    if (call !== this.latestCall) return;
    this.dueMs = performance.now() + POLL_MS;
    if (overrides instanceof Error)
      return fill(byId('overrides'), empty(`Overrides cannot be listed. ${overrides.message}`));
    show(overrides, search !== '');
    this.byRule = overrides.byRule;
    this.onLoad();
  }
}
