import type { VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { Badge, Chart, type Tone } from 'rate-limiter-report/parts';
import type { Fate, Outcome, Traffic } from '../protocol';
import { marksOf } from '../versions';
import { PageContext } from './calls';
import { clockTime, dayAndTime, RuleName } from './names';

const FATES: [Fate, label: string, Tone][] = [
  ['admitted', 'Admitted', 'admitted'],
  ['refused', 'Refused by a rule', 'refused'],
  ['shed', 'Shed', 'delayed'],
  ['denied', 'Denied', 'denied'],
  ['unavailable', 'Refused for an outage', 'outage'],
];
const OUTCOMES: Record<Outcome, string> = {
  admitted: 'Admitted',
  delayed: 'Delayed',
  refused: 'Refused',
  shadow: 'Would refuse',
};

function labelsOf({ startMs, stepMs, steps }: Traffic): string[] {
  return Array.from({ length: steps }, (_, i) => clockTime(startMs + i * stepMs, stepMs < 60_000));
}

function runsOf(marks: readonly boolean[]): { first: number; last: number }[] {
  return marks.flatMap((marked, first) =>
    marked && !marks[first - 1] ? { first, last: [...marks, false].indexOf(false, first) - 1 } : [],
  );
}

export function AllRequests(): VNode {
  const { traffic, versions } = useContext(PageContext).overview;
  const marks = marksOf(traffic, versions?.history);
  const { startMs, stepMs, steps, all } = traffic;
  const series = FATES.map(([fate, label, tone]) => ({ label, tone, values: all[fate] }));
  const spans = [
    ...runsOf(traffic.spans.overload).map((run) => ({ ...run, name: 'Overload', tone: 'delayed' as const })),
    ...runsOf(traffic.spans.outage).map((run) => ({ ...run, name: 'Store outage', tone: 'outage' as const })),
  ].sort((a, b) => a.first - b.first);
  const timeOf = (step: number): string => dayAndTime(startMs + step * stepMs, stepMs < 60_000);
  return (
    <section id="requests" class="card">
      <h2>All requests</h2>
      <Chart
        title="All requests over time, by outcome"
        plot={{ labels: labelsOf(traffic), series, spans, marks }}
      />
      {spans.length + marks.length > 0 && (
        <p class="legend spans">
          {spans.map(({ name, tone, first, last }) => (
            <Badge tone={tone}>
              {name} {timeOf(first)} to {last === steps - 1 ? 'now' : timeOf(last + 1)}
            </Badge>
          ))}
          {marks.map(({ bar, label }) => (
            <Badge>
              Rules changed {timeOf(bar)}
              {label && ` to ${label}`}
            </Badge>
          ))}
        </p>
      )}
    </section>
  );
}

export function RuleCharts(): VNode | null {
  const { rules, traffic, versions } = useContext(PageContext).overview;
  const marks = marksOf(traffic, versions?.history);
  const names = [...new Set([...rules, ...traffic.rules].map(({ name }) => name))];
  const labels = labelsOf(traffic);
  const cards = names.map((name) => {
    const rule = rules.find((each) => each.name === name);
    const counted = traffic.rules.find((each) => each.name === name)?.series ?? {};
    const series = (Object.keys(OUTCOMES) as Outcome[])
      .filter(
        (tone) => tone in counted || tone === 'admitted' || tone === (rule?.shadow ? 'shadow' : 'refused'),
      )
      .map((tone) => ({ tone, label: OUTCOMES[tone], values: counted[tone] ?? [] }));
    return (
      <article key={name} class="card">
        <h2>
          <RuleName name={name} />
          {!rule && <span class="muted"> a fallback or former rule</span>}
        </h2>
        <Chart title={`Decisions of ${name} over time`} plot={{ labels, series, marks }} />
      </article>
    );
  });
  return names.length === 0 ? null : (
    <section id="charts" class="grid" aria-label="Decisions by rule">
      {cards}
    </section>
  );
}
