import { counted, formatCount, roughly } from 'rate-limiter-report/format';
import type { CounterId, Report } from '../clients/types';
import type { Blocks } from '../protocol';
import { actionButton, byId, clockTime, element, empty, muted, onAction, ruleName, table } from './elements';
import { fill } from './fill';
import { keyButton } from './keys';
import { onChange, Outcome } from './outcome';
import { ask } from './server';

/** Reading an index is cheap. Any other listing walks every block, and may scan a remote store. */
const POLL_MS = { index: 4000, memory: 10_000, scan: 60_000 };
const RETRY_MS = 10_000;

function show({ total, atLeast, rows }: Blocks): void {
  const list = rows.map(({ key, rule, label, shadow, retryAfterMs }) => ({
    id: [rule, key],
    cells: [
      element('div', '', keyButton({ key, rule, label }), muted(ruleName(rule, shadow))),
      roughly(retryAfterMs),
      actionButton('unblock', { rule, key }, 'small', 'Unblock'),
    ],
  }));
  const shown =
    total > rows.length
      ? `The ${rows.length} longest of ${atLeast ? 'at least ' : ''}${formatCount(total)}`
      : counted(total, 'block');
  fill(
    byId('blocks'),
    muted(`${shown} at ${clockTime(Date.now(), true)}`),
    total > 0
      ? element('div', 'scroll', table(['Client and rule', '#Ends in', '#'], list))
      : empty('Nobody is blocked.'),
  );
}

async function scan(): Promise<Report> {
  const { total } = await ask({ action: 'blocks', scan: true });
  return { tone: 'good', text: `The search found ${counted(total, 'block')} in the whole store.` };
}

/** The list of blocks. */
export class BlocksPanel {
  private readonly outcome = new Outcome('blocks-outcome');
  private dueMs = 0;
  private latestCall = 0;
  private healthy = true;

  constructor() {
    byId('refresh').addEventListener('click', () => void this.load());
    byId('scan').addEventListener(
      'click',
      () => void this.outcome.run(byId('scan'), 'Searching the whole store…', scan),
    );
    onAction<CounterId>('unblock', (client, button) => {
      const unblock = (): Promise<Report> => ask({ action: 'unblock', client, counters: [client] });
      void this.outcome.run(button, 'Unblocking…', unblock);
    });
    onChange(() => void this.load());
  }

  async refresh(healthy: boolean): Promise<void> {
    const changed = healthy !== this.healthy;
    this.healthy = healthy;
    if (changed || performance.now() >= this.dueMs) await this.load();
  }

  private async load(): Promise<void> {
    const call = ++this.latestCall;
    this.dueMs = Infinity;
    const blocks = await ask({ action: 'blocks' }).catch((error: Error) => error);
    if (call !== this.latestCall) return;
    this.dueMs = performance.now() + (blocks instanceof Error ? RETRY_MS : POLL_MS[blocks.source]);
    if (blocks instanceof Error)
      return fill(byId('blocks'), empty(`Blocks cannot be listed. ${blocks.message}`));
    byId('scan').hidden = blocks.source !== 'index';
    show(blocks);
  }
}
