// What the page says of the limiter as a whole.
import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { counted, formatCount, formatPercent } from 'rate-limiter-report/format';
import { Badge, Figure, Text } from 'rate-limiter-report/parts';
import { summarizeOverload } from '../overload-summary';
import type { Overview } from '../protocol';
import { PageContext } from './calls';
import { clockTime, dayAndTime } from './names';

const STORE_NAMES: Record<string, string> = {
  memory: 'Memory',
  redis: 'Redis',
  'multi-region': 'Redis',
  postgres: 'PostgreSQL',
  mysql: 'MySQL',
  mongodb: 'MongoDB',
  sqlite: 'SQLite',
  'durable-objects': 'Durable Objects',
};

const listed = (...parts: (string | false)[]): string => parts.filter(Boolean).join(' · ');

function storeHealth({ store, coverage, traffic }: Overview): [word: string, tone: string] {
  if (!store.healthy) return ['Down', 'refused'];
  if (coverage.scope === 'stale' || coverage.scope === 'outage') return ['Partly readable', 'delayed'];
  // The probe is one call from one process, so it can pass while others fail.
  const isRecent = traffic.spans.outage.slice(traffic.stepMs < 60_000 ? -2 : -1).includes(true);
  return isRecent ? ['Failed lately', 'delayed'] : ['Healthy', 'good'];
}

export function liveStatus(overview: Overview): [word: string, tone: string] {
  if (!overview.store.healthy) return ['Store down', 'refused'];
  return summarizeOverload(overview)?.now?.overloaded ? ['Overloaded', 'refused'] : ['Live', 'good'];
}

/** Says whose figures the page shows. */
export function scopeOf({ coverage, process: { host, pid, sinceMs }, store }: Overview): string {
  const { scope, processes, asOfMs } = coverage;
  if (scope === 'fleet')
    return `${counted(processes.length, 'process is', 'processes are')} reporting. The figures cover the whole fleet.`;
  if (scope === 'stale') return `The figures cover the whole fleet as it was at ${clockTime(asOfMs, true)}.`;
  const since = Date.now() - sinceMs > 86_400_000 ? '' : `, since ${dayAndTime(sinceMs)}`;
  const hint = store.remote && scope === 'process' ? ' Set fleet: true to see every process.' : '';
  return `The figures cover this process only: pid ${pid} on ${host}${since}.${hint}`;
}

export function OutageBanner({ overview: { rules } }: { overview: Overview }): VNode {
  return (
    <div id="alert" class="notice refused" role="alert">
      <b>The store is unreachable.</b>{' '}
      {rules.length === 0
        ? 'The limiter has no rules, so no request is affected.'
        : 'No change made here reaches other processes. Until it is back:'}
      <ul>
        {rules.map(({ name, inOutage }) => (
          <li>
            <b>
              <Text text={name} />
            </b>{' '}
            {inOutage}.
          </li>
        ))}
      </ul>
    </div>
  );
}

export function Totals({ isCurrent }: { isCurrent: boolean }): VNode {
  const { overview } = useContext(PageContext);
  const { store, traffic } = overview;
  const { admitted, delayed, refused, shadow, denied, blocked, unavailable, degraded, storeMs, storeCalls } =
    traffic.totals;
  const all = admitted + delayed + refused;
  const share = (count: number): string =>
    all === 0 ? 'No requests' : `${formatPercent(count / all)} of requests`;
  const some = (count: number, words: string): string | false =>
    count > 0 && `${formatCount(count)} ${words}`;
  const [health, tone] = isCurrent ? storeHealth(overview) : ['Unknown', 'delayed'];
  return (
    <section id="totals" class="card readings" aria-label="Totals">
      <Figure
        tone="admitted"
        label="Admitted"
        value={admitted + delayed}
        note={listed(share(admitted + delayed), some(delayed, 'delayed'))}
      />
      <Figure
        tone="refused"
        label="Refused"
        value={refused}
        note={listed(
          share(refused),
          some(summarizeOverload(overview)?.shedTotal ?? 0, 'shed under overload'),
          some(blocked, 'blocked or locked out'),
          some(unavailable, 'while the store was out'),
          some(denied, 'on the deny list'),
        )}
      />
      <Figure tone="shadow" label="Would refuse" value={shadow} note="admitted, but over a shadow rule" />
      <Figure
        tone={tone}
        label={`${STORE_NAMES[store.store] ?? store.store} store`}
        value={health}
        note={listed(
          !store.remote && `${counted(store.keys, 'key')} held`,
          some(store.evictions, 'evicted'),
          store.healthy && storeCalls > 0 && `${(storeMs / storeCalls).toFixed(1)} ms a call`,
          some(degraded, 'decided without it'),
        )}
      />
    </section>
  );
}

export function Overload(): VNode | null {
  const summary = summarizeOverload(useContext(PageContext).overview);
  if (summary === undefined) return null;
  const {
    now,
    processes: { all, overloaded, limited },
    shed,
    shedTotal,
  } = summary;
  const where = (count: number): string =>
    all === 1 ? '' : `, in ${counted(count, 'process', 'processes')}`;
  let state = ['Not overloaded', 'good'];
  if (now === undefined) state = ['No process with the option is reporting', ''];
  else if (overloaded > 0)
    state = [all === 1 ? 'Overloaded' : `${overloaded} of ${all} processes overloaded`, 'refused'];
  // Requests also wait at `maxConcurrency`, where no overload need have been found.
  else if (now.queued > 0) state = ['Requests are waiting', 'delayed'];
  // Under a CPU overload the starts are paced, and there may be no limit on how many run at once.
  const whyNone = now?.overloaded ? 'requests start as the CPU allows' : 'set when an overload is found';
  const priorities = Object.entries(shed).map(
    ([priority, count]) => `${formatCount(count)}\u00a0${priority}`,
  );
  return (
    <section id="overload" class="card">
      <div class="title">
        <h2>Overload</h2>
        <Badge tone={`dot ${state[1]}`}>{state[0]}</Badge>
      </div>
      <div class="readings">
        {now && (
          <>
            <Figure
              label="Current limit"
              value={now.limit || 'None'}
              note={now.limit ? `at once${where(limited)}` : whyNone}
            />
            <Figure label="In flight" value={now.inFlight} note={`running now${where(all)}`} />
            <Figure label="Queue" value={now.queued} note={`waiting now${where(all)}`} />
          </>
        )}
        <Figure
          label="Shed in this period"
          value={shedTotal}
          note={`by priority: ${priorities.join(' · ')}`}
        />
      </div>
    </section>
  );
}
