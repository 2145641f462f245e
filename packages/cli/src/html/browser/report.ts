import { barChart, type Tone } from 'rate-limiter-report/charts';
import type { Series } from '../../replay/report';

const DAY_MS = 86_400_000;

function labelsOf({ startMs, stepMs, admitted }: Series): string[] {
  const format = new Intl.DateTimeFormat('en-GB', {
    timeZone: 'UTC',
    ...(stepMs * admitted.length > DAY_MS && { day: 'numeric', month: 'short' }),
    ...(stepMs < DAY_MS ? { hour: '2-digit', minute: '2-digit' } : { year: 'numeric' }),
    ...(stepMs < 60_000 && { second: '2-digit' }),
  });
  return admitted.map((_, i) => format.format(startMs + i * stepMs));
}

for (const canvas of Array.from(document.querySelectorAll('canvas'))) {
  const { series: json = '', label = '', tone } = canvas.dataset;
  const series = JSON.parse(json) as Series;
  barChart(canvas).draw(labelsOf(series), [
    { label: 'Admitted', tone: 'admitted', values: series.admitted },
    { label, tone: tone as Tone, values: series.refused },
  ]);
}
