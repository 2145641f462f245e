import { render, type VNode } from 'preact';
import { formatCount, formatDuration, formatTime } from 'rate-limiter-report/format';
import { Badge, Chart, Figure, Meter, Note, Table, Text } from 'rate-limiter-report/parts';
import type { ChartView, ClientsView, ComparisonView, RuleView, SectionView, View } from '../view';

const DAY_MS = 86_400_000;
const MOST_ROWS_UNFOLDED = 30;

function TimeChart({ startMs, stepMs, admitted, refused, shadow }: ChartView): VNode {
  const format = new Intl.DateTimeFormat('en-GB', {
    timeZone: 'UTC',
    ...(stepMs * admitted.length > DAY_MS && { day: 'numeric', month: 'short' }),
    ...(stepMs < DAY_MS ? { hour: '2-digit', minute: '2-digit' } : { year: 'numeric' }),
    ...(stepMs < 60_000 && { second: '2-digit' }),
  });
  const title = `Requests in steps of ${formatDuration(stepMs)}, UTC`;
  const series = [
    { label: 'Admitted', tone: 'admitted', values: admitted },
    { label: shadow ? 'Would be refused' : 'Refused', tone: shadow ? 'shadow' : 'refused', values: refused },
  ] as const;
  return (
    <div>
      <h3>{title}</h3>
      <Chart
        title={title}
        plot={{ labels: admitted.map((_, i) => format.format(startMs + i * stepMs)), series }}
      />
    </div>
  );
}

/** A number, with a bar for its size beside the column's largest. */
function Measured({ value, most, tone }: { value: number; most: number; tone: string }): VNode {
  return (
    <span class="measured">
      <Meter share={value / most} tone={tone} />
      <span>{formatCount(value)}</span>
    </span>
  );
}

/** The date and the time of day are apart, so that a narrow screen can stack them. */
function moment(timeMs: number): VNode {
  const [date, clock] = formatTime(timeMs).split(' ');
  return (
    <time>
      {date} <span>{clock}</span>
    </time>
  );
}

function Clients({ title, column, tone, note, clients }: ClientsView): VNode {
  const hasTimes = clients[0]?.firstMs !== undefined;
  const rows = clients.map(({ key, count, firstMs, lastMs }, id) => ({
    id,
    cells: [
      <Text text={key} kind="key" />,
      <Measured value={count} most={clients[0]!.count} tone={tone} />,
      ...(hasTimes ? [moment(firstMs!), moment(lastMs!)] : []),
    ],
  }));
  const headings = ['Client', `#${column}`, ...(hasTimes ? ['#First (UTC)', '#Last (UTC)'] : [])];
  return (
    <div class={hasTimes ? `refusals ${rows.length > MOST_ROWS_UNFOLDED ? 'long' : ''}` : undefined}>
      <h3>{title}</h3>
      <p class="muted">{rows.length > 0 ? note : 'None.'}</p>
      {rows.length > 0 && <Table headings={headings} rows={rows} />}
    </div>
  );
}

function Comparison({ rows, notes }: ComparisonView): VNode {
  const highest = Math.max(...rows.map(({ peak }) => peak));
  return (
    <div class="comparison">
      <h3>Every algorithm on the same traffic</h3>
      <p class="muted">
        Peak is the most that one client had admitted within any one window. Differs is the share of decisions
        unlike those of the exact sliding-log. Memory is an estimate.
      </p>
      <Table
        headings={['Algorithm', '#Admitted', '#Peak', '#Differs', '#Memory']}
        rows={rows.map(({ algorithm, mark, admitted, peak, differs, memory }) => ({
          id: algorithm,
          cells: [
            <>
              <span class="algorithm">{algorithm}</span> {mark && <Badge tone="admitted">{mark}</Badge>}
            </>,
            formatCount(admitted),
            <Measured value={peak} most={highest} tone="admitted" />,
            differs,
            memory,
          ],
        }))}
      />
      {notes.map((note) => (
        <p class="note">
          <Text text={note} />
        </p>
      ))}
    </div>
  );
}

function Section({ figures, chart, comparison, refused, heaviest }: SectionView): VNode {
  return (
    <>
      <div class="grid figures">
        {figures.map((figure) => (
          <Figure {...figure} />
        ))}
      </div>
      {chart && <TimeChart {...chart} />}
      {comparison && <Comparison {...comparison} />}
      {refused && <Clients {...refused} />}
      {heaviest && <Clients {...heaviest} />}
    </>
  );
}

function Rule({ name, algorithm, shadow, summary, details }: RuleView): VNode {
  return (
    <section class="card stack rule">
      <header>
        <div class="title">
          <h2>
            <Text text={name} />
          </h2>
          <Badge>{algorithm}</Badge>
          {shadow && <Badge tone="shadow">shadow</Badge>}
        </div>
        <Note text={summary} />
      </header>
      {details ? <Section {...details} /> : <p>This rule applied to no request in the log.</p>}
    </section>
  );
}

function Report({ subtitle, totals, cautions, rules }: View): VNode {
  return (
    <>
      <header>
        <h1>Rate limit replay</h1>
        <Note text={subtitle} />
      </header>
      <main class="stack">
        <section class="card stack totals">
          <Section {...totals} />
        </section>
        {cautions.length > 0 && (
          <section class="card cautions">
            <h2 class="dot delayed">What limits these figures</h2>
            <ul>
              {cautions.map((text) => (
                <li>
                  <Text text={text} />
                </li>
              ))}
            </ul>
          </section>
        )}
        {rules.map((rule) => (
          <Rule {...rule} />
        ))}
      </main>
    </>
  );
}

const view = JSON.parse(document.getElementById('view')!.textContent) as View;
render(<Report {...view} />, document.getElementById('page')!);
