import { counted, formatCount } from 'rate-limiter-report/format';
import { type OverloadSummary, summarizeOverload } from '../overload-summary';
import type { Overview } from '../protocol';
import { badge, byId, element, muted } from './elements';
import { fill } from './fill';

function stateBadge({ now, processes: { all, overloaded } }: OverloadSummary): HTMLElement {
  if (now === undefined) return badge('No process with the option is reporting');
  if (overloaded > 0) {
    const share = `${formatCount(overloaded)} of ${counted(all, 'process', 'processes')}`;
    return badge(all === 1 ? 'Overloaded' : `${share} overloaded`, 'dot refused');
  }
  // Requests also wait at `maxConcurrency`, where no overload need have been found.
  if (now.queued > 0) return badge('Requests are waiting', 'dot delayed');
  return badge(all === 1 ? 'Not overloaded' : `None of ${formatCount(all)} processes overloaded`, 'dot good');
}

function reading(label: string, figure: string, detail: string): HTMLElement {
  return element('div', '', element('h3', 'muted', label), element('p', 'figure', figure), muted(detail));
}

function presentReadings({ now, processes: { all, limited } }: OverloadSummary): HTMLElement[] {
  if (now === undefined) return [];
  const where = (count: number): string =>
    all === 1 ? '' : `, in ${counted(count, 'process', 'processes')}`;
  // Under a CPU overload the starts are paced, and there may be no limit on how many run at once.
  const whyNone = now.overloaded ? 'requests start as the CPU allows' : 'set when an overload is found';
  return [
    now.limit > 0
      ? reading('Current limit', formatCount(now.limit), `at once${where(limited)}`)
      : reading('Current limit', 'None', whyNone),
    reading('In flight', formatCount(now.inFlight), `running now${where(all)}`),
    reading('Queue', formatCount(now.queued), `waiting now${where(all)}`),
  ];
}

function shedReading({ shed, shedTotal }: OverloadSummary): HTMLElement {
  // A no-break space keeps each count on the line of its priority.
  const parts = Object.entries(shed).map(([priority, count]) => `${formatCount(count)}\u00a0${priority}`);
  return reading('Shed in this period', formatCount(shedTotal), `by priority: ${parts.join(' · ')}`);
}

export function showOverload(overview: Overview): void {
  const summary = summarizeOverload(overview);
  byId('overload').hidden = summary === undefined;
  if (summary === undefined) return;
  fill(
    byId('overload'),
    element('div', 'title', element('h2', '', 'Overload'), stateBadge(summary)),
    element('div', 'readings', ...presentReadings(summary), shedReading(summary)),
  );
}
