import { type Overview, type Period, PERIODS } from '../protocol';
import { BlocksPanel } from './blocks-panel';
import { listLengths, onListLengthChange, showClients } from './client-lists';
import { byId } from './elements';
import { LookupPanel } from './lookup-panel';
import { noteHealthyStore } from './outcome';
import { showOverload } from './overload-card';
import { OverrideForm } from './override-form';
import { OverridesPanel } from './overrides-panel';
import { showRules } from './rules-table';
import { showScope } from './scope';
import { ask } from './server';
import { showTotals } from './totals';
import { showCharts } from './traffic';

const POLL_MS = 2000;
const OUTAGE =
  'The store is unreachable. Until it is back, requests are decided as onStoreError says, and no change made here reaches other processes.';

function showStatus(label: string, tone: string, alert = ''): void {
  Object.assign(byId('live'), { textContent: label, className: `badge dot ${tone}` });
  // A screen reader would announce it again at every poll.
  if (byId('alert').textContent !== alert)
    Object.assign(byId('alert'), { textContent: alert, hidden: !alert });
}

/** The period is in the URL's fragment, so that it survives a reload and can be sent to a colleague. */
function chosenPeriod(): Period {
  const period = location.hash.slice(1);
  return Object.hasOwn(PERIODS, period) ? (period as Period) : '5m';
}

export function start(): void {
  const periodButtons = byId('periods').querySelectorAll('button');
  const overrideForm = new OverrideForm();
  const lookup = new LookupPanel(overrideForm);
  const blocks = new BlocksPanel();
  const overrides = new OverridesPanel(overrideForm, lookup.outcome, drawRules);
  let latestCall = 0;

  function drawRules(): void {
    showRules(overrideForm.rules, overrides.byRule);
  }

  function show(overview: Overview): void {
    if (overview.store.healthy) showStatus('Live', 'good');
    else showStatus('Store down', 'refused', OUTAGE);
    overrideForm.rules = overview.rules;
    overrideForm.enabled = overview.overridesEnabled;
    showScope(overview);
    showTotals(overview);
    showOverload(overview);
    showClients(overview);
    showCharts(overview);
    drawRules();
    // Blocks and overrides belong to rules.
    byId('manage').hidden = overview.rules.length === 0;
    void blocks.refresh(overview.store.healthy);
    void overrides.refresh();
  }

  async function refresh(): Promise<void> {
    const period = chosenPeriod();
    const call = ++latestCall;
    const askedMs = performance.now();
    periodButtons.forEach((button) => (button.ariaPressed = String(button.value === period)));
    void lookup.refresh();
    try {
      const overview = await ask({ action: 'overview', period, rows: listLengths });
      if (call !== latestCall) return;
      show(overview);
      if (overview.store.healthy) noteHealthyStore(askedMs);
    } catch (error) {
      if (call !== latestCall) return;
      showStatus('Not updating', 'delayed', `${(error as Error).message} The figures below are not current.`);
    }
  }

  async function poll(): Promise<void> {
    if (!document.hidden) await refresh();
    setTimeout(() => void poll(), POLL_MS);
  }

  periodButtons.forEach((button) =>
    button.addEventListener('click', () => location.replace(`#${button.value}`)),
  );
  addEventListener('hashchange', () => void refresh());
  document.addEventListener('visibilitychange', () => document.hidden || void refresh());
  onListLengthChange(() => void refresh());
  void poll();
}
