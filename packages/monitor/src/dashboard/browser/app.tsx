import { render, type VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { Badge } from 'rate-limiter-report/parts';
import { type Client, DEFAULT_ROWS, type Period } from '../protocol';
import { PageContext, usePoll } from './calls';
import { AllRequests, RuleCharts } from './charts';
import { liveStatus, OutageBanner, Overload, scopeOf, Totals } from './health';
import { ClientList } from './lists';
import { LookUp } from './look-up';
import { Manage } from './manage';
import { RuleWarnings, VersionBadge, VersionHistory } from './stored-rules';

const POLL_MS = 2000;
const MOST_PROCESSES_NAMED = 50;
const PERIOD_NAMES: Record<Period, string> = { '5m': '5 min', '1h': '1 hour', '24h': '24 hours' };

/** The period is in the URL's fragment, so that it survives a reload and can be sent to a colleague. */
function chosenPeriod(): Period {
  const period = location.hash.slice(1);
  return Object.hasOwn(PERIOD_NAMES, period) ? (period as Period) : '5m';
}

function App(): VNode {
  const [period, setPeriod] = useState(chosenPeriod);
  const [rows, setRows] = useState({ heaviest: DEFAULT_ROWS, refused: DEFAULT_ROWS, shadow: DEFAULT_ROWS });
  const [client, setClient] = useState<Client>();
  const [revision, setRevision] = useState(0);
  const { answer: overview, fault } = usePoll({ action: 'overview', period, rows }, revision, () => POLL_MS);
  useEffect(() => addEventListener('hashchange', () => setPeriod(chosenPeriod())), []);

  const changed = (): void => setRevision((last) => last + 1);
  function lookUp(next: Client): void {
    setClient(next);
    if (JSON.stringify(next) === JSON.stringify(client)) changed();
  }
  const [status, tone] = fault
    ? ['Not updating', 'delayed']
    : overview
      ? liveStatus(overview)
      : ['Connecting', ''];
  const processes = overview?.coverage.processes.slice(0, MOST_PROCESSES_NAMED) ?? [];
  return (
    <>
      <header class="row">
        <div>
          <div id="live" class="title">
            <h1>Rate limits</h1>
            <Badge tone={`dot ${tone}`}>{status}</Badge>
            {overview?.versions && <VersionBadge of={overview.versions} />}
          </div>
          <p
            id="scope"
            class="muted"
            title={processes.map(({ host, pid }) => `pid ${pid} on ${host}`).join('\n')}
          >
            {overview && scopeOf(overview)}
          </p>
        </div>
        <div id="periods" role="group" aria-label="Period">
          {Object.entries(PERIOD_NAMES).map(([value, name]) => (
            <button
              value={value}
              aria-pressed={value === period}
              onClick={() => location.replace(`#${value}`)}
            >
              {name}
            </button>
          ))}
        </div>
      </header>
      {fault ? (
        <p id="alert" class="notice refused" role="alert">
          {fault} The figures below are not current.
        </p>
      ) : (
        overview?.store.healthy === false && <OutageBanner overview={overview} />
      )}
      {overview && (
        <PageContext.Provider value={{ overview, revision, changed, lookUp }}>
          <main class="stack">
            {overview.coverage.notes.map((note) => (
              <p class="notice delayed">{note}</p>
            ))}
            <RuleWarnings />
            <Totals isCurrent={!fault} />
            <AllRequests />
            <Overload />
            <LookUp client={client} onClose={() => setClient(undefined)} />
            <section id="clients" class="grid">
              {(['refused', 'heaviest', 'shadow'] as const).map((name) => (
                <ClientList name={name} onResize={(length) => setRows({ ...rows, [name]: length })} />
              ))}
            </section>
            <RuleCharts />
            {overview.rules.length > 0 && <Manage />}
            {overview.versions && <VersionHistory of={overview.versions} />}
          </main>
        </PageContext.Provider>
      )}
    </>
  );
}

render(<App />, document.getElementById('page')!);
