import { formatLimit } from 'rate-limiter-report/format';
import type { Client, Limit, Report, CounterRow } from '../clients/types';
import type { RuleSummary } from '../protocol';
import { byId } from './elements';
import { shortKey } from './keys';
import { Outcome } from './outcome';
import { ask } from './server';

export const OVERRIDES_OFF =
  'Overrides are off. To change a limit from this page, give the limiter the option overrides: true in every process.';

interface Target {
  readonly rule: string;
  readonly key: string | null;
  readonly text: string;
  /** The limit that the client has now, if it is known. */
  readonly limit?: Limit | undefined;
}

const field = (name: string): HTMLInputElement => byId(`override-${name}`);

/** The field's `pattern` has checked the text. */
function limitIn({ value }: HTMLInputElement): Limit {
  return /\d/.test(value) ? Number(value.replace(/\D/g, '')) : 'unlimited';
}

/** The dialog that sets an override. */
export class OverrideForm {
  rules: readonly RuleSummary[] = [];
  enabled = false;
  private readonly dialog = byId<HTMLDialogElement>('override-dialog');
  private readonly choice = byId<HTMLSelectElement>('override-rule');
  private readonly progress = new Outcome('override-outcome');
  private opened: { targets: readonly Target[]; client: Client | undefined; outcome: Outcome } | undefined;

  constructor() {
    this.choice.addEventListener('change', () => this.showRule());
    byId('override-cancel').addEventListener('click', () => this.dialog.close());
    byId('override-form').addEventListener('submit', (event) => {
      event.preventDefault();
      void this.progress.run(byId('override-save'), 'Saving…', () => this.save());
    });
  }

  openForClient(
    client: Client,
    rows: readonly CounterRow[],
    chosen: readonly CounterRow[],
    outcome: Outcome,
  ): void {
    const targets = rows.map(({ rule, key, label, global, limit }) =>
      global
        ? { rule, key: null, text: `${rule}: everyone together`, limit }
        : { rule, key, text: `${rule}: ${label ?? shortKey(key)}`, limit },
    );
    // The limit to change is most often the one that refuses.
    const refusing = chosen.find(({ state, shadow }) => state === 'refused' && !shadow);
    this.open('Override a limit for this client', targets, client, outcome);
    this.choice.selectedIndex = Math.max(0, rows.indexOf(refusing ?? chosen[0]!));
    this.showRule();
  }

  openForAll(outcome: Outcome): void {
    const targets = this.rules.map(({ name }) => ({ rule: name, key: null, text: name }));
    this.open('Override a limit for all clients', targets, undefined, outcome);
    this.showRule();
  }

  private open(
    title: string,
    targets: readonly Target[],
    client: Client | undefined,
    outcome: Outcome,
  ): void {
    if (!this.enabled) return outcome.show({ tone: 'delayed', text: OVERRIDES_OFF });
    if (targets.length === 0) return outcome.show({ tone: 'delayed', text: 'There is no rule to override.' });
    this.opened = { targets, client, outcome };
    byId<HTMLFormElement>('override-form').reset();
    byId('override-title').textContent = title;
    this.choice.replaceChildren(...targets.map(({ text }) => new Option(text)));
    this.progress.clear();
    this.dialog.showModal();
  }

  private showRule(): void {
    const { rule: name, limit } = this.opened!.targets[this.choice.selectedIndex]!;
    const rule = this.rules.find((each) => each.name === name);
    const now = limit === undefined ? '' : `This client now has ${formatLimit(limit)}. `;
    byId('override-now').textContent = `${now}${rule === undefined ? '' : `The rule: ${rule.limit}.`}`;
    field('burst').disabled = field('burst').parentElement!.hidden = !rule?.takesBurst;
  }

  private async save(): Promise<Report> {
    const { targets, client, outcome } = this.opened!;
    const { rule, key } = targets[this.choice.selectedIndex]!;
    const burst = field('burst');
    const report = await ask({
      action: 'override',
      client,
      rule,
      key,
      limit: limitIn(field('limit')),
      burst: burst.disabled || burst.value === '' ? undefined : limitIn(burst),
      duration: field('duration').value || undefined,
      note: field('note').value.trim() || undefined,
    });
    // After a failure the dialog stays open, with what was entered.
    if (report.tone === 'refused' && this.dialog.open) return report;
    this.dialog.close();
    outcome.show(report);
    return { ...report, text: '' };
  }
}
