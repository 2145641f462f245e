import type { Overview, Period } from '../protocol';
import { byId } from './elements';
import { startLookup } from './lookup-panel';
import { ask } from './server';
import { showBlocks, showClients, showRules } from './tables';
import { showTotals } from './totals';
import { showCharts } from './traffic';

const POLL_MS = 2000;
/** Listing blocks walks all of them, and may scan a remote store. */
const BLOCKS_POLL_MS = { local: 10_000, remote: 60_000 };
const OUTAGE =
  'The store is unreachable. Until it is back, requests are decided as onStoreError says, and a reset or block cannot reach other processes.';

function showStatus(label: string, tone: string, alert = ''): void {
  Object.assign(byId('live'), { textContent: label, className: `badge dot ${tone}` });
  // A screen reader would announce it again at every poll.
  if (byId('alert').textContent !== alert)
    Object.assign(byId('alert'), { textContent: alert, hidden: !alert });
}

function show(overview: Overview): void {
  const { host, pid, sinceMs } = overview.process;
  const since = new Date(sinceMs).toLocaleString([], {
    dateStyle: 'medium',
    timeStyle: 'short',
    hourCycle: 'h23',
  });
  const scope = `Charts and client lists cover this process only: pid ${pid} on ${host}, watched since ${since}.`;
  if (byId('scope').textContent !== scope) byId('scope').textContent = scope;
  if (overview.store.healthy) showStatus('Live', 'good');
  else showStatus('Store down', 'refused', OUTAGE);
  showTotals(overview);
  showCharts(overview);
  showClients(overview);
  showRules(overview);
}

export function start(): void {
  const periodButtons = byId('periods').querySelectorAll('button');
  let period: Period = '5m';
  let store: Overview['store'] | undefined;
  let blocksAskedMs = 0;

  function refreshBlocks(): void {
    blocksAskedMs = Date.now();
    ask({ action: 'blocks' }).then(showBlocks, showBlocks);
  }

  async function refresh(): Promise<void> {
    const asked = period;
    periodButtons.forEach((button) => (button.ariaPressed = String(button.value === asked)));
    try {
      const overview = await ask({ action: 'overview', period });
      if (asked !== period) return;
      show(overview);
      const dueMs = blocksAskedMs + BLOCKS_POLL_MS[overview.store.remote ? 'remote' : 'local'];
      if (Date.now() >= dueMs || overview.store.healthy !== store?.healthy) refreshBlocks();
      store = overview.store;
    } catch (error) {
      showStatus('Not updating', 'delayed', `${(error as Error).message} The figures below are not current.`);
    }
  }

  async function poll(): Promise<void> {
    if (!document.hidden) await refresh();
    setTimeout(() => void poll(), POLL_MS);
  }

  periodButtons.forEach((button) =>
    button.addEventListener('click', () => {
      period = button.value as Period;
      void refresh();
    }),
  );
  byId('refresh').addEventListener('click', refreshBlocks);
  startLookup(refreshBlocks);
  void poll();
}
