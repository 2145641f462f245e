import { formatCount } from 'rate-limiter-report/format';
import { summarizeOverload } from '../overload-summary';
import type { Overview } from '../protocol';
import { byId, element, muted } from './elements';
import { fill } from './fill';

const STORE_NAMES: Record<string, string> = {
  memory: 'Memory',
  redis: 'Redis',
  'multi-region': 'Redis',
  postgres: 'PostgreSQL',
  sqlite: 'SQLite',
};

function tile(tone: string, label: string, figure: string, ...details: (string | false)[]): HTMLElement {
  const detail = muted(details.filter(Boolean).join(' · '));
  return element(
    'div',
    'card',
    element('h2', `muted dot ${tone}`, label),
    element('p', 'figure', figure),
    detail,
  );
}

function storeTile({ store, traffic: { totals } }: Overview): HTMLElement {
  return tile(
    store.healthy ? 'good' : 'refused',
    `${STORE_NAMES[store.store] ?? store.store} store`,
    store.healthy ? 'Healthy' : 'Down',
    !store.remote && `${formatCount(store.keys)} ${store.keys === 1 ? 'key' : 'keys'} held`,
    store.evictions > 0 && `${formatCount(store.evictions)} evicted`,
    store.healthy && totals.storeCalls > 0 && `${(totals.storeMs / totals.storeCalls).toFixed(1)} ms a call`,
    totals.degraded > 0 && `${formatCount(totals.degraded)} decided without it`,
  );
}

export function showTotals(overview: Overview): void {
  const { admitted, delayed, refused, shadow, denied, blocked, unavailable } = overview.traffic.totals;
  const all = admitted + delayed + refused;
  const share = (count: number): string => {
    if (all === 0) return 'No requests';
    // Rounding must not say "none" or "all" when it is not so.
    const percent = count === 0 || count === all ? 100 * (count / all) : clamp(100 * (count / all));
    return `${Number(percent.toFixed(2))}% of requests`;
  };
  const shed = summarizeOverload(overview)?.shedTotal ?? 0;
  const through = admitted + delayed;
  fill(
    byId('totals'),
    tile(
      'admitted',
      'Admitted',
      formatCount(through),
      share(through),
      delayed > 0 && `${formatCount(delayed)} delayed`,
    ),
    tile(
      'refused',
      'Refused',
      formatCount(refused),
      share(refused),
      shed > 0 && `${formatCount(shed)} shed under overload`,
      blocked > 0 && `${formatCount(blocked)} blocked or locked out`,
      unavailable > 0 && `${formatCount(unavailable)} while the store was out`,
      denied > 0 && `${formatCount(denied)} on the deny list`,
    ),
    tile('shadow', 'Would refuse', formatCount(shadow), 'admitted, but over a shadow rule'),
    storeTile(overview),
  );
}

function clamp(percent: number): number {
  return Math.min(99.99, Math.max(0.01, percent));
}
