import { counted } from 'rate-limiter-report/format';
import type { Overview } from '../protocol';
import { byId, clockTime, element } from './elements';
import { fill } from './fill';

const MOST_PROCESSES_NAMED = 50;

function summaryOf({ coverage, process: { host, pid, sinceMs }, store }: Overview): string {
  const reporting = counted(coverage.processes.length, 'process is', 'processes are');
  if (coverage.scope === 'fleet')
    return `${reporting} reporting. Totals, charts and client lists cover the whole fleet.`;
  if (coverage.scope === 'stale')
    return `Totals, charts and client lists cover the whole fleet as it was at ${clockTime(coverage.asOfMs, true)}.`;
  const since = new Date(sinceMs).toLocaleString([], {
    dateStyle: 'medium',
    timeStyle: 'short',
    hourCycle: 'h23',
  });
  const hint = store.remote && coverage.scope === 'process' ? ' Set fleet: true to see every process.' : '';
  return `Totals, charts and client lists cover this process only: pid ${pid} on ${host}, watched since ${since}.${hint}`;
}

/** Says whose figures the page shows. */
export function showScope(overview: Overview): void {
  const { scope, processes, notes } = overview.coverage;
  const line = byId('scope');
  fill(line, document.createTextNode(summaryOf(overview)));
  const names = processes.slice(0, MOST_PROCESSES_NAMED).map(({ host, pid }) => `pid ${pid} on ${host}`);
  line.title = scope === 'fleet' ? names.join('\n') : '';
  fill(byId('coverage'), ...notes.map((note) => element('p', 'notice delayed', note)));
  byId('coverage').hidden = notes.length === 0;
}
