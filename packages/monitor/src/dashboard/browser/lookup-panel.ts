import { type Client, type CounterId, type CounterRow, MOST_COUNTERS } from '../clients/types';
import { byId, onAction } from './elements';
import { fill } from './fill';
import { shortKey } from './keys';
import { onChange, Outcome } from './outcome';
import type { OverrideForm } from './override-form';
import { ask } from './server';
import { showStanding, showStandingFault, showStandingProgress } from './standing';

const PROGRESS = { reset: 'Resetting…', block: 'Blocking…', unblock: 'Unblocking…' };
const OWN = 'own';

const idOf = ({ rule, key }: CounterId): string => JSON.stringify([rule, key]);

/** The open look-up, and the actions on its counters. */
export class LookupPanel {
  readonly outcome = new Outcome('outcome');
  private readonly choice = byId<HTMLSelectElement>('rule');
  private client: Client | undefined;
  /** The buttons act on the counters that are shown, never on those of a look-up that is still under way. */
  private rows: readonly CounterRow[] = [];
  private scope = OWN;
  private latestCall = 0;
  private loading = false;

  constructor(overrideForm: OverrideForm) {
    const input = byId<HTMLInputElement>('client');
    byId('search').addEventListener('submit', (event) => {
      event.preventDefault();
      const text = input.value.trim();
      // It may be a secret, and screens are shared in an incident.
      input.value = '';
      if (text !== '') void this.open({ text });
    });
    onAction<Client>('client', (client) => {
      void this.open(client);
      byId('lookup').focus({ preventScroll: true });
    });
    byId('close').addEventListener('click', () => {
      this.show(undefined);
      input.focus();
    });
    for (const action of ['reset', 'block', 'unblock'] as const)
      byId(action).addEventListener('click', () => void this.change(action));
    byId('override').addEventListener('click', () =>
      overrideForm.openForClient(this.client!, this.rows, this.chosen(), this.outcome),
    );
    this.choice.addEventListener('change', () => (this.scope = this.choice.value));
    onChange(() => void this.load());
  }

  /** For the regular poll, which must not overtake a slow look-up. */
  async refresh(): Promise<void> {
    if (!this.loading) await this.load();
  }

  private async open(client: Client): Promise<void> {
    this.show(client);
    showStandingProgress();
    byId('lookup').scrollIntoView({ block: 'nearest' });
    await this.load();
    byId('lookup').scrollIntoView({ block: 'nearest' });
  }

  private show(client: Client | undefined): void {
    this.client = client;
    this.scope = OWN;
    this.latestCall++;
    this.loading = false;
    this.outcome.clear();
    this.offer([]);
    byId('standing').hidden = byId('close').hidden = client === undefined;
  }

  private async load(): Promise<void> {
    if (this.client === undefined) return;
    const call = ++this.latestCall;
    this.loading = true;
    const lookup = await ask({ action: 'lookup', client: this.client }).catch((error: Error) => error);
    if (call !== this.latestCall) return;
    this.loading = false;
    if (lookup instanceof Error) {
      byId('actions').hidden = true;
      return showStandingFault(lookup.message);
    }
    // The server puts what refuses first, and rows must not jump about as that changes.
    const order = [...this.rows, ...lookup.rows].map(idOf);
    const rows = lookup.rows.sort((a, b) => order.indexOf(idOf(a)) - order.indexOf(idOf(b)));
    showStanding({ ...lookup, rows });
    this.offer(rows);
  }

  private offer(rows: readonly CounterRow[]): void {
    const own = rows.filter(({ relation }) => relation === 'own');
    this.rows = own.length === 0 ? [] : rows;
    const option = (text: string, id: string): HTMLOptionElement => {
      const made = new Option(text, id);
      made.dataset.id = id;
      return made;
    };
    const options = this.rows.map((row) =>
      option(`${row.rule}: ${row.global ? 'everyone together' : shortKey(row.key)}`, idOf(row)),
    );
    if (own.length > 1) options.unshift(option("All of this client's own counters", OWN));
    fill(this.choice, ...options);
    // If the chosen counter is gone, nothing is chosen. Another one must not take its place unnoticed.
    this.choice.value = this.scope === OWN && own.length === 1 ? idOf(own[0]!) : this.scope;
    byId('actions').hidden = this.rows.length === 0;
  }

  private chosen(): CounterRow[] {
    return this.rows.filter((row) =>
      this.scope === OWN ? row.relation === 'own' : idOf(row) === this.scope,
    );
  }

  private async change(action: keyof typeof PROGRESS): Promise<void> {
    const { client } = this;
    const chosen = this.chosen();
    if (client === undefined) return;
    if (chosen.length === 0) return this.outcome.show({ tone: 'delayed', text: 'Choose a counter first.' });
    const isEveryone = chosen.some(({ global }) => global);
    if (
      action === 'block' &&
      isEveryone &&
      !window.confirm('This rule counts everyone together. Block everyone?')
    )
      return;
    const counters = chosen.map(({ rule, key }) => ({ rule, key }));
    const change = { client, counters, allOwn: this.scope === OWN && this.rows.length === MOST_COUNTERS };
    const duration = byId<HTMLSelectElement>('duration').value;
    await this.outcome.run(byId(action), PROGRESS[action], () =>
      ask(action === 'block' ? { action, ...change, duration } : { action, ...change }),
    );
  }
}
